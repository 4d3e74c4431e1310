package dev.headway.testing;

import dev.headway.internal.time.SteadyClock;
import dev.headway.internal.time.TimeSource;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.concurrent.atomic.AtomicLong;

/** A machine's clocks, which move only when they are told to. */
public final class FakeMachine implements TimeSource, SteadyClock.Listener {
  /** How long its steady clocks wait before they follow a jump. */
  public static final Duration PATIENCE = Duration.ofMinutes(5);

  private final AtomicLong trueTime;
  private volatile long error;

  public FakeMachine(AtomicLong trueTime) {
    this.trueTime = trueTime;
  }

  /** As in a process that knows no better than the wall clock. */
  public SteadyClock newClock(ZoneId zone) {
    return new SteadyClock(this, wall(), zone, PATIENCE, this);
  }

  /** Sets the wall clock so far ahead of the true time. */
  public void setError(long millis) {
    error = millis;
  }

  /** Likewise, and lets the time pass after which that clock follows. */
  public void setErrorForGood(Clock clock, long millis) {
    error = millis;
    long unused = clock.millis();
    trueTime.addAndGet(PATIENCE.toMillis());
    unused = clock.millis();
  }

  @Override
  public long wall() {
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
  public void tell(String news) {}

  @Override
  public void moved(long time) {}
}
