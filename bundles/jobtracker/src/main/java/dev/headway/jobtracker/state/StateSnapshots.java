package dev.headway.jobtracker.state;

import dev.headway.core.scheduling.Needs;
import dev.headway.internal.cluster.ClusterProtocol;
import dev.headway.internal.cluster.RestoreHold;
import dev.headway.internal.run.WorkerView;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.AttemptReport;
import dev.headway.jobtracker.dispatch.SlotWaitExplainer;
import dev.headway.jobtracker.dispatch.WaitingJobs;
import dev.headway.jobtracker.dispatch.WorkerMatcher;
import dev.headway.jobtracker.run.Run;
import dev.headway.jobtracker.worker.WorkerState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds snapshots of the JobTracker's state for use by other threads. */
record StateSnapshots(WorkerMatcher matcher, WaitingJobs waiting, long now) {
  /** Returns the workers that have sent at least one heartbeat. */
  List<WorkerView> workers() {
    Map<String, Integer> runs = new HashMap<>();
    for (Run run : matcher.runs().all()) {
      (run.worker() != null
              ? Stream.of(run.worker())
              : matcher.workers().attemptsOf(run.key().id()).values().stream().distinct())
          .forEach(worker -> runs.merge(worker, 1, Integer::sum));
    }
    return matcher.workers().all().stream()
        .flatMap(
            worker ->
                Stream.ofNullable(worker.lastHeartbeat())
                    .map(
                        heartbeat ->
                            new WorkerView(
                                worker.id(),
                                heartbeat.worker().host(),
                                heartbeat.slots(),
                                worker.usedSlots(),
                                heartbeat.jobTypes(),
                                heartbeat.jobTypeSources(),
                                heartbeat.resources(),
                                matcher.rules().get().standing(worker.id()),
                                runs.getOrDefault(worker.id(), 0),
                                worker.lastHeard(),
                                worker
                                    .silenceReason(now)
                                    .map(any -> "is silent")
                                    .or(() -> matcher.exclusionReason(worker, true, now))
                                    .orElse(null))))
        .toList();
  }

  ClusterProtocol.Load load(Set<Long> quarantined) {
    Map<String, ClusterProtocol.Usage> queues = new TreeMap<>();
    Map<String, ClusterProtocol.Usage> pools = new TreeMap<>();
    BiConsumer<WaitingJobs.GroupKey, ClusterProtocol.Usage> count =
        (kind, usage) -> {
          queues.merge(kind.queue(), usage, ClusterProtocol.Usage::plus);
          Optional.ofNullable(kind.needs().pool())
              .ifPresent(pool -> pools.merge(pool, usage, ClusterProtocol.Usage::plus));
        };
    waiting
        .byGroup()
        .forEach((kind, tasks) -> count.accept(kind, new ClusterProtocol.Usage(tasks.size(), 0)));
    matcher.workers().all().stream()
        .flatMap(worker -> worker.attempts().values().stream())
        .filter(attempt -> attempt.holdsSlot())
        .forEach(
            attempt ->
                count.accept(
                    new WaitingJobs.GroupKey(attempt.task().queue(), attempt.task().needs()),
                    new ClusterProtocol.Usage(0, 1)));
    return new ClusterProtocol.Load(
        matcher.runs().all().size() + quarantined.size(),
        matcher.workers().all().stream().map(worker -> worker.id()).collect(Collectors.toSet()),
        queues,
        pools,
        List.copyOf(quarantined));
  }

  /** Returns why each of the run's jobs is waiting, by node index. */
  Map<Integer, String> reasons(Run run) {
    Map<Integer, String> reasons = new HashMap<>();
    SlotWaitExplainer slots = new SlotWaitExplainer(matcher, waiting.scheduler(), now);
    Map<Needs, String> known = new HashMap<>();
    waiting
        .of(run)
        .forEach(
            (job, task) ->
                reasons.put(
                    job, known.computeIfAbsent(task.needs(), needs -> slots.explain(task))));
    waiting
        .stageRequestsOf(run)
        .forEach(request -> reasons.put(request.id().job(), slots.explain(request)));
    matcher
        .workers()
        .attemptsOf(run.key().id())
        .forEach(
            (attempt, id) ->
                matcher
                    .workers()
                    .find(id)
                    .flatMap(
                        worker ->
                            worker
                                .silenceReason(now)
                                .or(() -> reportedWait(worker, attempt))
                                .or(() -> heldByPause(worker, attempt)))
                    .ifPresent(reason -> reasons.put(attempt.task().job(), reason)));
    return reasons;
  }

  /**
   * Returns the wait reasons during the hold after a restore: for the jobs that would otherwise
   * start, and for the attempts that no worker has reported.
   */
  Map<Integer, String> reasonsInHold(Run run) {
    Map<Integer, String> reasons = new HashMap<>();
    waiting.of(run).keySet().forEach(job -> reasons.put(job, RestoreHold.REASON));
    waiting
        .stageRequestsOf(run)
        .forEach(request -> reasons.put(request.id().job(), RestoreHold.REASON));
    matcher
        .workers()
        .attemptsOf(run.key().id())
        .forEach(
            (attempt, id) -> {
              if (matcher.workers().find(id).stream()
                  .flatMap(worker -> worker.reports().stream())
                  .noneMatch(report -> report.attempt().equals(attempt))) {
                reasons.put(attempt.task().job(), RestoreHold.REASON);
              }
            });
    return reasons;
  }

  private static Optional<String> heldByPause(WorkerState worker, AttemptId id) {
    return Optional.ofNullable(worker.attempts().get(id))
        .filter(attempt -> attempt.run().isPaused())
        .filter(
            attempt ->
                attempt.plans().values().stream()
                    .filter(plan -> plan.isPausable() && !plan.hasEnded())
                    .flatMap(plan -> plan.stages().stream())
                    .anyMatch(stage -> !stage.queued().isEmpty()))
        .map(any -> "Its remaining tasks are waiting for the run to be resumed.");
  }

  private static Optional<String> reportedWait(WorkerState worker, AttemptId attempt) {
    return worker.reports().stream()
        .filter(report -> report.attempt().equals(attempt))
        .findAny()
        .map(
            report ->
                report.phase() == AttemptReport.Phase.LOCALISING
                    ? "Waiting for the project to be copied into the run's directory."
                    : report.waitReason());
  }
}
