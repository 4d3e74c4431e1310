package dev.headway.jobtracker.plan;

import static java.util.Objects.requireNonNull;

import dev.headway.core.Durations;
import dev.headway.core.run.Status;
import dev.headway.internal.store.TaskFacts;
import dev.headway.jobtracker.commit.PendingChanges;
import dev.headway.jobtracker.task.LivePlan;
import dev.headway.jobtracker.task.LiveStage;
import dev.headway.jobtracker.task.LiveTask;
import dev.headway.jobtracker.worker.RunningAttempt;
import dev.headway.jobtracker.worker.WorkerRegistry;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Advances a plan: stops the attempts that it no longer needs, and requests slots for its queued
 * tasks.
 */
record PlanReview(
    OpenPlans open,
    TaskAttempts attempts,
    StageSlotRequests tickets,
    WorkerRegistry workers,
    Supplier<PendingChanges> transaction) {
  /**
   * How long a producer task waits for a slot before a consumer task that is waiting for its output
   * is preempted.
   */
  private static final long YIELD_MILLIS = 1000;

  void of(LivePlan plan, RunningAttempt owner, long now) {
    Status before = plan.record().status();
    if (owner.isWantedDead() || owner.withdrawn().contains(plan)) {
      plan.kill(
          owner.isWantedDead() ? owner.whyWantedDead() : "The attempt that planned it withdrew it.",
          now);
    }
    plan.advance(now);
    if (plan.record().status() != before) {
      transaction.get().save(plan.record());
    }
    attempts.among(plan.runningAttempts()).forEach(attempt -> judge(plan, attempt, now));
    // The clean-up task takes no slot, so that a kill never has to wait for one.
    plan.dueCleanUp()
        .ifPresent(
            task ->
                workers.add(
                    workers.find(owner.worker()).orElseThrow(),
                    attempts.begin(owner, task, owner.worker(), owner.workerBoot(), now)));
    for (LiveStage stage : plan.stages()) {
      tickets.refresh(owner, stage, now);
      stage.reader().ifPresent(reader -> serve(stage, reader, now));
    }
    workers.find(owner.worker()).ifPresent(workers::needsOrders);
    if (plan.hasEnded()) {
      open.remove(plan);
    }
  }

  private void judge(LivePlan plan, RunningAttempt attempt, long now) {
    LiveTask task = requireNonNull(attempt.part());
    long patience = task.stage().definition().patienceMillis();
    Optional<String> objection = plan.objectionTo(task);
    if (workers.find(attempt.worker()).flatMap(worker -> worker.absence(now)).isPresent()) {
      // The worker is silent, so the attempt may be making progress that it cannot report.
      attempt.setPulseTime(now);
    }
    if (objection.isPresent()) {
      attempts.stop(attempt, objection.get(), true);
    } else if (patience > 0 && now - attempt.pulseTime() > patience && attempt.plans().isEmpty()) {
      attempts.stop(
          attempt,
          "It reported no progress for " + Durations.format(Duration.ofMillis(patience)) + ".",
          false);
    }
  }

  /**
   * Sends the consumer tasks updates on new input files. If a producer task is starved of slots,
   * preempts one consumer at a time.
   */
  private void serve(LiveStage feeder, LiveStage reader, long now) {
    List<RunningAttempt> readers = attempts.among(reader.runningAttempts());
    readers.forEach(attempt -> workers.find(attempt.worker()).ifPresent(workers::needsOrders));
    if (tickets
            .of(feeder)
            .filter(ticket -> ticket.straggler().isEmpty() && now - ticket.since() >= YIELD_MILLIS)
            .isPresent()
        && readers.stream().noneMatch(RunningAttempt::isWantedDead)) {
      readers.stream()
          .filter(attempt -> !attempt.facts().has(TaskFacts.Mark.MAY_COMMIT))
          .max(Comparator.comparingLong(attempt -> attempt.startTime()))
          .ifPresent(
              youngest ->
                  attempts.stop(
                      youngest,
                      "It gave its slot to a "
                          + feeder.definition().name()
                          + " task that it was waiting for.",
                      true));
    }
  }
}
