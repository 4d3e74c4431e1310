package dev.headway.jobtracker.run;

import dev.headway.core.run.Status;
import dev.headway.jobtracker.graph.Node;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Undoes the consequences of a failure, so that a run can continue. Flows that did not succeed
 * become RUNNING again, and cancelled nodes are reset so that they can run.
 */
final class Reopening {
  private final Run run;
  private final long now;
  private final List<Effect> effects;

  Reopening(Run run, long now, List<Effect> effects) {
    this.run = run;
    this.now = now;
    this.effects = effects;
  }

  void retryFailures() {
    Failures.ranPastFailure(run).forEach(this::reset);
    reopen(run.top(), true);
    run.recount();
  }

  void rerun(Job chosen) {
    Reach.downstream(run, List.of(chosen))
        .forEach(job -> reset(job, job.status == Status.SKIPPED && job != chosen));
    reopenAround(chosen);
  }

  void succeed(Job job, String reason) {
    job.carriesFailure = false;
    job.wasLost = false;
    set(job, Status.SUCCEEDED, reason);
    reopenAround(job);
  }

  /**
   * Resets more nodes, in a run that has no active job. They may be upstream of a flow that has
   * already been reopened, which then has to wait for them again.
   */
  void rerunAlso(Collection<Job> jobs) {
    jobs.forEach(this::reset);
    for (Job job : jobs) {
      job.node.embeddingFlows().stream()
          .map(run::job)
          .filter(flow -> flow.status.isFinal() && flow.status != Status.SKIPPED)
          .forEach(this::reset);
    }
    run.recount();
    for (Job flow : run.jobs()) {
      if (flow.isOpenFlow()
          && !flow.node.isTop()
          && (flow.unfinishedParents > 0 || !run.job(flow.node.flow()).isOpenFlow())) {
        set(flow, Status.READY, null);
      }
    }
  }

  private void reopenAround(Job job) {
    job.node.embeddingFlows().forEach(flow -> resume(run.job(flow)));
    reopen(run.top(), false);
    run.recount();
  }

  private void reopen(Job flow, boolean retries) {
    resume(flow);
    for (Node node : flow.node.nodes()) {
      Job job = run.job(node);
      boolean hasFailed = Failures.hasFailed(job);
      if (job.status == Status.CANCELLED || (job.status == Status.SKIPPED && job.carriesFailure)) {
        reset(job);
      } else if (node.isFlow() && (job.isOpenFlow() || (hasFailed && hasOpened(job)))) {
        reopen(job, retries);
      } else if (hasFailed && retries) {
        reset(job, false);
      }
    }
  }

  /**
   * Returns whether any node inside the flow has started. False for a flow that failed because of
   * its condition, which must be evaluated again.
   */
  private boolean hasOpened(Job flow) {
    return flow.node.nodes().stream().anyMatch(node -> !run.job(node).awaitsTurn());
  }

  private void resume(Job flow) {
    if (flow.status.isFinal() || flow.status == Status.FAILED_FINISHING) {
      if (flow.node.isTop() && flow.status.isFinal()) {
        flow.dueTime = now;
      }
      clearEnd(flow);
      set(flow, Status.RUNNING, null);
    }
  }

  private void reset(Job job) {
    reset(job, job.status == Status.SKIPPED);
  }

  private void reset(Job job, boolean isDisabled) {
    if (!job.status.isFinal()) {
      return;
    }
    // Use a new attempt number: an attempt id is never reused, and the old attempt's log is kept.
    if (!job.node.isFlow() && job.status != Status.CANCELLED && job.status != Status.SKIPPED) {
      job.attempt++;
    }
    job.startTime = Job.UNSET;
    job.dueTime = Job.UNSET;
    clearEnd(job);
    set(job, isDisabled ? Status.DISABLED : Status.READY, null);
  }

  private static void clearEnd(Job job) {
    job.endTime = Job.UNSET;
    job.carriesFailure = false;
    job.wasLost = false;
    job.outputs = Map.of();
  }

  private void set(Job job, Status status, @Nullable String reason) {
    effects.add(job.become(status, reason));
  }
}
