package dev.headway.internal.time;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import java.util.function.LongFunction;

/**
 * The clock of a server or a worker. When the machine's clock jumps, this clock continues by the
 * monotonic clock. It follows a jump that lasts, and a sleep of the machine, and records both in
 * its {@link Timeline}.
 */
public final class SteadyClock extends Clock {
  /** Its methods are called on whichever thread reads the time. */
  public interface Listener {
    /** Receives a warning about the clock, for the log. */
    void warn(String message);

    /** Called when this clock has been adjusted to the machine's clock, with the new time. */
    void timeAdjusted(long time);
  }

  private final ClockJumpFilter filter;
  private final ZoneId zone;

  /**
   * Creates a clock that starts at the given time, which may differ from the wall clock.
   *
   * @param jumpDelay how long a jump must last before it is followed
   */
  public SteadyClock(
      TimeSource source, long startTime, ZoneId zone, Duration jumpDelay, Listener listener) {
    this(new ClockJumpFilter(source, startTime, jumpDelay, listener), zone);
  }

  private SteadyClock(ClockJumpFilter filter, ZoneId zone) {
    this.filter = filter;
    this.zone = zone;
  }

  /**
   * Returns a warning while the machine's clock has a jump that has not been followed, and for an
   * hour after one has been followed.
   */
  public static Optional<String> warningOf(Clock clock) {
    return clock instanceof SteadyClock steady ? steady.filter.warning() : Optional.empty();
  }

  /**
   * Replaces this clock's steps with those of the stored timeline. The function receives the
   * current time.
   */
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
