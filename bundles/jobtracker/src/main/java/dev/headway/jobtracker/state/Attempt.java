package dev.headway.jobtracker.state;

import static java.util.Objects.requireNonNull;

import dev.headway.core.run.Status;
import dev.headway.core.scheduling.WaitingTask;
import dev.headway.core.store.AttemptRecord;
import dev.headway.core.store.TaskFacts;
import dev.headway.core.task.Assignment;
import dev.headway.core.task.Plan;
import dev.headway.core.task.Stage;
import dev.headway.core.worker.Action;
import dev.headway.core.worker.AttemptDetails;
import dev.headway.core.worker.AttemptId;
import dev.headway.core.worker.LogPosition;
import dev.headway.core.worker.Outcome;
import dev.headway.core.worker.TaskId;
import dev.headway.jobtracker.run.Job;
import dev.headway.jobtracker.run.Leftovers;
import dev.headway.jobtracker.run.Run;
import dev.headway.jobtracker.task.LivePlan;
import dev.headway.jobtracker.task.LiveTask;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An attempt that a worker has been given and that has not ended. */
final class Attempt {
  final AttemptId id;
  final Run run;
  final Job job;
  final WaitingTask task;
  final String worker;
  final String workerBoot;
  final long startTime;
  LogPosition log;
  AttemptDetails details = AttemptDetails.NONE;

  /** Whether the properties that it runs with are stored. */
  boolean hasProperties;

  /** Since when its worker's heartbeats have not named it. */
  long missingSince = Long.MAX_VALUE;

  /** False once it has made a plan, whose tasks may need the slot. */
  boolean holdsSlot = true;

  /** It counts against its queue and its pool, but takes nothing of its worker's. */
  boolean isInstant;

  /** Those that it has made, by their numbers. */
  final Map<Integer, LivePlan> plans = new TreeMap<>();

  final Set<LivePlan> withdrawn = new HashSet<>();

  // The rest is for an attempt at a task of a plan.
  @Nullable LiveTask part;
  @Nullable Attempt owner;
  TaskFacts facts = TaskFacts.NONE;
  long pulseTime;
  private long pulse;

  Attempt(
      AttemptId id,
      Run run,
      WaitingTask task,
      String worker,
      String workerBoot,
      long startTime,
      LogPosition log) {
    this.id = id;
    this.run = run;
    this.task = task;
    this.job = run.job(id.task());
    this.worker = worker;
    this.workerBoot = workerBoot;
    this.startTime = startTime;
    this.log = log;
  }

  static Attempt atPart(Attempt owner, LiveTask part, AttemptRecord record, long now) {
    Plan plan = part.stage().plan().record().plan();
    Attempt attempt =
        new Attempt(
            record.id(),
            owner.run,
            Demands.ofPart(
                owner, plan, part.id(), Demands.ofStage(owner, plan, part.stage().definition())),
            record.worker(),
            record.workerBoot(),
            record.startTime(),
            record.log());
    attempt.part = part;
    attempt.owner = owner;
    attempt.details = record.details();
    attempt.facts = record.facts();
    attempt.pulseTime = now;
    attempt.holdsSlot = part.stage().plan().stages().contains(part.stage());
    return attempt;
  }

  void feel(long latest, long now) {
    if (latest != pulse) {
      pulse = latest;
      pulseTime = now;
    }
  }

  boolean isIdempotentPart() {
    return part != null && part.stage().definition().is(Stage.Trait.IDEMPOTENT);
  }

  boolean isWantedDead() {
    return part == null ? job.status() == Status.KILLING : facts.has(TaskFacts.Mark.STOPPED);
  }

  String whyWantedDead() {
    return requireNonNull(part == null ? job.reason() : facts.reason());
  }

  /** What its task, and those that planned it, add to the job's properties. */
  Map<String, String> ownProperties() {
    Map<String, String> properties = owner == null ? new HashMap<>() : owner.ownProperties();
    if (part != null) {
      properties.putAll(part.definition().properties());
    } else {
      Leftovers inherited = job.inherited();
      putList(properties, AttemptDetails.LEFT_ATTEMPTS, inherited.attempts());
      putList(
          properties,
          AttemptDetails.LEFT_APPLICATIONS,
          inherited.and(job.leftovers()).applications());
    }
    return properties;
  }

  private static void putList(Map<String, String> properties, String key, List<?> values) {
    if (!values.isEmpty()) {
      properties.put(key, values.stream().map(Object::toString).collect(Collectors.joining(",")));
    }
  }

  Action.RunFiles runFiles() {
    boolean isWithDirectory = worker.equals(run.worker());
    boolean takesOver =
        isWithDirectory && run.terms().retry().skipsSucceeded() && run.placement().since() < 0;
    return new Action.RunFiles(
        isWithDirectory && run.placement().holdsResults(),
        run.submission().hasMoved() ? run.graph().firstVersion().archiveHash() : null,
        takesOver ? run.submission().lineage().parent() : -1);
  }

  @Nullable Assignment assignment() {
    if (part == null) {
      return null;
    }
    LivePlan plan = part.stage().plan();
    return new Assignment(
        plan.key(),
        part.stage().definition().name(),
        part.index(),
        plan.record().plan().parcel(),
        plan.record().secret(),
        run.submission().projectId() + "/" + run.submission().user());
  }

  /** The job's present attempt, which is at its task 0. */
  static AttemptId idOf(Run run, Job job) {
    return new AttemptId(new TaskId(run.key(), job.node().index(), 0), job.attempt());
  }

  AttemptRecord running() {
    return new AttemptRecord(
        id,
        part == null ? run.submission().version() : 0,
        worker,
        workerBoot,
        Status.RUNNING,
        startTime,
        -1,
        null,
        log,
        details,
        facts);
  }

  AttemptRecord ended(Outcome outcome, long now) {
    Status status =
        switch (outcome.kind()) {
          case SUCCEEDED -> Status.SUCCEEDED;
          case FAILED, LOST -> Status.FAILED;
          case KILLED -> Status.KILLED;
        };
    return new AttemptRecord(
        id,
        part == null ? run.submission().version() : 0,
        worker,
        workerBoot,
        status,
        startTime,
        now,
        outcome.exitCode(),
        log,
        details,
        facts);
  }
}
