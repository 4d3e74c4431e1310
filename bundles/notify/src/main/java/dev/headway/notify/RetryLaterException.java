package dev.headway.notify;

import java.io.IOException;
import java.time.Duration;

/** A temporary failure for which the receiver has said how long to wait. */
final class RetryLaterException extends IOException {
  private static final long serialVersionUID = 1;

  private final Duration delay;

  RetryLaterException(String message, Duration delay) {
    super(message);
    this.delay = delay;
  }

  Duration delay() {
    return delay;
  }
}
