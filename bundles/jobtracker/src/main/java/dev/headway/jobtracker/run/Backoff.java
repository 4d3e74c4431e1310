package dev.headway.jobtracker.run;

import dev.headway.internal.project.RetryKeys;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;

/**
 * The delay before each retry of a job.
 *
 * @param factor by how much the delay grows with each retry. With 1 it is fixed and has no jitter,
 *     as in Azkaban
 */
public record Backoff(long firstMillis, double factor, long maxMillis) {
  static final Backoff NONE = new Backoff(0, 1, 0);

  /**
   * Jitter lengthens a delay by up to this factor, so that jobs which failed together do not retry
   * together.
   */
  private static final double JITTER = 1.25;

  /** The defaults for a delay that grows. A first delay of zero would never grow. */
  private static final Duration DEFAULT_FIRST = Duration.ofSeconds(1);

  private static final Duration DEFAULT_MAX = Duration.ofDays(1);

  static Backoff read(UnaryOperator<String> values) {
    double factor = RetryKeys.factor(values.apply(RetryKeys.FACTOR)).orElse(1.0);
    long first =
        RetryKeys.backoff(values.apply(RetryKeys.BACKOFF))
            .orElse(factor > 1 ? DEFAULT_FIRST : Duration.ZERO)
            .toMillis();
    return new Backoff(
        first,
        factor,
        RetryKeys.backoff(values.apply(RetryKeys.MAX_BACKOFF))
            .map(Duration::toMillis)
            .orElse(Math.max(first, DEFAULT_MAX.toMillis())));
  }

  /**
   * Returns the delay that follows some earlier retries. At the maximum, jitter shortens it
   * instead.
   *
   * @param seed decides the jitter, so that a transition gives the same result when it is replayed
   */
  long millis(int earlierRetries, long seed) {
    if (factor == 1) {
      return Math.min(firstMillis, maxMillis);
    }
    double longest =
        Math.min((double) maxMillis, firstMillis * Math.pow(factor, earlierRetries) * JITTER);
    double shortest = Math.max((double) Math.min(firstMillis, maxMillis), longest / JITTER);
    return Math.round(shortest + (longest - shortest) * new SplittableRandom(seed).nextDouble());
  }
}
