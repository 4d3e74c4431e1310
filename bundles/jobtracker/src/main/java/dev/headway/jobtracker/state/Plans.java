package dev.headway.jobtracker.state;

import static java.util.Objects.requireNonNull;

import dev.headway.core.Durations;
import dev.headway.core.run.RunEvent;
import dev.headway.core.run.Status;
import dev.headway.core.store.AttemptRecord;
import dev.headway.core.store.PlanRecord;
import dev.headway.core.store.RunStore;
import dev.headway.core.store.StoredPlan;
import dev.headway.core.store.TaskFacts;
import dev.headway.core.task.Briefing;
import dev.headway.core.task.PlanSummary;
import dev.headway.core.task.Signals;
import dev.headway.core.worker.AttemptDetails;
import dev.headway.core.worker.AttemptId;
import dev.headway.core.worker.LogPosition;
import dev.headway.core.worker.Outcome;
import dev.headway.core.worker.RunKey;
import dev.headway.core.worker.TaskId;
import dev.headway.core.worker.WorkerIdentity;
import dev.headway.jobtracker.task.LivePlan;
import dev.headway.jobtracker.task.LiveStage;
import dev.headway.jobtracker.task.LiveTask;
import dev.headway.jobtracker.task.Summaries;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The plans that attempts have made, and the attempts at their tasks. */
final class Plans {
  private static final long SWEEP_MILLIS = 1000;

  /** How long a task waits for a slot before one that waits for it gives up its own. */
  private static final long YIELD_MILLIS = 1000;

  private final RunStore store;
  private final Workers workers;
  private final Tickets tickets;
  private final PlanAdmission admission;
  private final Supplier<Transaction> transaction;
  private final AtomicLong stamps;

  /** The plans that have not ended. */
  private final Map<LivePlan, Attempt> owners = new LinkedHashMap<>();

  /** They are reviewed once, at the end of the batch. */
  private final Set<LivePlan> touched = new LinkedHashSet<>();

  private long nextSweep;

  Plans(
      RunStore store,
      Matching matching,
      WaitingJobs waiting,
      Supplier<Transaction> transaction,
      long epoch) {
    this.store = store;
    this.workers = matching.workers();
    this.tickets = new Tickets(waiting, matching);
    this.admission = new PlanAdmission(store, matching);
    this.transaction = transaction;
    // An epoch is a time in milliseconds, and no tracker has a million events in each of them.
    this.stamps = new AtomicLong(epoch * 1_000_000);
  }

  /** Takes up the plans of a job's attempt, and theirs in turn. */
  void restore(Attempt ofJob, long now) {
    Map<AttemptId, Attempt> running = new HashMap<>(Map.of(ofJob.id, ofJob));
    for (StoredPlan stored : store.plans(ofJob.id.run(), ofJob.id.task().job())) {
      Attempt owner = running.get(stored.plan().owner());
      if (owner != null) {
        LivePlan plan = adopt(owner, stored);
        for (AttemptRecord record : plan.runningAttempts().toList()) {
          Attempt attempt =
              Attempt.atPart(
                  owner, plan.task(record.id().task().task()).orElseThrow(), record, now);
          workers.add(workers.register(record.worker(), now), attempt);
          running.put(attempt.id, attempt);
        }
      }
    }
  }

  private LivePlan adopt(Attempt owner, StoredPlan stored) {
    LivePlan plan = new LivePlan(stored, stamps::incrementAndGet);
    owner.plans.put(stored.plan().number(), plan);
    workers.releaseSlot(owner);
    owner.run.notePlan();
    if (!plan.hasEnded()) {
      owners.put(plan, owner);
      touched.add(plan);
    }
    return plan;
  }

  void signalled(Attempt attempt, Signals signals, long now) {
    new TreeMap<>(signals.proposals())
        .forEach(
            (number, plan) -> {
              if (!attempt.plans.containsKey(number)) {
                PlanRecord record = admission.admit(attempt, number, plan, now);
                transaction.get().save(record);
                adopt(attempt, new StoredPlan(record, List.of()));
              }
            });
    signals.withdrawn().stream()
        .flatMap(number -> Stream.ofNullable(attempt.plans.get(number)))
        .filter(owners::containsKey)
        .forEach(
            plan -> {
              attempt.withdrawn.add(plan);
              touched.add(plan);
            });
    LiveTask task = attempt.part;
    if (task != null) {
      attempt.feel(signals.pulse(), now);
      attempt.facts = attempt.facts.withFiles(signals.outputBytes(), signals.outputUrl());
      if (signals.wantsCommit()
          && task.isOpenToCommit()
          && !attempt.isWantedDead()
          && task.stage().plan().objectionTo(task).isEmpty()) {
        attempt.facts = attempt.facts.with(TaskFacts.Mark.MAY_COMMIT);
        changed(attempt);
      }
      task.stage()
          .feeder()
          .ifPresent(
              feeder ->
                  signals.lostInputs().forEach(folder -> loseOutput(feeder, folder, attempt)));
    }
  }

  private void loseOutput(LiveStage feeder, String folder, Attempt reader) {
    AttemptId.ofFolder(reader.id.task(), folder)
        .flatMap(
            id ->
                feeder
                    .plan()
                    .task(id.task().task())
                    .filter(task -> task.stage() == feeder && id.number() < task.attempts().size())
                    .map(task -> task.attempts().get(id.number())))
        .filter(
            lost ->
                lost.status() == Status.SUCCEEDED && !lost.facts().has(TaskFacts.Mark.OUTPUT_LOST))
        .ifPresent(
            lost ->
                put(
                    feeder.plan(),
                    lost.with(
                        lost.facts()
                            .with(TaskFacts.Mark.OUTPUT_LOST)
                            .with(TaskFacts.Mark.EXCUSED)
                            .because(
                                "Its output on worker %s could not be read from worker %s. Workers must be able to reach each other's ports."
                                    .formatted(lost.worker(), reader.worker)))));
  }

  /** The scheduler has given a ticket a slot. */
  void start(TaskId id, WorkerIdentity worker, long now) {
    Tickets.Ticket ticket = tickets.redeem(id);
    LiveStage stage = ticket.stage();
    Attempt owner = requireNonNull(owners.get(stage.plan()));
    Attempt attempt =
        begin(
            owner,
            stage.choose(worker.id(), worker.host()).or(ticket::straggler).orElseThrow(),
            worker.id(),
            worker.boot(),
            now);
    Worker holder = workers.find(worker.id()).orElseThrow();
    attempt.isInstant = holder.isInstant(attempt.task.needs());
    workers.add(holder, attempt);
    // At once, so that its other tasks get slots in the same round.
    stage.plan().stages().forEach(each -> tickets.refresh(owner, each, now));
  }

  private Attempt begin(Attempt owner, LiveTask task, String worker, String boot, long now) {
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
    return Attempt.atPart(owner, task, record, now);
  }

  /** For an attempt at a task, which is still running. */
  void changed(Attempt attempt) {
    put(requireNonNull(attempt.part).stage().plan(), attempt.running());
  }

  private void put(LivePlan plan, AttemptRecord record) {
    transaction.get().save(record);
    plan.put(record);
    touched.add(plan);
  }

  /** For an attempt at a task, which its worker no longer has. */
  void ended(Attempt attempt, Outcome outcome, long now) {
    LiveTask task = requireNonNull(attempt.part);
    TaskFacts facts = attempt.facts;
    Outcome.Kind kind = outcome.kind();
    if (kind == Outcome.Kind.SUCCEEDED) {
      facts = facts.because(null).withOutputs(outcome.outputs());
    } else if (facts.has(TaskFacts.Mark.STOPPED) && kind != Outcome.Kind.LOST) {
      kind = facts.has(TaskFacts.Mark.EXCUSED) ? Outcome.Kind.KILLED : Outcome.Kind.FAILED;
    } else {
      facts =
          (kind == Outcome.Kind.LOST && attempt.isIdempotentPart()
                  ? facts.with(TaskFacts.Mark.EXCUSED)
                  : facts)
              .because(outcome.reason());
      kind = Outcome.Kind.FAILED;
    }
    attempt.facts = facts;
    AttemptRecord record =
        attempt.ended(new Outcome(kind, outcome.exitCode(), null, Map.of()), now);
    put(task.stage().plan(), record);
    transaction
        .get()
        .tell(
            new RunEvent.TaskEnded(
                attempt.id.run().id(),
                attempt.job.node().nestedId(),
                task.id().task(),
                attempt.id.number(),
                task.name(),
                record.status(),
                facts.reason(),
                task.stage().plan().record().plan().isWatched()));
  }

  /**
   * For any attempt that has ended. Its worker waits for its plans, so it has live ones only if it
   * was lost.
   */
  void abandon(Attempt owner, long now) {
    admission.forget(owner);
    for (LivePlan plan : owner.plans.values()) {
      if (owners.remove(plan) != null) {
        plan.abandon("The attempt that planned it was lost.", now);
        transaction.get().save(plan.record());
        plan.stages().forEach(stage -> tickets.refresh(owner, stage, now));
        for (Attempt attempt : running(plan)) {
          workers.remove(workers.find(attempt.worker).orElseThrow(), attempt);
          abandon(attempt, now);
          attempt.facts =
              attempt
                  .facts
                  .with(TaskFacts.Mark.STOPPED)
                  .with(TaskFacts.Mark.EXCUSED)
                  .because(plan.record().reason());
          ended(attempt, Outcome.killed(""), now);
        }
      }
    }
  }

  private List<Attempt> running(LivePlan plan) {
    return attemptsOf(plan.runningAttempts());
  }

  private List<Attempt> attemptsOf(Stream<AttemptRecord> records) {
    return records
        .flatMap(
            record ->
                workers
                    .find(record.worker())
                    .map(worker -> worker.attempts.get(record.id()))
                    .stream())
        .toList();
  }

  /** The attempt is wanted dead, and so are its plans. */
  void noteKill(Attempt owner) {
    touched.addAll(owner.plans.values());
  }

  /** Acts on all that has happened to the plans in this batch. */
  void review(long now) {
    if (now >= nextSweep) {
      nextSweep = now + SWEEP_MILLIS;
      touched.addAll(owners.keySet());
    }
    while (!touched.isEmpty()) {
      LivePlan plan = touched.iterator().next();
      touched.remove(plan);
      Optional.ofNullable(owners.get(plan)).ifPresent(owner -> review(plan, owner, now));
    }
  }

  private void review(LivePlan plan, Attempt owner, long now) {
    Status before = plan.record().status();
    if (owner.isWantedDead() || owner.withdrawn.contains(plan)) {
      plan.kill(
          owner.isWantedDead() ? owner.whyWantedDead() : "The attempt that planned it withdrew it.",
          now);
    }
    plan.advance(now);
    if (plan.record().status() != before) {
      transaction.get().save(plan.record());
    }
    running(plan).forEach(attempt -> judge(plan, attempt, now));
    // It takes no slot, so that a kill does not wait for one.
    plan.dueCleanUp()
        .ifPresent(
            task ->
                workers.add(
                    workers.find(owner.worker).orElseThrow(),
                    begin(owner, task, owner.worker, owner.workerBoot, now)));
    for (LiveStage stage : plan.stages()) {
      tickets.refresh(owner, stage, now);
      stage.reader().ifPresent(reader -> serve(stage, reader, now));
    }
    workers.find(owner.worker).ifPresent(workers::needsOrders);
    if (plan.hasEnded()) {
      owners.remove(plan);
    }
  }

  private void judge(LivePlan plan, Attempt attempt, long now) {
    LiveTask task = requireNonNull(attempt.part);
    long patience = task.stage().definition().patienceMillis();
    Optional<String> objection = plan.objectionTo(task);
    if (workers.find(attempt.worker).flatMap(worker -> worker.absence(now)).isPresent()) {
      // It may be doing well, with no way to say so.
      attempt.pulseTime = now;
    }
    if (objection.isPresent()) {
      stop(attempt, objection.get(), true);
    } else if (patience > 0 && now - attempt.pulseTime > patience && attempt.plans.isEmpty()) {
      stop(
          attempt,
          "It reported no progress for " + Durations.format(Duration.ofMillis(patience)) + ".",
          false);
    }
  }

  /** Readers hear of new files, and make way one at a time for a task that they are waiting for. */
  private void serve(LiveStage feeder, LiveStage reader, long now) {
    List<Attempt> readers = attemptsOf(reader.runningAttempts());
    readers.forEach(attempt -> workers.find(attempt.worker).ifPresent(workers::needsOrders));
    if (tickets
            .of(feeder)
            .filter(ticket -> ticket.straggler().isEmpty() && now - ticket.since() >= YIELD_MILLIS)
            .isPresent()
        && readers.stream().noneMatch(Attempt::isWantedDead)) {
      readers.stream()
          .filter(attempt -> !attempt.facts.has(TaskFacts.Mark.MAY_COMMIT))
          .max(Comparator.comparingLong(attempt -> attempt.startTime))
          .ifPresent(
              youngest ->
                  stop(
                      youngest,
                      "It gave its slot to a "
                          + feeder.definition().name()
                          + " task that it was waiting for.",
                      true));
    }
  }

  private void stop(Attempt attempt, String reason, boolean isExcused) {
    if (!attempt.isWantedDead()) {
      attempt.facts =
          (isExcused ? attempt.facts.with(TaskFacts.Mark.EXCUSED) : attempt.facts)
              .with(TaskFacts.Mark.STOPPED)
              .because(reason);
      changed(attempt);
      noteKill(attempt);
      workers.find(attempt.worker).ifPresent(workers::needsOrders);
    }
  }

  /** What an attempt has yet to hear, if anything. */
  Optional<Briefing> briefing(Attempt attempt, Signals signals) {
    boolean mayCommit = attempt.facts.has(TaskFacts.Mark.MAY_COMMIT);
    List<Briefing.Input> inputs =
        Optional.ofNullable(attempt.part).flatMap(task -> task.stage().feeder()).stream()
            .flatMap(feeder -> feeder.endedAfter(signals.heard()).stream())
            .map(task -> Summaries.input(task, attempt.worker))
            .toList();
    List<PlanSummary> plans =
        attempt.plans.values().stream()
            .filter(plan -> plan.stamp() > signals.heard())
            .map(plan -> Summaries.of(plan, plan.hasEnded()))
            .toList();
    return inputs.isEmpty() && plans.isEmpty() && !(mayCommit && signals.wantsCommit())
        ? Optional.empty()
        : Optional.of(new Briefing(stamps.get(), mayCommit, inputs, plans));
  }

  /** The names of a run's plans that have not ended. */
  Set<String> liveIn(RunKey run) {
    return owners.keySet().stream()
        .filter(plan -> plan.record().owner().run().equals(run))
        .map(LivePlan::key)
        .collect(Collectors.toSet());
  }
}
