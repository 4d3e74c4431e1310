package dev.headway.auth.login;

import dev.headway.core.Durations;
import dev.headway.http.HttpFailure;
import dev.headway.internal.time.Timeline;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpStatus;

/**
 * Slows down password guessing. Failures are counted for each pair of user name and client address,
 * so that someone at another address cannot lock a user out.
 */
final class LoginThrottle {
  private static final int FAILURES_BEFORE_DELAY = 5;
  private static final Duration INITIAL_DELAY = Duration.ofSeconds(30);
  private static final Duration MAX_DELAY = Duration.ofMinutes(15);
  private static final Duration FAILURE_EXPIRY = Duration.ofHours(24);
  private static final int MAX_KEYS = 50_000;

  private static final class FailureCount {
    int failures;
    long lastFailure;
  }

  private final Clock clock;
  private final Map<List<String>, FailureCount> byKey = new LinkedHashMap<>(16, 0.75f, true);

  LoginThrottle(Clock clock) {
    this.clock = clock;
  }

  /**
   * Runs the password check, or throws if the client must still wait. Checks for the same name and
   * address run one at a time, so parallel guesses gain nothing.
   */
  <T> Optional<T> check(
      String name, String address, Supplier<Optional<T>> check, Runnable onThrottled) {
    FailureCount count = failureCountOf(List.of(name.strip().toLowerCase(Locale.ROOT), address));
    synchronized (count) {
      Duration since = Duration.ofMillis(Timeline.of(clock).elapsedSince(count.lastFailure));
      if (since.compareTo(FAILURE_EXPIRY) > 0) {
        count.failures = 0;
      }
      Duration left = delayAfter(count.failures).minus(since);
      if (count.failures >= FAILURES_BEFORE_DELAY && left.toMillis() > 0) {
        throw new HttpFailure(
            HttpStatus.TOO_MANY_REQUESTS_429,
            "There have been too many wrong passwords. Try again in "
                + Durations.format(Duration.ofSeconds(left.plusMillis(999).toSeconds()))
                + ".");
      }
      Optional<T> result = check.get();
      count.failures = result.isPresent() ? 0 : count.failures + 1;
      count.lastFailure = clock.millis();
      if (count.failures == FAILURES_BEFORE_DELAY) {
        onThrottled.run();
      }
      return result;
    }
  }

  private static Duration delayAfter(int failures) {
    Duration doubled =
        INITIAL_DELAY.multipliedBy(
            1L << Math.min(10, Math.max(0, failures - FAILURES_BEFORE_DELAY)));
    return Collections.min(List.of(doubled, MAX_DELAY));
  }

  private synchronized FailureCount failureCountOf(List<String> key) {
    if (byKey.size() >= MAX_KEYS) {
      byKey.remove(byKey.keySet().iterator().next());
    }
    return byKey.computeIfAbsent(key, unused -> new FailureCount());
  }
}
