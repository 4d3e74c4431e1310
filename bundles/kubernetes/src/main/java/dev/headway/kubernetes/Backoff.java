package dev.headway.kubernetes;

import java.time.Duration;

/**
 * The times at which a request is repeated. Each pause is twice as long as the last, up to a limit.
 */
final class Backoff {
  private final long maxNanos;
  private long pauseNanos = Duration.ofMillis(250).toNanos();
  private long due = System.nanoTime();

  Backoff(Duration max) {
    this.maxNanos = max.toNanos();
  }

  boolean isDue() {
    return System.nanoTime() - due >= 0;
  }

  void postpone() {
    due = System.nanoTime() + pauseNanos;
    pauseNanos = Math.min(maxNanos, 2 * pauseNanos);
  }
}
