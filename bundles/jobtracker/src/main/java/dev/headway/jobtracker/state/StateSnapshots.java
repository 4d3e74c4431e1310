package dev.headway.jobtracker.state;

import dev.headway.core.scheduling.Needs;
import dev.headway.internal.cluster.ClusterProtocol;
import dev.headway.internal.cluster.RestoreHold;
import dev.headway.internal.run.WorkerView;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.AttemptReport;
import dev.headway.jobtracker.dispatch.SlotReasons;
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
record StateSnapshots(WorkerMatcher matching, WaitingJobs waiting, long now) {
  /** Returns the workers that have sent at least one heartbeat. */
  List<WorkerView> workers() {
    Map<String, Integer> runs = new HashMap<>();
    for (Run run : matching.runs().all()) {
      (run.worker() != null
              ? Stream.of(run.worker())
              : matching.workers().attemptsOf(run.key().id()).values().stream().distinct())
          .forEach(worker -> runs.merge(worker, 1, Integer::sum));
    }
    return matching.workers().all().stream()
        .flatMap(
            worker ->
                Stream.ofNullable(worker.latest())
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
                                matching.rules().get().standing(worker.id()),
                                runs.getOrDefault(worker.id(), 0),
                                worker.lastHeard(),
                                worker
                                    .absence(now)
                                    .map(any -> "is silent")
                                    .or(() -> matching.bar(worker, true, now))
                                    .orElse(null))))
        .toList();
  }

  ClusterProtocol.Load load(Set<Long> quarantined) {
    Map<String, ClusterProtocol.Usage> queues = new TreeMap<>();
    Map<String, ClusterProtocol.Usage> pools = new TreeMap<>();
    BiConsumer<WaitingJobs.Kind, ClusterProtocol.Usage> count =
        (kind, usage) -> {
          queues.merge(kind.queue(), usage, ClusterProtocol.Usage::plus);
          Optional.ofNullable(kind.needs().pool())
              .ifPresent(pool -> pools.merge(pool, usage, ClusterProtocol.Usage::plus));
        };
    waiting
        .byKind()
        .forEach((kind, tasks) -> count.accept(kind, new ClusterProtocol.Usage(tasks.size(), 0)));
    matching.workers().all().stream()
        .flatMap(worker -> worker.attempts().values().stream())
        .filter(attempt -> attempt.holdsSlot())
        .forEach(
            attempt ->
                count.accept(
                    new WaitingJobs.Kind(attempt.task().queue(), attempt.task().needs()),
                    new ClusterProtocol.Usage(0, 1)));
    return new ClusterProtocol.Load(
        matching.runs().all().size() + quarantined.size(),
        matching.workers().all().stream().map(worker -> worker.id()).collect(Collectors.toSet()),
        queues,
        pools,
        List.copyOf(quarantined));
  }

  /** Returns why each of the run's jobs is waiting, by node index. */
  Map<Integer, String> reasons(Run run) {
    Map<Integer, String> reasons = new HashMap<>();
    SlotReasons slots = new SlotReasons(matching, waiting.scheduler(), now);
    Map<Needs, String> known = new HashMap<>();
    waiting
        .of(run)
        .forEach(
            (job, task) ->
                reasons.put(job, known.computeIfAbsent(task.needs(), needs -> slots.of(task))));
    waiting.ticketsOf(run).forEach(ticket -> reasons.put(ticket.id().job(), slots.of(ticket)));
    matching
        .workers()
        .attemptsOf(run.key().id())
        .forEach(
            (attempt, id) ->
                matching
                    .workers()
                    .find(id)
                    .flatMap(worker -> worker.absence(now).or(() -> localising(worker, attempt)))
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
    waiting.ticketsOf(run).forEach(ticket -> reasons.put(ticket.id().job(), RestoreHold.REASON));
    matching
        .workers()
        .attemptsOf(run.key().id())
        .forEach(
            (attempt, id) -> {
              if (matching.workers().find(id).stream()
                  .flatMap(worker -> worker.reports().stream())
                  .noneMatch(report -> report.attempt().equals(attempt))) {
                reasons.put(attempt.task().job(), RestoreHold.REASON);
              }
            });
    return reasons;
  }

  private static Optional<String> localising(WorkerState worker, AttemptId attempt) {
    return worker.reports().stream()
        .filter(
            report ->
                report.phase() == AttemptReport.Phase.LOCALISING
                    && report.attempt().equals(attempt))
        .findAny()
        .map(any -> "Waiting for the project to be copied into the run's directory.");
  }
}
