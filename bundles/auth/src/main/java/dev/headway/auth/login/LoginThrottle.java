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
  private static final int FREE_TRIES = 5;
  private static final Duration FIRST_WAIT = Duration.ofSeconds(30);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(15);
  private static final Duration MEMORY = Duration.ofHours(24);
  private static final int MOST_KEYS = 50_000;

  private static final class Tries {
    int failures;
    long lastFailure;
  }

  private final Clock clock;
  private final Map<List<String>, Tries> byKey = new LinkedHashMap<>(16, 0.75f, true);

  LoginThrottle(Clock clock) {
    this.clock = clock;
  }

  /**
   * Runs the password check, or throws if the client must still wait. Checks for the same name and
   * address run one at a time, so parallel guesses gain nothing.
   */
  <T> Optional<T> check(String name, String address, Supplier<Optional<T>> check, Runnable onLock) {
    Tries tries = triesOf(List.of(name.strip().toLowerCase(Locale.ROOT), address));
    synchronized (tries) {
      Duration since = Duration.ofMillis(Timeline.of(clock).elapsedSince(tries.lastFailure));
      if (since.compareTo(MEMORY) > 0) {
        tries.failures = 0;
      }
      Duration left = waitAfter(tries.failures).minus(since);
      if (tries.failures >= FREE_TRIES && left.toMillis() > 0) {
        throw new HttpFailure(
            HttpStatus.TOO_MANY_REQUESTS_429,
            "There have been too many wrong passwords. Try again in "
                + Durations.format(Duration.ofSeconds(left.plusMillis(999).toSeconds()))
                + ".");
      }
      Optional<T> result = check.get();
      tries.failures = result.isPresent() ? 0 : tries.failures + 1;
      tries.lastFailure = clock.millis();
      if (tries.failures == FREE_TRIES) {
        onLock.run();
      }
      return result;
    }
  }

  private static Duration waitAfter(int failures) {
    Duration doubled =
        FIRST_WAIT.multipliedBy(1L << Math.min(10, Math.max(0, failures - FREE_TRIES)));
    return Collections.min(List.of(doubled, LONGEST_WAIT));
  }

  private synchronized Tries triesOf(List<String> key) {
    if (byKey.size() >= MOST_KEYS) {
      byKey.remove(byKey.keySet().iterator().next());
    }
    return byKey.computeIfAbsent(key, unused -> new Tries());
  }
}
