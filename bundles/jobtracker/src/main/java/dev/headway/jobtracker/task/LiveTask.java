package dev.headway.jobtracker.task;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.run.Status;
import dev.headway.core.task.Task;
import dev.headway.core.worker.TaskId;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.store.TaskFacts;
import dev.headway.internal.worker.AttemptId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A task of a plan. Its status is derived from its attempts alone, so a restart has nothing else to
 * restore.
 */
public final class LiveTask {
  /**
   * Limits the losses that do not count as failures, so that a task that crashes its machine does
   * not crash every machine in turn.
   */
  private static final int MAX_FREE_LOSSES = 3;

  private final TaskId id;
  private final LiveStage stage;
  private final int index;
  private final @Nullable Map<String, String> reusedOutputs;
  private final List<AttemptRecord> attempts = new ArrayList<>(1);

  /**
   * The stamp at which the task last ended. It tells which consumer tasks have yet to be notified.
   */
  long stamp;

  LiveTask(TaskId id, LiveStage stage, int index, @Nullable Map<String, String> reusedOutputs) {
    this.id = id;
    this.stage = stage;
    this.index = index;
    this.reusedOutputs = reusedOutputs;
  }

  public TaskId id() {
    return id;
  }

  public LiveStage stage() {
    return stage;
  }

  public int index() {
    return index;
  }

  public Task definition() {
    return stage.definition().tasks().get(index);
  }

  public List<AttemptRecord> attempts() {
    return attempts;
  }

  public AttemptId nextAttempt() {
    return new AttemptId(id, attempts.size());
  }

  void put(AttemptRecord attempt) {
    if (attempt.id().number() == attempts.size()) {
      attempts.add(attempt);
    } else {
      attempts.set(attempt.id().number(), attempt);
    }
  }

  public Stream<AttemptRecord> running() {
    return attempts.stream().filter(attempt -> attempt.status() == Status.RUNNING);
  }

  /** The attempt whose result counts. */
  Optional<AttemptRecord> successfulAttempt() {
    return attempts.stream()
        .filter(
            attempt ->
                attempt.status() == Status.SUCCEEDED
                    && !attempt.facts().has(TaskFacts.Mark.OUTPUT_LOST))
        .min(Comparator.comparingLong(AttemptRecord::endTime));
  }

  static boolean isFailure(AttemptRecord attempt) {
    return attempt.status() == Status.FAILED || attempt.facts().has(TaskFacts.Mark.OUTPUT_LOST);
  }

  public Stream<AttemptRecord> failures() {
    return attempts.stream().filter(LiveTask::isFailure);
  }

  public boolean hasFailedOn(String worker) {
    return failures().anyMatch(attempt -> attempt.worker().equals(worker));
  }

  public Status status() {
    if (reusedOutputs != null || successfulAttempt().isPresent()) {
      return Status.SUCCEEDED;
    }
    if (running().findAny().isPresent()) {
      return Status.RUNNING;
    }
    long tolerated =
        failures().filter(attempt -> attempt.facts().has(TaskFacts.Mark.FAILURE_IGNORED)).count();
    return failures().count() - Math.min(tolerated, MAX_FREE_LOSSES)
            >= stage.definition().attempts()
        ? Status.FAILED
        : Status.QUEUED;
  }

  /**
   * Returns whether a running attempt can be given permission to commit, which only one attempt may
   * have.
   */
  public boolean canGrantCommit() {
    return status() == Status.RUNNING
        && running().noneMatch(attempt -> attempt.facts().has(TaskFacts.Mark.MAY_COMMIT));
  }

  public Map<String, String> outputs() {
    return reusedOutputs != null
        ? reusedOutputs
        : successfulAttempt().map(attempt -> attempt.facts().outputs()).orElse(Map.of());
  }

  int percent() {
    return status().isFinal()
        ? 100
        : running()
            .mapToInt(attempt -> requireNonNullElse(attempt.details().percent(), 0))
            .max()
            .orElse(0);
  }

  Map<String, Map<String, Long>> counters() {
    return successfulAttempt()
        .or(() -> running().findFirst())
        .map(attempt -> attempt.details().counters())
        .orElse(Map.of());
  }

  /** Returns a display name such as "map 3", followed by the task's label if it has one. */
  public String name() {
    String label = definition().label();
    return stage.definition().name()
        + (stage.tasks().size() > 1 ? " " + index : "")
        + (label.isEmpty() ? "" : " (" + label.substring(0, Math.min(label.length(), 200)) + ")");
  }
}
