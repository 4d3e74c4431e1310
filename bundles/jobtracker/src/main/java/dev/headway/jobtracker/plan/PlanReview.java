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
    StageSlotRequests slotRequests,
    WorkerRegistry workers,
    Supplier<PendingChanges> transaction) {
  /**
   * How long a producer task waits for a slot before a consumer task that is waiting for its output
   * is preempted.
   */
  private static final long PREEMPTION_DELAY_MILLIS = 1000;

  void review(LivePlan plan, RunningAttempt owner, long now) {
    Status before = plan.record().status();
    if (owner.shouldBeKilled() || owner.withdrawn().contains(plan)) {
      plan.kill(
          owner.shouldBeKilled() ? owner.killReason() : "The attempt that planned it withdrew it.",
          now);
    }
    plan.advance(now);
    if (plan.record().status() != before) {
      transaction.get().save(plan.record());
    }
    attempts
        .findRunning(plan.runningAttempts())
        .forEach(attempt -> stopIfUnneededOrStalled(plan, attempt, now));
    // The clean-up task takes no slot, so that a kill never has to wait for one.
    plan.dueCleanUp()
        .ifPresent(
            task ->
                workers.add(
                    workers.find(owner.worker()).orElseThrow(),
                    attempts.begin(owner, task, owner.worker(), owner.workerBoot(), now)));
    for (LiveStage stage : plan.stages()) {
      slotRequests.refresh(owner, stage, now);
      stage.consumer().ifPresent(consumer -> updateConsumers(stage, consumer, now));
    }
    workers.find(owner.worker()).ifPresent(workers::needsActions);
    if (plan.hasEnded()) {
      open.remove(plan);
    }
  }

  private void stopIfUnneededOrStalled(LivePlan plan, RunningAttempt attempt, long now) {
    LiveTask task = requireNonNull(attempt.planTask());
    long timeout = task.stage().definition().patienceMillis();
    Optional<String> stopReason = plan.stopReason(task);
    if (workers.find(attempt.worker()).flatMap(worker -> worker.silenceReason(now)).isPresent()) {
      // The worker is silent, so the attempt may be making progress that it cannot report.
      attempt.setPulseTime(now);
    }
    if (stopReason.isPresent()) {
      attempts.stop(attempt, stopReason.get(), true);
    } else if (timeout > 0 && now - attempt.pulseTime() > timeout && attempt.plans().isEmpty()) {
      attempts.stop(
          attempt,
          "It reported no progress for " + Durations.format(Duration.ofMillis(timeout)) + ".",
          false);
    }
  }

  /**
   * Sends the consumer tasks updates on new input files. If a producer task is starved of slots,
   * preempts one consumer at a time.
   */
  private void updateConsumers(LiveStage producer, LiveStage consumer, long now) {
    List<RunningAttempt> consumers = attempts.findRunning(consumer.runningAttempts());
    consumers.forEach(attempt -> workers.find(attempt.worker()).ifPresent(workers::needsActions));
    if (slotRequests
            .of(producer)
            .filter(
                request ->
                    request.straggler().isEmpty()
                        && now - request.since() >= PREEMPTION_DELAY_MILLIS)
            .isPresent()
        && consumers.stream().noneMatch(RunningAttempt::shouldBeKilled)) {
      consumers.stream()
          .filter(attempt -> !attempt.facts().has(TaskFacts.Mark.MAY_COMMIT))
          .max(Comparator.comparingLong(attempt -> attempt.startTime()))
          .ifPresent(
              youngest ->
                  attempts.stop(
                      youngest,
                      "It gave its slot to a "
                          + producer.definition().name()
                          + " task that it was waiting for.",
                      true));
    }
  }
}
