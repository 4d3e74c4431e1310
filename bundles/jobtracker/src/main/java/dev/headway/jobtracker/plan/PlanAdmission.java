package dev.headway.jobtracker.plan;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.run.Status;
import dev.headway.core.task.Plan;
import dev.headway.core.task.Stage;
import dev.headway.core.task.Task;
import dev.headway.core.worker.TaskId;
import dev.headway.internal.store.PlanRecord;
import dev.headway.internal.store.RunStore;
import dev.headway.internal.store.StoredPlan;
import dev.headway.jobtracker.dispatch.TaskRequirements;
import dev.headway.jobtracker.dispatch.WorkerMatcher;
import dev.headway.jobtracker.task.LivePlan;
import dev.headway.jobtracker.worker.RunningAttempt;
import dev.headway.jobtracker.worker.WorkerState;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Checks a plan that an attempt proposes, and creates its record. */
final class PlanAdmission {
  private final RunStore store;
  private final WorkerMatcher matcher;

  /**
   * The next free task number of each job that has a running attempt, keyed by the id of the job's
   * task 0. It is cached because the store does not have this batch's plans yet.
   */
  private final Map<TaskId, Integer> nextTasks = new HashMap<>();

  PlanAdmission(RunStore store, WorkerMatcher matcher) {
    this.store = store;
    this.matcher = matcher;
  }

  /** Returns the record to store. A refused plan is stored too, with the status FAILED. */
  PlanRecord admit(RunningAttempt owner, int number, Plan plan, long now) {
    TaskId job = RunningAttempt.idOf(owner.run(), owner.job()).task();
    List<StoredPlan> earlier =
        plan.isResumable() || !nextTasks.containsKey(job)
            ? store.plans(job.run(), job.job())
            : List.of();
    int firstTask =
        nextTasks.computeIfAbsent(
            job, any -> earlier.isEmpty() ? 1 : earlier.get(earlier.size() - 1).plan().nextTask());
    PlanRecord record =
        new PlanRecord(
            owner.id(),
            number,
            firstTask,
            UUID.randomUUID().toString(),
            plan,
            plan.isResumable() ? reusableOutputs(owner, plan, firstTask, earlier) : Map.of(),
            now,
            Status.RUNNING,
            null,
            -1);
    nextTasks.put(job, record.nextTask());
    try {
      check(owner, plan);
      return record;
    } catch (RefusedException refusal) {
      return record.with(Status.FAILED, refusal.getMessage(), now);
    }
  }

  void forget(RunningAttempt ended) {
    nextTasks.remove(ended.id().task());
  }

  private void check(RunningAttempt owner, Plan plan) {
    if (plan.queue() != null) {
      TaskRequirements.checkQueue(
          matcher.rules().get(),
          "The job's queue",
          plan.queue(),
          owner.run().submission().user(),
          owner.run().graph().version().projectName());
    }
    for (Stage stage : plan.stages()) {
      List<WorkerState> workers = matcher.candidates(owner.needsOfStage(plan, stage)).toList();
      if (!stage.tasks().isEmpty()
          && stage.memory() > 0
          && workers.stream().noneMatch(worker -> worker.hasMemory(stage.memory()))) {
        throw RefusedException.invalid(
            "Each %s task asks for %s of memory, and the most that a worker has is %s."
                .formatted(
                    stage.name(),
                    Settings.formatSize(stage.memory()),
                    Settings.formatSize(
                        workers.stream()
                            .mapToLong(worker -> worker.resources().memory())
                            .max()
                            .orElse(0))));
      }
    }
  }

  /**
   * Returns the outputs of the tasks that succeeded in the previous try at this plan, by new task
   * number. Nothing is reused if a parent job has run again since, because the tasks may then have
   * different input, or if their files were lost with the run's directory.
   */
  private static Map<Integer, Map<String, String>> reusableOutputs(
      RunningAttempt owner, Plan plan, int firstTask, List<StoredPlan> earlier) {
    Map<List<Object>, Deque<Map<String, String>>> done = new HashMap<>();
    earlier.stream()
        .filter(
            any ->
                any.plan().plan().name().equals(plan.name())
                    && any.plan().owner().task().equals(owner.id().task()))
        .reduce((older, newer) -> newer)
        .filter(last -> last.plan().status() != Status.SUCCEEDED)
        .filter(last -> last.plan().startTime() >= owner.run().placement().directorySince())
        .filter(
            last ->
                Stream.concat(
                        Stream.of(owner.job().node()), owner.job().node().embeddingFlows().stream())
                    .flatMap(node -> node.parents().stream())
                    .allMatch(
                        parent -> owner.run().job(parent).endTime() <= last.plan().startTime()))
        .stream()
        .flatMap(last -> new LivePlan(last, new AtomicLong()::incrementAndGet).tasks().stream())
        .filter(task -> task.status() == Status.SUCCEEDED && task.stage().consumer().isEmpty())
        .forEach(
            task ->
                done.computeIfAbsent(
                        List.of(task.stage().definition().name(), task.definition().label()),
                        key -> new ArrayDeque<>())
                    .add(task.outputs()));
    Map<Integer, Map<String, String>> reused = new HashMap<>();
    int id = firstTask;
    for (Stage stage : plan.stages()) {
      for (Task task : stage.tasks()) {
        Deque<Map<String, String>> same = done.get(List.of(stage.name(), task.label()));
        if (same != null && !same.isEmpty()) {
          reused.put(id, same.poll());
        }
        id++;
      }
    }
    return reused;
  }
}
