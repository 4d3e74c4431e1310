package dev.headway.jobtracker.plan;

import static java.util.Objects.requireNonNull;

import dev.headway.core.scheduling.Needs;
import dev.headway.core.scheduling.WaitingTask;
import dev.headway.core.task.Plan;
import dev.headway.core.task.Stage;
import dev.headway.core.worker.TaskId;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.jobtracker.dispatch.WaitingJobs;
import dev.headway.jobtracker.dispatch.WorkerMatcher;
import dev.headway.jobtracker.task.LiveStage;
import dev.headway.jobtracker.task.LiveTask;
import dev.headway.jobtracker.worker.RunningAttempt;
import dev.headway.jobtracker.worker.WorkerState;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Gives the scheduler one slot request for each stage that needs a slot. The task is chosen only
 * once the worker is known, so a stage costs the scheduler the same regardless of how many tasks it
 * has and which hosts they prefer.
 */
final class StageSlotRequests {
  /**
   * The pending slot request of a stage.
   *
   * @param straggler the slow task that gets a speculative attempt, if no task is queued
   */
  record SlotRequest(
      LiveStage stage, WaitingTask waitingTask, Optional<LiveTask> straggler, long since) {}

  private final WaitingJobs waiting;
  private final WorkerMatcher matcher;
  private final Map<TaskId, SlotRequest> byId = new HashMap<>();

  StageSlotRequests(WaitingJobs waiting, WorkerMatcher matcher) {
    this.waiting = waiting;
    this.matcher = matcher;
  }

  Optional<SlotRequest> of(LiveStage stage) {
    return stage.tasks().stream().findFirst().map(first -> byId.get(first.id()));
  }

  /** Removes and returns a request that the scheduler has granted or that is being withdrawn. */
  SlotRequest remove(TaskId id) {
    return requireNonNull(byId.remove(id));
  }

  /** Adds, replaces or withdraws the stage's slot request to match what the stage now needs. */
  void refresh(RunningAttempt owner, LiveStage stage, long now) {
    Optional<SlotRequest> old = of(stage);
    boolean hasRoom = stage.hasRoom() && !(owner.run().isPaused() && stage.plan().isPausable());
    Optional<LiveTask> straggler =
        hasRoom && stage.queued().isEmpty() ? stage.straggler(now) : Optional.empty();
    Plan plan = stage.plan().record().plan();
    Optional<WaitingTask> waitingTask =
        hasRoom && (straggler.isPresent() || !stage.queued().isEmpty())
            ? applyPreferences(owner.needsOfStage(plan, stage.definition()), stage, straggler, now)
                .map(needs -> owner.waitingTaskOf(plan, stage.tasks().get(0).id(), needs))
            : Optional.empty();
    if (!waitingTask.equals(old.map(SlotRequest::waitingTask))) {
      old.ifPresent(
          request ->
              waiting.withdrawStageRequest(remove(request.waitingTask().id()).waitingTask()));
      waitingTask.ifPresent(waiting::addStageRequest);
    }
    waitingTask.ifPresent(
        task ->
            byId.put(
                task.id(),
                new SlotRequest(stage, task, straggler, old.map(SlotRequest::since).orElse(now))));
  }

  /**
   * Restricts a request to the preferred workers: those on which the plan's tasks have not been
   * failing, and among them those that are local to the data. A preference is ignored if no worker
   * satisfies it. A speculative attempt is never placed on the worker that runs the first attempt,
   * so the result is empty if there is no other worker. It is also empty while the stage uses all
   * the processors that it can have.
   */
  private Optional<Needs> applyPreferences(
      Needs needs, LiveStage stage, Optional<LiveTask> straggler, long now) {
    Set<String> avoided = new HashSet<>(stage.plan().avoidedWorkers());
    if (stage.queued().size() == 1) {
      stage.queued().first().failures().forEach(attempt -> avoided.add(attempt.worker()));
    }
    Set<String> saturated = saturatedWorkers(stage);
    if (straggler.isEmpty() && avoided.isEmpty() && saturated.isEmpty() && !stage.prefersHosts()) {
      return Optional.of(needs);
    }
    List<WorkerState> eligible =
        matcher
            .candidates(needs)
            .filter(
                worker ->
                    matcher.isEligible(worker, needs, now)
                        && straggler.stream()
                            .flatMap(LiveTask::running)
                            .noneMatch(attempt -> attempt.worker().equals(worker.id())))
            .toList();
    if (eligible.isEmpty()) {
      return Optional.of(needs).filter(any -> straggler.isEmpty());
    }
    List<WorkerState> trusted =
        filterIfAnyMatch(eligible, worker -> !avoided.contains(worker.id())).stream()
            .filter(worker -> !saturated.contains(worker.id()))
            .toList();
    if (trusted.isEmpty()) {
      return Optional.empty();
    }
    List<WorkerState> local =
        filterIfAnyMatch(
            trusted,
            worker ->
                worker.usedSlots() < worker.slots()
                    && worker.hasFreeMemory(needs.memory())
                    && stage.prefers(worker.host()));
    return Optional.of(
        straggler.isEmpty() && local.size() == eligible.size()
            ? needs
            : needs.onlyAmong(
                local.stream().map(worker -> worker.id()).collect(Collectors.toSet())));
  }

  private Set<String> saturatedWorkers(LiveStage stage) {
    if (!stage.definition().is(Stage.Trait.PROCESSOR_BOUND)) {
      return Set.of();
    }
    Map<String, Long> running =
        stage
            .runningAttempts()
            .collect(Collectors.groupingBy(AttemptRecord::worker, Collectors.counting()));
    return running.entrySet().stream()
        .filter(
            count ->
                matcher
                    .workers()
                    .find(count.getKey())
                    .filter(worker -> count.getValue() >= worker.resources().processors())
                    .isPresent())
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  private static List<WorkerState> filterIfAnyMatch(
      List<WorkerState> workers, Predicate<WorkerState> preference) {
    List<WorkerState> chosen = workers.stream().filter(preference).toList();
    return chosen.isEmpty() ? workers : chosen;
  }
}
