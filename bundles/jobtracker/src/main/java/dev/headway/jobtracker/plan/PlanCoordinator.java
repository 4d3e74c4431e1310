package dev.headway.jobtracker.plan;

import dev.headway.core.task.Briefing;
import dev.headway.core.task.PlanSummary;
import dev.headway.core.worker.RunKey;
import dev.headway.core.worker.TaskId;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.store.PlanRecord;
import dev.headway.internal.store.RunStore;
import dev.headway.internal.store.StoredPlan;
import dev.headway.internal.store.TaskFacts;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.Outcome;
import dev.headway.internal.worker.TaskSignals;
import dev.headway.internal.worker.WorkerIdentity;
import dev.headway.jobtracker.commit.PendingChanges;
import dev.headway.jobtracker.dispatch.WaitingJobs;
import dev.headway.jobtracker.dispatch.WorkerMatcher;
import dev.headway.jobtracker.fault.RunFault;
import dev.headway.jobtracker.task.LivePlan;
import dev.headway.jobtracker.task.LiveStage;
import dev.headway.jobtracker.task.LiveTask;
import dev.headway.jobtracker.task.PlanSummaries;
import dev.headway.jobtracker.worker.RunningAttempt;
import dev.headway.jobtracker.worker.WorkerRegistry;
import dev.headway.jobtracker.worker.WorkerState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Accepts the plans that attempts propose, starts their tasks, and passes updates between a
 * planning attempt and its tasks.
 */
public final class PlanCoordinator {
  private final RunStore store;
  private final WorkerRegistry workers;
  private final StageSlotRequests slotRequests;
  private final PlanAdmission admission;
  private final Supplier<PendingChanges> transaction;
  private final AtomicLong stamps;
  private final OpenPlans open = new OpenPlans();
  private final TaskAttempts attempts;
  private final PlanReview review;

  public PlanCoordinator(
      RunStore store,
      WorkerMatcher matcher,
      WaitingJobs waiting,
      Supplier<PendingChanges> transaction,
      long epoch) {
    this.store = store;
    this.workers = matcher.workers();
    this.slotRequests = new StageSlotRequests(waiting, matcher);
    this.admission = new PlanAdmission(store, matcher);
    this.transaction = transaction;
    this.attempts = new TaskAttempts(open, workers, transaction);
    this.review = new PlanReview(open, attempts, slotRequests, workers, transaction);
    // Stamps must keep rising across rebuilds. An epoch is a time in milliseconds, and the
    // JobTracker never handles a million events per millisecond.
    this.stamps = new AtomicLong(epoch * 1_000_000);
  }

  public TaskAttempts attempts() {
    return attempts;
  }

  /**
   * Restores the plans of a job's attempt from the store, including the plans made by their tasks.
   */
  public void restore(RunningAttempt ofJob, long now) {
    Map<AttemptId, RunningAttempt> running = new HashMap<>(Map.of(ofJob.id(), ofJob));
    for (StoredPlan stored : store.plans(ofJob.id().run(), ofJob.id().task().job())) {
      RunningAttempt owner = running.get(stored.plan().owner());
      if (owner != null) {
        LivePlan plan = adopt(owner, stored);
        for (AttemptRecord record : plan.runningAttempts().toList()) {
          RunningAttempt attempt =
              RunningAttempt.forPlanTask(
                  owner, plan.task(record.id().task().task()).orElseThrow(), record, now);
          workers.add(workers.register(record.worker(), now), attempt);
          running.put(attempt.id(), attempt);
        }
      }
    }
  }

  private LivePlan adopt(RunningAttempt owner, StoredPlan stored) {
    LivePlan plan = new LivePlan(stored, stamps::incrementAndGet);
    owner.plans().put(stored.plan().number(), plan);
    workers.releaseSlot(owner);
    owner.run().markHasPlans();
    if (!plan.hasEnded()) {
      open.add(plan, owner);
    }
    return plan;
  }

  public void signalled(RunningAttempt attempt, TaskSignals signals, long now) {
    new TreeMap<>(signals.proposals())
        .forEach(
            (number, plan) -> {
              if (!attempt.plans().containsKey(number)) {
                PlanRecord record = admission.admit(attempt, number, plan, now);
                transaction.get().save(record);
                adopt(attempt, new StoredPlan(record, List.of()));
              }
            });
    signals.withdrawn().stream()
        .flatMap(number -> Stream.ofNullable(attempt.plans().get(number)))
        .filter(plan -> open.ownerOf(plan).isPresent())
        .forEach(
            plan -> {
              attempt.withdrawn().add(plan);
              open.markChanged(plan);
            });
    LiveTask task = attempt.planTask();
    if (task != null) {
      attempt.recordPulse(signals.progressStamp(), now);
      attempt.setFacts(attempt.facts().withFiles(signals.outputBytes(), signals.outputUrl()));
      if (signals.wantsCommit()
          && task.canGrantCommit()
          && !attempt.shouldBeKilled()
          && task.stage().plan().stopReason(task).isEmpty()) {
        attempt.setFacts(attempt.facts().with(TaskFacts.Mark.MAY_COMMIT));
        attempts.changed(attempt);
      }
      task.stage()
          .producer()
          .ifPresent(
              producer ->
                  signals
                      .lostInputs()
                      .forEach(folder -> attempts.markOutputLost(producer, folder, attempt)));
    }
  }

  /** Starts a task of the stage whose slot request the scheduler has just granted. */
  public void start(TaskId id, WorkerIdentity worker, long now) {
    StageSlotRequests.SlotRequest request = slotRequests.remove(id);
    LiveStage stage = request.stage();
    RunningAttempt owner = open.ownerOf(stage.plan()).orElseThrow();
    RunningAttempt attempt =
        attempts.begin(
            owner,
            stage.choose(worker.id(), worker.host()).or(request::straggler).orElseThrow(),
            worker.id(),
            worker.boot(),
            now);
    WorkerState holder = workers.find(worker.id()).orElseThrow();
    attempt.setInstant(holder.isInstant(attempt.task().needs()));
    workers.add(holder, attempt);
    // Renew the requests now, so that the plan's other tasks get slots in the same dispatch round.
    stage.plan().stages().forEach(each -> slotRequests.refresh(owner, each, now));
  }

  /**
   * Abandons the open plans of an attempt that has ended. A worker keeps an attempt open until its
   * plans end, so there are open plans only if the attempt was lost.
   */
  public void abandon(RunningAttempt owner, long now) {
    admission.forget(owner);
    for (LivePlan plan : owner.plans().values()) {
      if (open.remove(plan)) {
        plan.abandon("The attempt that planned it was lost.", now);
        transaction.get().save(plan.record());
        plan.stages().forEach(stage -> slotRequests.refresh(owner, stage, now));
        for (RunningAttempt attempt : attempts.findRunning(plan.runningAttempts())) {
          workers.remove(workers.find(attempt.worker()).orElseThrow(), attempt);
          abandon(attempt, now);
          attempt.setFacts(
              attempt
                  .facts()
                  .with(TaskFacts.Mark.STOPPED)
                  .with(TaskFacts.Mark.FAILURE_IGNORED)
                  .withReason(plan.record().reason()));
          attempts.ended(attempt, Outcome.killed(""), now);
        }
      }
    }
  }

  /** Schedules a review of the plans of an attempt that is being killed, which kills them too. */
  public void ownerKilled(RunningAttempt owner) {
    open.markPlansChanged(owner);
  }

  /** Schedules a review of the plans of a run that was paused or resumed. */
  public void pauseChanged(RunKey run) {
    open.markPlansChanged(run);
  }

  /** Reviews every plan that has changed in this batch. */
  public void review(long now) {
    open.reviewDue(
        now, (plan, owner) -> RunFault.guard(owner.run(), () -> review.review(plan, owner, now)));
  }

  /** Returns the updates that the attempt has not yet acknowledged, or empty if there are none. */
  public Optional<Briefing> briefing(RunningAttempt attempt, TaskSignals signals) {
    boolean mayCommit = attempt.facts().has(TaskFacts.Mark.MAY_COMMIT);
    List<Briefing.Input> inputs =
        Optional.ofNullable(attempt.planTask()).flatMap(task -> task.stage().producer()).stream()
            .flatMap(producer -> producer.endedAfter(signals.lastBriefingStamp()).stream())
            .map(task -> PlanSummaries.input(task, attempt.worker()))
            .toList();
    List<PlanSummary> plans =
        attempt.plans().values().stream()
            .filter(plan -> plan.stamp() > signals.lastBriefingStamp())
            .map(plan -> PlanSummaries.of(plan, plan.hasEnded()))
            .toList();
    return inputs.isEmpty() && plans.isEmpty() && !(mayCommit && signals.wantsCommit())
        ? Optional.empty()
        : Optional.of(new Briefing(stamps.get(), mayCommit, inputs, plans));
  }

  /** Returns the keys of the run's plans that have not ended. */
  public Set<String> openPlanKeys(RunKey run) {
    return open.keysIn(run);
  }
}
