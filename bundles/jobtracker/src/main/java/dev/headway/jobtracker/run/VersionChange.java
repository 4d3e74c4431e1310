package dev.headway.jobtracker.run;

import dev.headway.core.RefusedException;
import dev.headway.core.run.Status;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.store.RunRecord;
import dev.headway.internal.store.StoredRun;
import dev.headway.jobtracker.graph.Node;
import dev.headway.jobtracker.graph.RunGraph;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Moves an ended run to a newer version of its project. Nodes are matched by nested id. New nodes
 * will run, and removed nodes are ignored.
 */
public final class VersionChange {
  private final RunGraph before;
  private final Run run;
  private final List<JobState> added;

  /**
   * Prepares the move. Refuses it if the run's options would have a different meaning in the new
   * version.
   */
  public VersionChange(StoredRun stored, RunGraph before, RunGraph latest) {
    this.before = before;
    this.run =
        Run.restore(
            new StoredRun(
                new RunRecord(
                    stored.run().submission().movedTo(latest.version().version()),
                    stored.run().progress()),
                stored.jobs(),
                stored.attempts()),
            latest.forMovedRun(before.firstVersion(), stored.jobs()));
    this.added = run.jobs().stream().filter(job -> !job.node.isTop() && isNew(job.node)).toList();
    refuseStaleOptions();
    Set<String> disabled = Set.copyOf(run.submission().options().disabled());
    for (JobState job : added) {
      // An added job has a record if a still earlier version had it, and its attempt ids must not
      // be reused.
      int attempt = job.isPending() ? job.attempt : job.attempt + 1;
      job.restore(new JobState(job.node).toRecord(run.key().id(), JobState.UNSET));
      job.attempt = attempt;
      job.status = disabled.contains(job.node.nestedId()) ? Status.DISABLED : Status.READY;
    }
    run.recount();
  }

  /** Returns the run on the new version. It is not stored until a control reopens it. */
  public Run run() {
    return run;
  }

  boolean hasAdded(JobState job) {
    return added.contains(job);
  }

  private boolean isNew(Node node) {
    return before.find(node.nestedId()).filter(old -> old.isFlow() == node.isFlow()).isEmpty();
  }

  /**
   * Refuses options that name a removed job. A disabled job may have been renamed, and would then
   * run.
   */
  private void refuseStaleOptions() {
    RunOptions options = run.submission().options();
    Stream.concat(options.disabled().stream(), options.nodeProperties().keySet().stream())
        .filter(name -> before.find(name).isPresent() && run.graph().find(name).isEmpty())
        .filter(name -> !added.isEmpty())
        .findFirst()
        .ifPresent(
            name -> {
              throw RefusedException.conflict(
                  "The options of run %d name %s, which version %d no longer has. It may have been renamed, so start a new run."
                      .formatted(run.key().id(), name, run.submission().version()));
            });
  }

  /**
   * Resets the new nodes and everything downstream of them. Called after the control has decided
   * which of the old nodes run again.
   */
  void resetNewNodes(RunReopener reopener) {
    List<JobState> roots =
        Stream.concat(added.stream(), run.jobs().stream().flatMap(this::ifHasNewDependency))
            .filter(job -> job.status != Status.DISABLED && !isInSkippedFlow(job))
            .toList();
    Set<JobState> affected = GraphTraversal.downstream(run, roots);
    List<JobState> succeeded =
        affected.stream().filter(job -> !job.node.isFlow() && job.hasSucceeded()).toList();
    if (!succeeded.isEmpty()) {
      JobState cause =
          roots.stream()
              .filter(
                  root -> GraphTraversal.downstream(run, List.of(root)).contains(succeeded.get(0)))
              .findFirst()
              .orElseThrow();
      throw RefusedException.conflict(
          "In version %d, %s comes after work that run %d has not done, but it has already succeeded. Retry from %s to run both in order, or start a new run."
              .formatted(
                  run.submission().version(),
                  succeeded.get(0).node.nestedId(),
                  run.key().id(),
                  cause.node.nestedId()));
    }
    Set<JobState> reopened = new LinkedHashSet<>(affected);
    reopened.addAll(added.stream().filter(job -> !isInSkippedFlow(job)).toList());
    reopener.rerunAlso(reopened);
    refuseMovedDirectories();
  }

  private void refuseMovedDirectories() {
    for (JobState job : run.jobs()) {
      if (job.writesFiles()
          && job.hasSucceeded()
          && !before
              .find(job.node.nestedId())
              .orElseThrow()
              .definition()
              .directory()
              .equals(job.node.definition().directory())) {
        throw RefusedException.conflict(
            "In version %1$d, %2$s runs in another folder, so later jobs would not find the files that it made. Retry from %2$s, or start a new run."
                .formatted(run.submission().version(), job.node.nestedId()));
      }
    }
  }

  /** Returns the job if it has gained a dependency on a node that has not succeeded yet. */
  private Stream<JobState> ifHasNewDependency(JobState job) {
    if (job.node.isTop() || isNew(job.node)) {
      return Stream.empty();
    }
    Set<String> known =
        before.find(job.node.nestedId()).orElseThrow().parents().stream()
            .map(Node::name)
            .collect(Collectors.toSet());
    return Stream.of(job)
        .filter(
            any ->
                job.node.parents().stream()
                    .filter(parent -> !known.contains(parent.name()))
                    .map(run::job)
                    .anyMatch(
                        parent -> !parent.status.isGood() && parent.status != Status.DISABLED));
  }

  private boolean isInSkippedFlow(JobState job) {
    return job.node.embeddingFlows().stream()
        .map(run::job)
        .anyMatch(flow -> flow.status == Status.SKIPPED || flow.status == Status.DISABLED);
  }
}
