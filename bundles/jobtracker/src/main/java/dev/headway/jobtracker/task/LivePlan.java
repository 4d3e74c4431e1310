package dev.headway.jobtracker.task;

import dev.headway.core.run.Status;
import dev.headway.core.task.Plan;
import dev.headway.core.task.PlanSummary;
import dev.headway.core.task.Stage;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.store.PlanRecord;
import dev.headway.internal.store.StoredPlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The state machine of a plan. It accesses no clock, store or worker. */
public final class LivePlan {
  private static final int MAX_REPORTED_FAILURES = 20;
  private static final int CLEAN_UP_ATTEMPTS = 2;
  private static final long CLEAN_UP_TIMEOUT_MILLIS = 600_000;

  private final LongSupplier stamps;
  private final List<LiveStage> stages = new ArrayList<>();
  private final List<LiveTask> tasks = new ArrayList<>();
  private final Optional<LiveTask> cleanUp;
  private final Map<String, Integer> failuresByWorker = new HashMap<>();
  private final List<PlanSummary.Failure> failures = new ArrayList<>();
  private PlanRecord record;
  private boolean hasStarted;
  private long stamp;

  /**
   * Builds the plan from its stored records.
   *
   * @param stamps supplies increasing numbers, which order the plan's changes
   */
  public LivePlan(StoredPlan stored, LongSupplier stamps) {
    this.record = stored.plan();
    this.stamps = stamps;
    for (Stage definition : record.plan().stages()) {
      LiveStage stage = add(definition);
      if (!stages.isEmpty()) {
        stage.previous = last();
        last().next = stage;
      }
      stages.add(stage);
    }
    cleanUp =
        Optional.ofNullable(record.plan().cleanUp())
            .map(
                task ->
                    add(new Stage(
                            Plan.CLEAN_UP,
                            List.of(task),
                            CLEAN_UP_ATTEMPTS,
                            0,
                            0,
                            0,
                            CLEAN_UP_TIMEOUT_MILLIS,
                            Set.of(),
                            null))
                        .tasks()
                        .get(0));
    stored.attempts().forEach(this::put);
    nextStamp();
  }

  private LiveStage add(Stage definition) {
    LiveStage stage = new LiveStage(this, definition, record.firstTask() + tasks.size());
    tasks.addAll(stage.tasks());
    return stage;
  }

  LiveStage last() {
    return stages.get(stages.size() - 1);
  }

  public PlanRecord record() {
    return record;
  }

  /** Returns the stages, without that of the clean-up task. */
  public List<LiveStage> stages() {
    return stages;
  }

  /** Returns all tasks, including the clean-up task. */
  public List<LiveTask> tasks() {
    return tasks;
  }

  public Optional<LiveTask> task(int id) {
    int position = id - record.firstTask();
    return position >= 0 && position < tasks.size()
        ? Optional.of(tasks.get(position))
        : Optional.empty();
  }

  /** Returns a key that identifies the plan within its run. */
  public String key() {
    return record.owner().task().job() + "-" + record.firstTask();
  }

  /** Returns the stamp of the plan's last change. */
  public long stamp() {
    return stamp;
  }

  long nextStamp() {
    stamp = stamps.getAsLong();
    return stamp;
  }

  List<PlanSummary.Failure> failures() {
    return failures;
  }

  /** Adds a new attempt, or replaces an attempt's record with a newer one. */
  public void put(AttemptRecord attempt) {
    LiveTask task = task(attempt.id().task().task()).orElseThrow();
    int number = attempt.id().number();
    if (LiveTask.isFailure(attempt)
        && (number == task.attempts().size() || !LiveTask.isFailure(task.attempts().get(number)))) {
      failuresByWorker.merge(attempt.worker(), 1, Integer::sum);
      if (failures.size() < MAX_REPORTED_FAILURES) {
        failures.add(
            new PlanSummary.Failure(
                task.stage().definition().name(),
                task.index(),
                number,
                String.valueOf(attempt.facts().reason())));
      }
    }
    hasStarted = true;
    task.stage().put(task, attempt);
    nextStamp();
  }

  /** Returns the workers on which too many of the plan's attempts have failed. */
  public Set<String> avoidedWorkers() {
    int max = record.plan().mostFailuresOnWorker();
    return failuresByWorker.entrySet().stream()
        .filter(worker -> max > 0 && worker.getValue() >= max)
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  public Stream<AttemptRecord> runningAttempts() {
    return Stream.concat(
        stages.stream().flatMap(LiveStage::runningAttempts),
        cleanUp.stream().flatMap(LiveTask::running));
  }

  public boolean hasEnded() {
    return record.status().isFinal();
  }

  /** Starts killing the plan. It ends once its tasks have stopped and its clean-up task has run. */
  public void kill(String reason, long now) {
    if (record.status() == Status.RUNNING) {
      changeStatus(Status.KILLING, reason, now);
    }
  }

  /** Fails the plan immediately, without a clean-up. */
  public void abandon(String reason, long now) {
    if (!hasEnded()) {
      changeStatus(Status.FAILED, reason, now);
    }
  }

  /** Updates the plan's status from the current state of its attempts. */
  public void advance(long now) {
    if (record.status() == Status.RUNNING) {
      failureReason().ifPresent(reason -> changeStatus(Status.FAILED_FINISHING, reason, now));
    }
    if (hasEnded()) {
      return;
    }
    if (record.status() != Status.FAILED_FINISHING
        && last().isFullyStopped()
        && failureReason().isEmpty()) {
      // The plan succeeds even if a kill was on its way, because the work is done.
      changeStatus(Status.SUCCEEDED, null, now);
    } else if (isStopped()
        && cleanUp.filter(task -> hasStarted && !task.status().isFinal()).isEmpty()) {
      String warning =
          cleanUp
              .flatMap(task -> task.stage().failureReason())
              .map(" Warning: "::concat)
              .orElse("");
      changeStatus(
          record.status() == Status.KILLING ? Status.KILLED : Status.FAILED,
          record.reason() + warning,
          now);
    }
  }

  private Optional<String> failureReason() {
    return stages.stream().flatMap(stage -> stage.failureReason().stream()).findFirst();
  }

  private boolean isStopped() {
    return record.status() != Status.RUNNING
        && stages.stream().flatMap(LiveStage::runningAttempts).findAny().isEmpty();
  }

  private void changeStatus(Status status, @Nullable String reason, long now) {
    record = record.with(status, reason, now);
    nextStamp();
  }

  /** Returns the clean-up task, if it should start now. */
  public Optional<LiveTask> dueCleanUp() {
    return cleanUp.filter(task -> !hasEnded() && isStopped() && task.status() == Status.QUEUED);
  }

  /** Returns why a task's running attempts should be stopped, or empty if they are still needed. */
  public Optional<String> stopReason(LiveTask task) {
    if (cleanUp.equals(Optional.of(task))
        || (task.stage().definition().is(Stage.Trait.UNINTERRUPTIBLE)
            && !task.status().isFinal())) {
      return Optional.empty();
    }
    return Optional.ofNullable(
        record.status() == Status.KILLING
            ? record.reason()
            : record.status() != Status.RUNNING
                ? "Its plan has failed."
                : task.status() == Status.SUCCEEDED
                    ? "Another attempt at the task has succeeded."
                    : task.stage().isDone() ? "Its output is no longer needed." : null);
  }

  /**
   * Whether a pause of the run holds back the plan's tasks. A planner that watches its plan is a
   * running program, such as the client of a MapReduce job, and a pause lets those continue.
   */
  public boolean isPausable() {
    return !record().plan().isWatched() && record().plan().parcel() == null;
  }
}
