package dev.headway.internal.time;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import java.util.function.LongFunction;

/**
 * The time by which a server or a worker lives. When the machine's clock jumps, this one goes on by
 * the monotonic clock. It follows a jump that lasts, and a sleep, and keeps those in its {@link
 * Timeline}.
 */
public final class SteadyClock extends Clock {
  /** Called on whichever thread reads the time. */
  public interface Listener {
    /** A sentence for the log. */
    void tell(String news);

    /** The time has been brought into line with the machine's, and is now this. */
    void moved(long time);
  }

  private final JumpFilter filter;
  private final ZoneId zone;

  /**
   * Begins at a time that need not be the wall clock's.
   *
   * @param patience how long a jump must last to be followed
   */
  public SteadyClock(
      TimeSource source, long startTime, ZoneId zone, Duration patience, Listener listener) {
    this(new JumpFilter(source, startTime, patience, listener), zone);
  }

  private SteadyClock(JumpFilter filter, ZoneId zone) {
    this.filter = filter;
    this.zone = zone;
  }

  /** A sentence while a clock has a jump that it has not followed, and for an hour after it has. */
  public static Optional<String> warningOf(Clock clock) {
    return clock instanceof SteadyClock steady ? steady.filter.warning() : Optional.empty();
  }

  /** Replaces its steps by the store's. The function is given the present. */
  public void resume(LongFunction<Timeline> history) {
    filter.resume(history);
  }

  Timeline timeline() {
    return filter.timeline();
  }

  @Override
  public long millis() {
    return filter.millis();
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(millis());
  }

  @Override
  public ZoneId getZone() {
    return zone;
  }

  @Override
  public Clock withZone(ZoneId other) {
    return new SteadyClock(filter, other);
  }
}
