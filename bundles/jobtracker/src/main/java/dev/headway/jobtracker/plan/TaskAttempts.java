package dev.headway.jobtracker.plan;

import static java.util.Objects.requireNonNull;

import dev.headway.core.run.Status;
import dev.headway.internal.run.RunEvent;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.store.TaskFacts;
import dev.headway.internal.worker.AttemptDetails;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.LogPosition;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtracker.commit.PendingChanges;
import dev.headway.jobtracker.task.LivePlan;
import dev.headway.jobtracker.task.LiveStage;
import dev.headway.jobtracker.task.LiveTask;
import dev.headway.jobtracker.worker.RunningAttempt;
import dev.headway.jobtracker.worker.WorkerRegistry;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Records the start, changes and end of attempts at plan tasks. */
public record TaskAttempts(
    OpenPlans open, WorkerRegistry workers, Supplier<PendingChanges> transaction) {
  RunningAttempt begin(RunningAttempt owner, LiveTask task, String worker, String boot, long now) {
    AttemptRecord record =
        new AttemptRecord(
            task.nextAttempt(),
            worker,
            boot,
            Status.RUNNING,
            now,
            -1,
            null,
            LogPosition.START,
            AttemptDetails.NONE);
    put(task.stage().plan(), record);
    return RunningAttempt.forPlanTask(owner, task, record, now);
  }

  /** Records a change to an attempt that is still running. */
  public void changed(RunningAttempt attempt) {
    put(requireNonNull(attempt.planTask()).stage().plan(), attempt.running());
  }

  void stop(RunningAttempt attempt, String reason, boolean isTolerated) {
    if (!attempt.shouldBeKilled()) {
      attempt.setFacts(
          (isTolerated ? attempt.facts().with(TaskFacts.Mark.FAILURE_IGNORED) : attempt.facts())
              .with(TaskFacts.Mark.STOPPED)
              .withReason(reason));
      changed(attempt);
      open.markPlansChanged(attempt);
      workers.find(attempt.worker()).ifPresent(workers::needsActions);
    }
  }

  /** Records the end of an attempt that has already been removed from its worker. */
  public void ended(RunningAttempt attempt, Outcome outcome, long now) {
    LiveTask task = requireNonNull(attempt.planTask());
    TaskFacts facts = attempt.facts();
    Outcome.Kind kind = outcome.kind();
    if (kind == Outcome.Kind.SUCCEEDED) {
      facts = facts.withReason(null).withOutputs(outcome.outputs());
    } else if (facts.has(TaskFacts.Mark.STOPPED) && kind != Outcome.Kind.LOST) {
      kind = facts.has(TaskFacts.Mark.FAILURE_IGNORED) ? Outcome.Kind.KILLED : Outcome.Kind.FAILED;
    } else {
      facts =
          (kind == Outcome.Kind.LOST && attempt.isIdempotentPlanTask()
                  ? facts.with(TaskFacts.Mark.FAILURE_IGNORED)
                  : facts)
              .withReason(outcome.reason());
      kind = Outcome.Kind.FAILED;
    }
    attempt.setFacts(facts);
    AttemptRecord record =
        attempt.ended(new Outcome(kind, outcome.exitCode(), null, Map.of()), now);
    put(task.stage().plan(), record);
    transaction
        .get()
        .publish(
            new RunEvent.TaskEnded(
                attempt.id().run().id(),
                attempt.job().node().nestedId(),
                task.id().task(),
                attempt.id().number(),
                task.name(),
                record.status(),
                facts.reason(),
                task.stage().plan().record().plan().isWatched()));
  }

  void markOutputLost(LiveStage producer, String folder, RunningAttempt reader) {
    AttemptId.ofFolder(reader.id().task(), folder)
        .flatMap(
            id ->
                producer
                    .plan()
                    .task(id.task().task())
                    .filter(
                        task -> task.stage() == producer && id.number() < task.attempts().size())
                    .map(task -> task.attempts().get(id.number())))
        .filter(
            lost ->
                lost.status() == Status.SUCCEEDED && !lost.facts().has(TaskFacts.Mark.OUTPUT_LOST))
        .ifPresent(
            lost ->
                put(
                    producer.plan(),
                    lost.with(
                        lost.facts()
                            .with(TaskFacts.Mark.OUTPUT_LOST)
                            .with(TaskFacts.Mark.FAILURE_IGNORED)
                            .withReason(
                                "Its output on worker %s could not be read from worker %s. Workers must be able to reach each other's ports."
                                    .formatted(lost.worker(), reader.worker())))));
  }

  private void put(LivePlan plan, AttemptRecord record) {
    transaction.get().save(record);
    plan.put(record);
    open.markChanged(plan);
  }

  List<RunningAttempt> findRunning(Stream<AttemptRecord> records) {
    return records
        .flatMap(
            record ->
                workers
                    .find(record.worker())
                    .map(worker -> worker.attempts().get(record.id()))
                    .stream())
        .toList();
  }
}
