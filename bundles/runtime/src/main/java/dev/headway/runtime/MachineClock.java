package dev.headway.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.Settings;
import dev.headway.internal.io.BootId;
import dev.headway.internal.settings.ServerSettings;
import dev.headway.internal.time.SteadyClock;
import dev.headway.internal.time.TimeSource;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This machine's clocks. Their readings are saved in the home together with Headway's time, so that
 * a process which starts while the wall clock is wrong can recover the right time, unless the
 * machine has restarted.
 */
final class MachineClock implements TimeSource, SteadyClock.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(MachineClock.class);
  private static final Pattern SAVED_TIME =
      Pattern.compile("(\\S+) (\\d{1,18}) (-?\\d{1,18}) (-?\\d{1,18})");

  private final Optional<Path> file;
  private final Optional<String> boot = BootId.id();

  private MachineClock(Optional<Path> file) {
    this.file = file;
  }

  /** Creates the process's clock. The readings are saved in the file, if one is given. */
  static Clock open(Settings settings, Optional<Path> file) {
    MachineClock machine = new MachineClock(file);
    Clock clock =
        new SteadyClock(
            machine,
            machine.savedTime().orElseGet(machine::wall),
            settings.clock().getZone(),
            ServerSettings.CLOCK_JUMP_DELAY.from(settings),
            machine);
    machine.timeAdjusted(clock.millis());
    return clock;
  }

  /**
   * Returns the saved time plus the time since. It takes the larger of two measures, because a
   * container may have its own uptime and the monotonic clock excludes sleep.
   */
  private Optional<Long> savedTime() {
    return file.flatMap(MachineClock::read)
        .map(SAVED_TIME::matcher)
        .filter(saved -> saved.matches() && boot.equals(Optional.of(saved.group(1))))
        .map(
            saved ->
                Long.parseLong(saved.group(2))
                    + Math.max(
                        monotonic() - Long.parseLong(saved.group(3)),
                        uptime() - Long.parseLong(saved.group(4))));
  }

  @Override
  public long wall() {
    return System.currentTimeMillis();
  }

  /** On Linux this clock is the same for all processes until the machine restarts. */
  @Override
  public long monotonic() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }

  @Override
  public long uptime() {
    return read(Path.of("/proc/uptime"))
        .map(text -> Math.round(1000 * Double.parseDouble(text.split(" ", 2)[0])))
        .orElseGet(this::monotonic);
  }

  @Override
  public void warn(String message) {
    LOG.warn("{}", message);
  }

  @Override
  public void timeAdjusted(long time) {
    if (file.isPresent() && boot.isPresent()) {
      try {
        Home.writePrivately(
            file.get(), boot.get() + " " + time + " " + monotonic() + " " + uptime() + "\n");
      } catch (IOException e) {
        // A full disk must not keep a server from starting.
        LOG.debug("{} could not be written.", file.get(), e);
      }
    }
  }

  /** Reads with a stream, because a channel would be closed if the thread has been interrupted. */
  private static Optional<String> read(Path path) {
    try (InputStream in = new FileInputStream(path.toFile())) {
      return Optional.of(new String(in.readNBytes(200), UTF_8).strip());
    } catch (IOException absent) {
      return Optional.empty();
    }
  }
}
