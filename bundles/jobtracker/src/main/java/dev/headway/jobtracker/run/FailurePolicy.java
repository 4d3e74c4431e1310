package dev.headway.jobtracker.run;

import dev.headway.internal.project.RetryKeys;
import java.util.Objects;
import java.util.function.UnaryOperator;

/**
 * How a job's failure is handled, as configured by its properties.
 *
 * @param retries how many attempts may follow the first
 * @param succeedOnFailure whether a failure counts as a success, with no retry
 */
public record FailurePolicy(
    int retries, Backoff backoff, boolean succeedOnFailure, boolean isIdempotent) {
  /**
   * Limits the reruns of lost attempts, so that a job that crashes its machine does not crash every
   * machine in turn.
   */
  private static final int MAX_FREE_ATTEMPTS = 3;

  /**
   * Reads the policy. A value that cannot be parsed counts as absent, so that a stored version with
   * such a value still runs.
   *
   * @param values gives a key's resolved value, or the empty string
   */
  public static FailurePolicy read(UnaryOperator<String> values) {
    return new FailurePolicy(
        RetryKeys.count(values.apply(RetryKeys.COUNT)).orElse(0),
        Backoff.read(values),
        Boolean.parseBoolean(values.apply("job.succeed.on.failure")),
        Boolean.parseBoolean(values.apply("headway.idempotent")));
  }

  /** Returns whether a lost attempt is followed by another that does not count as a retry. */
  public boolean allowsFreeRerun(JobState job) {
    return isIdempotent && job.freeAttempts < MAX_FREE_ATTEMPTS;
  }

  public FailurePolicy withoutRetries() {
    return new FailurePolicy(0, Backoff.NONE, succeedOnFailure, false);
  }

  public FailurePolicy asIdempotent() {
    return new FailurePolicy(retries, backoff, succeedOnFailure, true);
  }

  long delayBeforeRetry(Run run, JobState job) {
    return backoff.millis(
        job.attempt - job.freeAttempts,
        Objects.hash(run.key().id(), run.key().submitTime()) * 1_000_003L
            + job.node.index() * 1009L
            + job.attempt);
  }

  boolean hasRetryFor(JobState job) {
    return job.attempt - job.freeAttempts < retries;
  }
}
