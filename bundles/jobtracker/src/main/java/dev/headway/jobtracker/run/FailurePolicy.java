package dev.headway.jobtracker.run;

import dev.headway.internal.project.RetryKeys;
import java.time.Duration;
import java.util.function.UnaryOperator;

/**
 * What a job's properties say about its failing.
 *
 * @param retries how many attempts may follow the first
 * @param succeedOnFailure whether a failure counts as a success, with no retry
 */
public record FailurePolicy(
    int retries, long backoffMillis, boolean succeedOnFailure, boolean isIdempotent) {
  /** A job that takes its machine down must not take down one after another. */
  private static final int MOST_FREE_ATTEMPTS = 3;

  /**
   * A value that cannot be read counts as absent, so that a version stored with one still runs.
   *
   * @param values gives a key's resolved value, or the empty string
   */
  public static FailurePolicy read(UnaryOperator<String> values) {
    return new FailurePolicy(
        RetryKeys.count(values.apply(RetryKeys.COUNT)).orElse(0),
        RetryKeys.backoff(values.apply(RetryKeys.BACKOFF)).orElse(Duration.ZERO).toMillis(),
        Boolean.parseBoolean(values.apply("job.succeed.on.failure")),
        Boolean.parseBoolean(values.apply("headway.idempotent")));
  }

  /** Whether a lost attempt is followed by another that does not count as a retry. */
  public boolean rerunsForFree(Job job) {
    return isIdempotent && job.freeAttempts < MOST_FREE_ATTEMPTS;
  }

  boolean hasRetryFor(Job job) {
    return job.attempt - job.freeAttempts < retries;
  }
}
