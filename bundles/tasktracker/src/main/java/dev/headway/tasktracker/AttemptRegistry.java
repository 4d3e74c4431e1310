package dev.headway.tasktracker;

import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.AttemptId;
import dev.headway.tasktracker.attempt.Attempt;
import dev.headway.tasktracker.attempt.WorkerContext;
import dev.headway.tasktracker.launch.AttemptFiles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The attempts on this worker. Only the heartbeat thread uses this class. */
final class AttemptRegistry {
  private final WorkerContext worker;
  private final Attempt.ExecutionContext executionContext;
  private final Map<AttemptId, Attempt> attempts = new LinkedHashMap<>();

  /**
   * The files of released attempts. They are deleted in batches, because each deletion locks the
   * folder in which the next job's files are created.
   */
  private final List<AttemptFiles> released = new ArrayList<>();

  AttemptRegistry(WorkerContext worker, Runnable onUpdate) {
    this.worker = worker;
    this.executionContext = new Attempt.ExecutionContext(worker.threads(), onUpdate);
  }

  Collection<Attempt> all() {
    return attempts.values();
  }

  Optional<Attempt> find(AttemptId id) {
    return Optional.ofNullable(attempts.get(id));
  }

  boolean isIdle() {
    return attempts.isEmpty() && released.isEmpty();
  }

  /** Adopts the attempts whose files an earlier worker process left. */
  void adoptAll() {
    for (AttemptFiles files : worker.launcher().takeAdoptable()) {
      attempts.computeIfAbsent(files.id(), id -> Attempt.adopt(files, worker, executionContext));
    }
  }

  void launch(Action.Launch launch) {
    attempts.computeIfAbsent(
        launch.attempt(), id -> Attempt.launch(launch, worker, executionContext));
  }

  void kill(Action.Kill kill) {
    attempts
        .computeIfAbsent(
            kill.attempt(), id -> Attempt.killBeforeLaunch(kill, worker, executionContext))
        .kill(kill);
  }

  void release(AttemptId id) {
    Optional.ofNullable(attempts.remove(id)).ifPresent(attempt -> released.add(attempt.release()));
  }

  void deleteReleasedFiles() {
    if (!released.isEmpty()) {
      List<AttemptFiles> batch = List.copyOf(released);
      released.clear();
      executionContext
          .threads()
          .execute(() -> AttemptFiles.deleteAll(batch, worker.accounts()::erase));
    }
  }
}
