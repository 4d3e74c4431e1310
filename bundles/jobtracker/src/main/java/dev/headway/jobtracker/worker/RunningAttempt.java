package dev.headway.jobtracker.worker;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headway.core.run.Status;
import dev.headway.core.scheduling.Needs;
import dev.headway.core.scheduling.WaitingTask;
import dev.headway.core.task.Plan;
import dev.headway.core.task.Stage;
import dev.headway.core.worker.TaskId;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.store.TaskFacts;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.AttemptDetails;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.LogPosition;
import dev.headway.internal.worker.Outcome;
import dev.headway.internal.worker.TaskAssignment;
import dev.headway.jobtracker.run.JobState;
import dev.headway.jobtracker.run.Run;
import dev.headway.jobtracker.run.YarnLeftovers;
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
public final class RunningAttempt {
  final AttemptId id;
  final Run run;
  final JobState job;
  final WaitingTask task;
  final String worker;
  final String workerBoot;
  final long startTime;
  LogPosition log;
  AttemptDetails details = AttemptDetails.NONE;

  /** Whether the properties that it runs with are stored. */
  boolean hasProperties;

  /** The time since which the worker's heartbeats have omitted this attempt. */
  long missingSince = Long.MAX_VALUE;

  /** False once the attempt has made a plan, because the plan's tasks may need the slot. */
  boolean holdsSlot = true;

  /**
   * Whether the job type is instant. Such an attempt counts against its queue and its pool, but
   * uses none of its worker's slots or memory.
   */
  boolean isInstant;

  /** The plans that this attempt has made, by plan number. */
  final Map<Integer, LivePlan> plans = new TreeMap<>();

  final Set<LivePlan> withdrawn = new HashSet<>();

  // The plan task that this is an attempt at, or null for a job's own attempt. The next four fields
  // apply only to attempts at plan tasks.
  @Nullable LiveTask planTask;
  @Nullable RunningAttempt owner;
  TaskFacts facts = TaskFacts.NONE;
  long pulseTime;
  private long pulse;
  private boolean hasUnsavedDetails;

  public RunningAttempt(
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

  public static RunningAttempt forPlanTask(
      RunningAttempt owner, LiveTask planTask, AttemptRecord record, long now) {
    Plan plan = planTask.stage().plan().record().plan();
    RunningAttempt attempt =
        new RunningAttempt(
            record.id(),
            owner.run,
            owner.waitingTaskOf(
                plan, planTask.id(), owner.needsOfStage(plan, planTask.stage().definition())),
            record.worker(),
            record.workerBoot(),
            record.startTime(),
            record.log());
    attempt.planTask = planTask;
    attempt.owner = owner;
    attempt.details = record.details();
    attempt.facts = record.facts();
    attempt.pulseTime = now;
    attempt.holdsSlot = planTask.stage().plan().stages().contains(planTask.stage());
    return attempt;
  }

  public void recordPulse(long latest, long now) {
    if (latest != pulse) {
      pulse = latest;
      pulseTime = now;
    }
  }

  public boolean isIdempotentPlanTask() {
    return planTask != null && planTask.stage().definition().is(Stage.Trait.IDEMPOTENT);
  }

  public boolean shouldBeKilled() {
    return planTask == null ? job.status() == Status.KILLING : facts.has(TaskFacts.Mark.STOPPED);
  }

  public String killReason() {
    return requireNonNull(planTask == null ? job.reason() : facts.reason());
  }

  /**
   * Returns the properties that this attempt's task, and the tasks that planned it, add to the
   * job's properties.
   */
  public Map<String, String> ownProperties() {
    Map<String, String> properties = owner == null ? new HashMap<>() : owner.ownProperties();
    if (planTask != null) {
      properties.putAll(planTask.definition().properties());
    } else {
      YarnLeftovers inherited = job.inherited();
      putList(properties, AttemptDetails.LEFTOVER_ATTEMPTS, inherited.attempts());
      putList(
          properties,
          AttemptDetails.LEFTOVER_APPLICATIONS,
          inherited.and(job.leftovers()).applications());
    }
    return properties;
  }

  private static void putList(Map<String, String> properties, String key, List<?> values) {
    if (!values.isEmpty()) {
      properties.put(key, values.stream().map(Object::toString).collect(Collectors.joining(",")));
    }
  }

  public Action.RunFiles runFiles() {
    boolean isWithDirectory = worker.equals(run.worker());
    boolean takesOver =
        isWithDirectory
            && run.policy().retry().skipsSucceeded()
            && run.placement().directorySince() < 0;
    return new Action.RunFiles(
        isWithDirectory && run.placement().holdsResults(),
        run.submission().hasMoved() ? run.graph().firstVersion().archiveHash() : null,
        takesOver ? run.submission().lineage().parent() : -1);
  }

  public @Nullable TaskAssignment assignment() {
    if (planTask == null) {
      return null;
    }
    LivePlan plan = planTask.stage().plan();
    return new TaskAssignment(
        plan.key(),
        planTask.stage().definition().name(),
        planTask.index(),
        plan.record().plan().parcel(),
        plan.record().secret(),
        run.submission().projectId() + "/" + run.submission().user());
  }

  /** Returns the id of the job's current attempt. A job's own attempts have the task number 0. */
  public static AttemptId idOf(Run run, JobState job) {
    return new AttemptId(new TaskId(run.key(), job.node().index(), 0), job.attempt());
  }

  public AttemptRecord running() {
    return new AttemptRecord(
        id,
        planTask == null ? run.submission().version() : 0,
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

  public AttemptRecord ended(Outcome outcome, long now) {
    return new AttemptRecord(
        id,
        planTask == null ? run.submission().version() : 0,
        worker,
        workerBoot,
        outcome.status(),
        startTime,
        now,
        outcome.exitCode(),
        log,
        details,
        facts);
  }

  public JobState job() {
    return job;
  }

  public LogPosition log() {
    return log;
  }

  public void setLog(LogPosition log) {
    this.log = log;
  }

  public boolean hasProperties() {
    return hasProperties;
  }

  public void setHasProperties(boolean hasProperties) {
    this.hasProperties = hasProperties;
  }

  public AttemptDetails details() {
    return details;
  }

  public void setDetails(AttemptDetails details) {
    hasUnsavedDetails |= !details.equals(this.details);
    this.details = details;
  }

  public AttemptId id() {
    return id;
  }

  public long missingSince() {
    return missingSince;
  }

  public void setMissingSince(long missingSince) {
    this.missingSince = missingSince;
  }

  public String workerBoot() {
    return workerBoot;
  }

  public Run run() {
    return run;
  }

  public @Nullable LiveTask planTask() {
    return planTask;
  }

  public WaitingTask task() {
    return task;
  }

  public String worker() {
    return worker;
  }

  public Map<Integer, LivePlan> plans() {
    return plans;
  }

  public Set<LivePlan> withdrawn() {
    return withdrawn;
  }

  public TaskFacts facts() {
    return facts;
  }

  public void setFacts(TaskFacts facts) {
    this.facts = facts;
  }

  public long pulseTime() {
    return pulseTime;
  }

  public void setPulseTime(long pulseTime) {
    this.pulseTime = pulseTime;
  }

  public long startTime() {
    return startTime;
  }

  public boolean holdsSlot() {
    return holdsSlot;
  }

  public void setInstant(boolean isInstant) {
    this.isInstant = isInstant;
  }

  public boolean hasUnsavedDetails() {
    return hasUnsavedDetails;
  }

  public void markDetailsSaved() {
    hasUnsavedDetails = false;
  }

  /**
   * Returns the requirements of a stage's tasks. A task counts against its job's pool, but not
   * against its run's limit on concurrent jobs.
   */
  public Needs needsOfStage(Plan plan, Stage stage) {
    Needs job = this.task.needs();
    String worker =
        switch (plan.reach()) {
          case HERE -> this.worker;
          case RUN -> this.run.worker();
          case ANYWHERE -> null;
        };
    long memory = stage.memory() > 0 ? stage.memory() : job.memory();
    return new Needs(
        worker,
        job.executor(),
        job.jobType(),
        Set.of(),
        job.labels(),
        memory,
        memory,
        job.pool(),
        -1,
        job.isBackfill(),
        Set.of(),
        Set.of(),
        job.origin());
  }

  public WaitingTask waitingTaskOf(Plan plan, TaskId id, Needs needs) {
    return new WaitingTask(
        id,
        requireNonNullElse(plan.queue(), this.task.queue()),
        this.task.projectId(),
        this.task.priority(),
        needs);
  }
}
