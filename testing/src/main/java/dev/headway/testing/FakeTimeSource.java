package dev.headway.testing;

import dev.headway.internal.time.SteadyClock;
import dev.headway.internal.time.TimeSource;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.concurrent.atomic.AtomicLong;

/** A machine's wall, monotonic and uptime clocks, which move only when the test moves them. */
public final class FakeTimeSource implements TimeSource, SteadyClock.Listener {
  /**
   * How long the steady clocks from {@link #newClock} wait before they follow a jump of the wall
   * clock.
   */
  public static final Duration JUMP_DELAY = Duration.ofMinutes(5);

  private final AtomicLong trueTime;
  private volatile long error;
  private final ThreadLocal<Integer> readingsUntilAdvance = ThreadLocal.withInitial(() -> 0);

  public FakeTimeSource(AtomicLong trueTime) {
    this.trueTime = trueTime;
  }

  /** Creates a steady clock that starts from the wall clock, as in a newly started process. */
  public SteadyClock newClock(ZoneId zone) {
    return new SteadyClock(this, wall(), zone, JUMP_DELAY, this);
  }

  /** Sets how far the wall clock is ahead of the true time. */
  public void setError(long millis) {
    error = millis;
  }

  /** Sets the wall clock's error, and advances time until the given steady clock follows it. */
  public void setErrorAndFollow(Clock clock, long millis) {
    error = millis;
    long unused = clock.millis();
    trueTime.addAndGet(JUMP_DELAY.toMillis());
    unused = clock.millis();
  }

  /** Advances the true time, without anyone reading the clock. */
  public void advance(Duration duration) {
    trueTime.addAndGet(duration.toMillis());
  }

  /**
   * Runs an action, and advances the true time by one millisecond during this thread's nth reading
   * of the wall clock. Returns whether the action made that many readings.
   */
  public boolean advanceAtReading(int n, Runnable action) {
    readingsUntilAdvance.set(n);
    try {
      action.run();
      return readingsUntilAdvance.get() <= 0;
    } finally {
      readingsUntilAdvance.remove();
    }
  }

  @Override
  public long wall() {
    readingsUntilAdvance.set(readingsUntilAdvance.get() - 1);
    if (readingsUntilAdvance.get() == 0) {
      trueTime.incrementAndGet();
    }
    return trueTime.get() + error;
  }

  @Override
  public long monotonic() {
    return trueTime.get();
  }

  @Override
  public long uptime() {
    return trueTime.get();
  }

  @Override
  public void warn(String message) {}

  @Override
  public void timeAdjusted(long time) {}
}
