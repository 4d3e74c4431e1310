package dev.headway.jobtracker.lifecycle;

import dev.headway.core.run.Status;
import dev.headway.internal.run.FlowRetry;
import dev.headway.internal.run.Lineage;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.store.StoredRun;
import dev.headway.jobtracker.run.Failures;
import dev.headway.jobtracker.run.Job;
import dev.headway.jobtracker.run.Run;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Decides whether the end of a run starts a new one. */
public final class FlowRetries {
  private FlowRetries() {}

  static boolean isDue(Run run) {
    FlowRetry retry = run.terms().retry();
    return run.top().status() == Status.FAILED
        && run.retriedAs() < 0
        && run.submission().lineage().retry() < retry.most()
        && // A run that failed only because a user killed a job is not to start that job again.
        run.jobs().stream()
            .anyMatch(
                job ->
                    !job.node().isFlow()
                        && job.status() == Status.FAILED
                        && (retry.onFailure() || (retry.onLoss() && job.wasLost())));
  }

  /** Whether the new run skips the jobs that succeeded, and has their outputs and their files. */
  static boolean resumes(Run run) {
    return run.terms().retry().skipsSucceeded()
        && !run.hasLostFiles()
        // A condition that could not be evaluated needs new outputs from the jobs before it.
        && run.jobs().stream().noneMatch(job -> Failures.failedByCondition(run, job));
  }

  /** For a new run that resumes this one. */
  static RunOptions skippingSucceeded(Run run) {
    RunOptions options = run.submission().options();
    Set<Job> repeated = Failures.ranPastFailure(run);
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
        -1, before.root() < 0 ? run.key().id() : before.root(), run.key().id(), before.retry() + 1);
  }

  /** Gives a run that was read from the store what the runs before it in its series have left. */
  public static void recallParents(Run run, TrackerServices parts) {
    long parentId = run.submission().lineage().parent();
    Optional<StoredRun> stored = parentId < 0 ? Optional.empty() : parts.store().load(parentId, -1);
    if (stored.isPresent()) {
      Run parent = Run.restore(stored.get(), parts.graphs().apply(stored.get().run().submission()));
      recallParents(parent, parts);
      run.inherit(parent);
    }
  }
}
