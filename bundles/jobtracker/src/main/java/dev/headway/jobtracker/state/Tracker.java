package dev.headway.jobtracker.state;

import static java.util.Objects.requireNonNull;

import dev.headway.core.Settings;
import dev.headway.core.cluster.ClusterProtocol;
import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.run.Control;
import dev.headway.core.run.JobControl;
import dev.headway.core.run.Occasion;
import dev.headway.core.run.RunOptions;
import dev.headway.core.run.Status;
import dev.headway.core.run.WorkerView;
import dev.headway.core.scheduling.TaskQueue;
import dev.headway.core.scheduling.TaskScheduler;
import dev.headway.core.scheduling.WaitingTask;
import dev.headway.core.store.AttemptRecord;
import dev.headway.core.store.AuditLog;
import dev.headway.core.store.RunRecord;
import dev.headway.core.store.RunStore;
import dev.headway.core.store.StoredRun;
import dev.headway.core.time.Timeline;
import dev.headway.core.trigger.Firing;
import dev.headway.core.worker.Heartbeat;
import dev.headway.core.worker.HeartbeatReply;
import dev.headway.jobtracker.catalog.Amendments;
import dev.headway.jobtracker.graph.RunGraph;
import dev.headway.jobtracker.notice.Notices;
import dev.headway.jobtracker.properties.JobProperties;
import dev.headway.jobtracker.run.Effect;
import dev.headway.jobtracker.run.Job;
import dev.headway.jobtracker.run.Run;
import dev.headway.jobtracker.run.Terms;
import dev.headway.jobtracker.run.Transition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * All of the JobTracker's live state, and the events that change it. One thread owns it. It writes
 * nothing and answers nobody: {@link #settle} returns what to store and what to send afterwards.
 */
public final class Tracker {
  /** What a tracker works with. */
  public record Parts(
      RunStore store,
      Function<RunRecord.Submission, RunGraph> graphs,
      TaskScheduler scheduler,
      JobProperties properties,
      Amendments amendments,
      Settings settings) {}

  private final Parts parts;

  /** The clock takes no further step in a tracker's life. */
  private final Timeline start;

  private final LiveRuns runs = new LiveRuns();
  private final RunQueue queue;
  private final Pipelines pipelines = new Pipelines(runs);
  private final WaitingJobs waiting;
  private final Workers workers;
  private final Matching matching;
  private final Heartbeats heartbeats;
  private final Losses losses;
  private final Intake intake;
  private final Steering steering;
  private final Plans plans;
  private final Dispatcher dispatcher;
  private final Demands demands;
  private final int mostJobsOfRun;
  private final TimeLimits limits;
  private final Notices notices;
  private final Quarantine quarantine;

  private Transaction transaction;
  private ClusterRules rules;

  /** After a restore: no attempt is started or given up, and no time limit applies. */
  private boolean isHeld;

  private long now;

  /** Rebuilds the state from the store, under a new epoch. */
  public Tracker(Parts parts, Timeline start, Faults faults) {
    long startTime = start.now();
    this.parts = parts;
    this.start = start;
    this.now = startTime;
    long epoch = parts.store().nextEpoch(startTime);
    this.rules = parts.store().rules();
    this.isHeld = parts.store().hold().isPresent();
    this.transaction = new Transaction(parts.settings().clock().getZone());
    this.queue = new RunQueue(parts.settings(), runs, parts.store().isAdmitting());
    this.notices = new Notices(parts.settings(), parts.properties());
    this.quarantine = new Quarantine(this, parts, faults, runs, notices);
    this.intake = new Intake(this, parts, runs, queue, faults);
    this.mostJobsOfRun = Math.max(1, parts.settings().number(Terms.MOST_JOBS, Integer.MAX_VALUE));
    TaskQueue scheduler = parts.scheduler().newQueue(parts.settings(), this::rules);
    this.workers = new Workers(scheduler);
    Suspects suspects = new Suspects(parts.settings(), workers);
    this.demands = new Demands(parts.properties(), suspects);
    this.waiting = new WaitingJobs(scheduler, runs, demands);
    this.matching = new Matching(workers, runs, this::rules, new Vetting(parts.amendments()));
    this.plans = new Plans(parts.store(), matching, waiting, this::transaction, epoch);
    WorkerEvents events =
        new WorkerNews(this, runs, workers, waiting, plans, demands, suspects, parts.properties());
    KeptDirectories directories = new KeptDirectories(parts, workers, start);
    this.heartbeats =
        new Heartbeats(
            workers,
            new Orders(parts, runs, plans, directories, matching, quarantine.ids(), () -> isHeld),
            events,
            new FullDiskLogs(parts.store(), parts.settings().clock().getZone()),
            epoch);
    this.losses = new Losses(parts, workers, runs, events);
    this.steering =
        new Steering(this, parts, intake, runs, queue, workers, losses, directories, startTime);
    this.dispatcher = new Dispatcher(workers, matching, waiting, events);
    this.limits = new TimeLimits(this, parts, matching, waiting, notices);

    // In order of id, so a run that others are pipelined behind is there before them.
    for (long id : parts.store().unfinishedRuns()) {
      if (!quarantine.takes(id)) {
        RunFault.guard(id, () -> restore(parts.store().load(id, -1).orElseThrow()));
      }
    }
    // The server may have stopped between storing the order and carrying it out.
    decommission();
  }

  Transaction transaction() {
    return transaction;
  }

  long now() {
    return now;
  }

  private void restore(StoredRun stored) {
    Run run = Run.restore(stored, parts.graphs().apply(stored.run().submission()));
    FlowRetries.recallParents(run, parts);
    track(run);
    queue.update(run);
    limits.update(run);
    for (Job job : run.jobs()) {
      if (job.status() == Status.QUEUED) {
        enqueue(run, job);
      }
    }
    // Safe mode: the run's attempts stay as they are until their worker reports or expires. Nothing
    // else waits for that.
    Optional.ofNullable(run.worker()).ifPresent(worker -> workers.register(worker, now));
    for (AttemptRecord record : stored.attempts()) {
      if (!record.status().isFinal()) {
        WaitingTask task = demands.task(run, run.job(record.id().task()));
        Attempt attempt =
            new Attempt(
                record.id(),
                run,
                task,
                record.worker(),
                record.workerBoot(),
                record.startTime(),
                record.log());
        attempt.details = record.details();
        workers.add(workers.register(record.worker(), now), attempt);
        plans.restore(attempt, now);
      }
    }
  }

  void track(Run run) {
    run.capAt(mostJobsOfRun);
    run.allowFor(start.at(now));
    runs.add(run);
  }

  /** Sets the time of the events that follow. It never goes back, whatever the clock does. */
  public void advanceTo(long time) {
    losses.excuseStall(time - now);
    now = Math.max(now, time);
  }

  /** For a flow with no schedule, now. */
  public long submit(RunGraph graph, RunOptions options, String user, List<String> warnings) {
    return submit(
        graph, options, user, Occasion.manual(now, parts.settings().clock().getZone()), warnings);
  }

  /** Accepts a run, and returns its id. */
  public long submit(
      RunGraph graph, RunOptions options, String user, Occasion occasion, List<String> warnings) {
    return intake.submit(graph, options, user, occasion, warnings);
  }

  /** Returns why the run was refused, if it was. The tick is stored either way. */
  public Optional<String> fire(
      Firing firing, Supplier<RunGraph> graph, RunOptions options, List<String> warnings) {
    return intake.fire(firing, graph, options, warnings);
  }

  void beginRuns() {
    for (Optional<Run> next = queue.next(); next.isPresent(); next = queue.next()) {
      Run run = next.get();
      RunFault.guard(run, () -> apply(run, Transition.begin(run, now)));
    }
  }

  /** Stored with the control that it tells of. */
  public void audit(AuditLog.Entry entry) {
    transaction().save(entry);
  }

  public void control(ControlRequest request, Control control) {
    if (!quarantine.control(request, control)) {
      quarantine.refuseControl(request.runId());
      RunFault.guardRequest(request.runId(), () -> steering.control(request, control));
    }
  }

  public void control(ControlRequest request, String nestedId, JobControl control) {
    quarantine.refuseControl(request.runId());
    RunFault.guardRequest(request.runId(), () -> steering.control(request, nestedId, control));
  }

  public Set<Long> quarantined() {
    return quarantine.ids();
  }

  /** Whether it must be built anew once its batch is stored. */
  public boolean isOutdated() {
    return quarantine.hasReleased();
  }

  /** For a change that is already stored. */
  public void endHold() {
    if (isHeld) {
      isHeld = false;
      losses.afterRestore(rules.isCluster(), now);
      waiting.noteChange();
      workers.all().forEach(workers::needsOrders);
    }
  }

  void dequeue(Run run, Job job) {
    if (!pipelines.remove(job)) {
      waiting.remove(run, job);
    }
  }

  /** For a change that is already stored. */
  public void setAdmitting(boolean admitting) {
    queue.setAdmitting(admitting);
  }

  public ClusterRules rules() {
    return rules;
  }

  /** For a change that is already stored. */
  public void setRules(ClusterRules changed) {
    rules = changed;
    waiting.noteChange();
    workers.all().forEach(workers::needsOrders);
    decommission();
  }

  private void decommission() {
    rules
        .standings()
        .forEach(
            (id, standing) ->
                workers
                    .find(id)
                    .filter(any -> standing == ClusterRules.Standing.DECOMMISSIONED)
                    .ifPresent(worker -> losses.giveUp(worker, "has been decommissioned", now)));
  }

  /** Takes a worker's news. The poll is answered by this or a later {@link #settle}. */
  public void heartbeat(Heartbeat heartbeat, CompletableFuture<HeartbeatReply> poll) {
    heartbeats
        .receive(heartbeat, poll, now)
        .filter(any -> !isHeld)
        .ifPresent(worker -> losses.checkUnreported(worker, heartbeat, now));
  }

  public List<Long> unfinishedRuns(long projectId, String flow) {
    LiveRuns.Flow key = new LiveRuns.Flow(projectId, flow);
    return Stream.concat(runs.idsOf(key).stream(), runs.quarantinedOf(key).stream())
        .sorted()
        .toList();
  }

  public List<WorkerView> workers() {
    return new Overview(matching, waiting, now).workers();
  }

  public ClusterProtocol.Load load() {
    return new Overview(matching, waiting, now).load(quarantine.ids());
  }

  public Waits waits(long runId) {
    Optional<Run> run = runs.find(runId);
    Map<Integer, String> jobs = new HashMap<>(run.map(pipelines::reasons).orElse(Map.of()));
    run.map(new Overview(matching, waiting, now)::reasons).ifPresent(jobs::putAll);
    if (isHeld) {
      run.map(new Overview(matching, waiting, now)::reasonsInHold).ifPresent(jobs::putAll);
    }
    return new Waits(run.filter(Run::isHeld).map(queue::reason), jobs, quarantine.reason(runId));
  }

  /** Ends a batch: fires what is due, fills the free slots and decides the workers' answers. */
  public Commit settle() {
    waiting.releaseDueRetries(now);
    if (!isHeld) {
      losses.expireSilent(now);
      limits.enforce(now);
    }
    beginRuns();
    plans.review(now);
    if (!isHeld) {
      dispatcher.dispatch(now);
    }
    plans.review(now);
    heartbeats.answerDue(now);
    Commit commit = transaction.seal(now);
    transaction = new Transaction(parts.settings().clock().getZone());
    return commit;
  }

  /** When there is next something to settle, if no event comes first. */
  public long nextDeadline() {
    return Math.min(waiting.nextDueTime(), heartbeats.nextDeadline());
  }

  void apply(Run run, List<Effect> effects) {
    RunFault.guard(run, () -> carryOut(run, effects));
  }

  private void carryOut(Run run, List<Effect> effects) {
    if (run.top().status().isFinal()) {
      runs.remove(run);
      // Before the notices are written, since they name the run that a flow-level retry starts.
      intake.retryIfDue(run);
    }
    boolean follows = false;
    for (Effect effect : effects) {
      if (effect instanceof Effect.Changed change) {
        changed(run, change);
      } else if (effect instanceof Effect.Paused pause) {
        transaction.paused(run, pause);
        queue.update(run);
      } else if (effect instanceof Effect.Enqueue enqueue) {
        follows |= !enqueue(run, enqueue.job());
      } else if (effect instanceof Effect.Dequeue dequeue) {
        dequeue(run, dequeue.job());
      }
    }
    if (follows) {
      apply(run, Transition.follow(run, now));
    }
  }

  private void changed(Run run, Effect.Changed change) {
    transaction.changed(run, change);
    if (change.status() == Status.KILLING) {
      workers
          .find(workers.attemptsOf(run.key().id()).get(Attempt.idOf(run, change.job())))
          .ifPresent(
              worker -> {
                workers.needsOrders(worker);
                plans.noteKill(
                    requireNonNull(worker.attempts.get(Attempt.idOf(run, change.job()))));
              });
    }
    notices.add(run, change, now, transaction.sink(run));
    pipelines
        .wake(change.job())
        .forEach(parked -> RunFault.guard(parked.run(), () -> enqueue(parked.run(), parked.job())));
    if (change.job().node().isTop() && change.status() == Status.KILLED) {
      workers.killed(run);
    }
    if (change.job().node().isTop()) {
      queue.update(run);
      limits.update(run);
    }
    if (change.status().isFinal() && change.job().status().isFinal()) {
      limits.ended(run, change.job(), now);
    }
  }

  /** False if the job must first wait for another run. */
  boolean enqueue(Run run, Job job) {
    boolean isFree = !pipelines.park(run, job);
    if (isFree) {
      waiting.add(run, job, now);
      workers.awaited(run.worker());
    }
    return isFree;
  }
}
