package dev.headway.jobtracker.run;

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

  /** Whether a lost attempt is followed by another that does not count as a retry. */
  public boolean rerunsForFree(Job job) {
    return isIdempotent && job.freeAttempts < MOST_FREE_ATTEMPTS;
  }

  boolean hasRetryFor(Job job) {
    return job.attempt - job.freeAttempts < retries;
  }
}
