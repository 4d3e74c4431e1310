package dev.headway.tasktracker;

import dev.headway.core.Settings;
import dev.headway.core.worker.Confinement;
import dev.headway.core.worker.Resources;
import dev.headway.internal.io.DiskReserve;
import dev.headway.internal.settings.ProcessSettings;
import dev.headway.internal.settings.WorkerSettings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Measures what the worker's machine has. Only the heartbeat's thread asks. */
final class Machine {
  private static final long SAMPLE_NANOS = Duration.ofSeconds(1).toNanos();
  private static final long MEGABYTE = 1 << 20;

  private final File folder;
  private final Set<String> labels;
  private final long memory;
  private final long reserve;
  private final int port;
  private final int processors = Runtime.getRuntime().availableProcessors();

  private long nextSample = System.nanoTime();
  private long freeMemory;
  private long freeDisk;
  private double load;

  Machine(Settings settings, Path folder) {
    this.folder = folder.toFile();
    this.labels = Resources.labelsIn(WorkerSettings.LABELS.from(settings).orElse(""));
    this.memory = WorkerSettings.MEMORY.from(settings).orElse(memoryCalled("MemTotal"));
    this.reserve = DiskReserve.minimumFree(settings);
    this.port = ProcessSettings.STATUS_PORT.from(settings).orElse(-1);
  }

  Resources resources(boolean isActive, Set<String> unknownActions, Confinement confinement) {
    String refusal = refusal(isActive, unknownActions);
    sample();
    return new Resources(
        labels, memory, freeMemory, processors, load, freeDisk, port, refusal, confinement);
  }

  /** Why the worker takes no work, as the rest of a sentence that starts with its name. */
  private @Nullable String refusal(boolean isActive, Set<String> unknownActions) {
    if (!isActive) {
      return "has been deactivated on its own port";
    }
    if (!unknownActions.isEmpty()) {
      return "must be upgraded, since it does not have the action "
          + String.join(", ", unknownActions);
    }
    return isShortOfDisk()
        ? "has less than " + Settings.formatSize(reserve) + " of disk free"
        : null;
  }

  boolean isShortOfDisk() {
    sample();
    return freeDisk < reserve;
  }

  /** A chain of short jobs sends hundreds of heartbeats a second. */
  private void sample() {
    if (System.nanoTime() - nextSample >= 0) {
      nextSample = System.nanoTime() + SAMPLE_NANOS;
      freeDisk = folder.getUsableSpace();
      freeMemory = memoryCalled("MemAvailable");
      load =
          lines("loadavg")
              .map(line -> Double.parseDouble(line.split(" ", 2)[0]))
              .findFirst()
              .orElse(-1.0);
    }
  }

  /** In whole megabytes. Java's own figure leaves out the caches that the kernel would give up. */
  private static long memoryCalled(String name) {
    return lines("meminfo")
        .filter(line -> line.startsWith(name + ":"))
        .map(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024 * MEGABYTE)
        .findFirst()
        .orElse(-1L);
  }

  private static Stream<String> lines(String name) {
    try {
      return Files.readAllLines(Path.of("/proc", name)).stream();
    } catch (IOException notLinux) {
      return Stream.empty();
    }
  }
}
