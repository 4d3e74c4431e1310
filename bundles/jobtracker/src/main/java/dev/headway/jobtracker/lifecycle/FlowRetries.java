package dev.headway.jobtracker.lifecycle;

import dev.headway.core.run.Status;
import dev.headway.internal.run.FlowRetry;
import dev.headway.internal.run.Lineage;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.store.StoredRun;
import dev.headway.jobtracker.run.FailureRules;
import dev.headway.jobtracker.run.JobState;
import dev.headway.jobtracker.run.Run;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Implements flow-level retries: decides whether a failed run is retried as a new run, and how. */
public final class FlowRetries {
  private FlowRetries() {}

  static boolean isDue(Run run) {
    FlowRetry retry = run.policy().retry();
    return run.top().status() == Status.FAILED
        && run.retriedAs() < 0
        && run.submission().lineage().retry() < retry.maxRetries()
        && // A run that failed only because a user killed a job is not to start that job again.
        run.jobs().stream()
            .anyMatch(
                job ->
                    !job.node().isFlow()
                        && job.status() == Status.FAILED
                        && (retry.onFailure() || (retry.onLoss() && job.wasLost())));
  }

  /**
   * Returns whether the new run skips the jobs that succeeded, and reuses their outputs and files.
   */
  static boolean resumes(Run run) {
    return run.policy().retry().skipsSucceeded()
        && !run.hasLostFiles()
        // A condition that could not be evaluated needs new outputs from the upstream jobs.
        && run.jobs().stream().noneMatch(job -> FailureRules.failedByCondition(run, job));
  }

  /** Returns the options for a new run that resumes this one, with the succeeded jobs disabled. */
  static RunOptions skippingSucceeded(Run run) {
    RunOptions options = run.submission().options();
    Set<JobState> repeated = FailureRules.ranPastFailure(run);
    Stream<String> succeeded =
        run.jobs().stream()
            .filter(job -> !job.node().isFlow() && job.status() == Status.SUCCEEDED)
            .filter(job -> !repeated.contains(job))
            .map(job -> job.node().nestedId());
    return options.withDisabled(
        Stream.concat(options.disabled().stream(), succeeded).distinct().toList());
  }

  static Lineage lineage(Run run) {
    Lineage before = run.submission().lineage();
    return new Lineage(
        -1,
        before.root() < 0 ? run.key().id() : before.root(),
        run.key().id(),
        before.retry() + 1,
        before.caller(),
        before.callerJob());
  }

  /**
   * Gives a run that was loaded from the store the YARN leftovers of the earlier runs that it
   * retries.
   */
  public static void inheritFromEarlierRuns(Run run, TrackerServices services) {
    long parentId = run.submission().lineage().parent();
    Optional<StoredRun> stored =
        parentId < 0 ? Optional.empty() : services.store().load(parentId, -1);
    if (stored.isPresent()) {
      Run parent =
          Run.restore(stored.get(), services.graphs().apply(stored.get().run().submission()));
      inheritFromEarlierRuns(parent, services);
      run.inherit(parent);
    }
  }
}
