package dev.headway.tasktracker;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headway.core.RefusedException;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.thread.ResilientLoop;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.AttemptReport;
import dev.headway.internal.worker.Heartbeat;
import dev.headway.internal.worker.HeartbeatReply;
import dev.headway.internal.worker.InterTrackerProtocol;
import dev.headway.internal.worker.LocalWorker;
import dev.headway.tasktracker.attempt.WorkerContext;
import dev.headway.tasktracker.identity.WorkerIdentityManager;
import dev.headway.tasktracker.types.JobTypeRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The worker's side of the heartbeat protocol: it sends heartbeats, and executes the actions in the
 * replies. A single thread runs this loop, and only that thread accesses the worker's list of
 * attempts.
 */
final class HeartbeatLoop implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(HeartbeatLoop.class);

  /**
   * How often running jobs are checked for new output. The end of a job wakes the loop directly,
   * without polling.
   */
  private static final long TICK_NANOS = Duration.ofMillis(100).toNanos();

  private static final long SWEEP_NANOS = Duration.ofSeconds(5).toNanos();

  /**
   * Listing the runs looks at each directory, so a worker with thousands of them does it less
   * often.
   */
  private static final long LISTING_NANOS_PER_RUN = Duration.ofMillis(6).toNanos();

  /**
   * The JobTracker answers the end of an attempt at once. Further changes wait this long for that
   * reply, because a heartbeat that overtook it would be sent the same launches again.
   */
  private static final long REPLY_PATIENCE_NANOS = Duration.ofMillis(50).toNanos();

  private static final long RETRY_NANOS = Duration.ofSeconds(1).toNanos();
  private static final long REPLY_TIMEOUT_NANOS =
      InterTrackerProtocol.MAX_POLL.multipliedBy(2).toNanos();

  /**
   * How long this loop may keep throwing or be stuck before the process reports itself as not
   * alive.
   */
  private static final Duration LIVENESS_TIMEOUT = Duration.ofMinutes(2);

  /**
   * How long the JobTracker with the highest epoch may be silent before replies with a lower epoch
   * are accepted.
   */
  private static final long EPOCH_TIMEOUT_NANOS = Duration.ofSeconds(30).toNanos();

  private sealed interface Message {}

  private record ReplyReceived(HeartbeatReply reply, long deadline) implements Message {}

  private record HeartbeatFailed(long sequence, Throwable cause) implements Message {}

  /** Signals a change on this worker that must be reported to the JobTracker immediately. */
  private record StateChanged() implements Message {}

  private final InterTrackerProtocol tracker;
  private final WorkerIdentityManager identity;
  private final int slots;

  private final WorkerContext worker;
  private final MachineMonitor machine;
  private final ClusterBundleFetcher bundles;
  private final CompletableFuture<String> endReason = new CompletableFuture<>();

  private final BlockingQueue<Message> inbox = new LinkedBlockingQueue<>();
  private final AttemptRegistry attempts;

  /** The kinds of action that the JobTracker has sent and that this release does not support. */
  private final Set<String> unknownActions = new TreeSet<>();

  private HeartbeatReply newestReply = new HeartbeatReply(0, 0, List.of());
  private long newestReplyTime = System.nanoTime();
  private long sequence;

  /**
   * The first exception of the current iteration. It is thrown after the iteration's other work is
   * done.
   */
  private @Nullable RuntimeException deferredFailure;

  private @Nullable RefusedException refusal;

  /**
   * The ids of the run directories last reported to the JobTracker, or null if they must be
   * reported again.
   */
  private @Nullable Set<Long> reportedDirectories;

  private long nextHeartbeat;
  private long replyExpectedBy = System.nanoTime();
  private long nextTick = System.nanoTime();
  private long nextSweep = System.nanoTime() + SWEEP_NANOS;
  private long nextListing = nextSweep;
  private volatile Heartbeat latestHeartbeat;
  private volatile @Nullable String connectionError;
  private volatile long lastLaunchTime = -1;
  private volatile boolean isActive = true;

  HeartbeatLoop(
      InterTrackerProtocol tracker,
      WorkerIdentityManager identity,
      int slots,
      WorkerContext worker,
      MachineMonitor machine,
      ClusterBundleFetcher bundles)
      throws IOException {
    this.machine = machine;
    this.bundles = bundles;
    this.tracker = tracker;
    this.identity = identity;
    this.slots = slots;

    this.worker = worker;
    this.attempts = new AttemptRegistry(worker, this::requestHeartbeat);
    if (identity.current().isUnconfirmed()) {
      LOG.info(
          "The machine has restarted, or the worker's folder has moved. The worker starts work once the JobTracker confirms that no other worker has its id.");
    } else {
      attempts.adoptAll();
    }
    this.latestHeartbeat = buildHeartbeat(0, List.of());
  }

  /**
   * Requests a heartbeat immediately, without waiting for the reply to the previous one. Any thread
   * may call this.
   */
  void requestHeartbeat() {
    inbox.add(new StateChanged());
  }

  @Override
  public void run() {
    ResilientLoop.repeatMonitored(LIVENESS_TIMEOUT, this::runOnce, this::logFailure);
  }

  private boolean runOnce() throws InterruptedException {
    if (refusal != null) {
      // Keep throwing, so that a server which continues without its worker fails its health check.
      throw refusal;
    }
    deferredFailure = null;
    sendHeartbeat();
    awaitNextHeartbeat();
    if (deferredFailure != null) {
      throw deferredFailure;
    }
    return true;
  }

  private void logFailure(Throwable cause) {
    if (refusal == null) {
      LOG.error("Internal error in the worker. Its jobs keep running, and it will retry.", cause);
    } else {
      LOG.error("This worker takes no work. {}", refusal.getMessage());
    }
  }

  /**
   * Runs the work and defers any exception, so that a failure for one attempt or one action does
   * not block the others.
   */
  private void runIsolated(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      deferredFailure = requireNonNullElse(deferredFailure, e);
    }
  }

  private void sendHeartbeat() throws InterruptedException {
    long number = ++sequence;
    long deadline = System.nanoTime() + REPLY_TIMEOUT_NANOS;
    nextHeartbeat = deadline;
    List<AttemptReport> reports = new ArrayList<>();
    attempts.all().forEach(attempt -> runIsolated(() -> reports.add(attempt.report())));
    latestHeartbeat = buildHeartbeat(number, reports);
    boolean reportsEnd = reports.stream().anyMatch(report -> report.outcome() != null);
    replyExpectedBy = System.nanoTime() + (reportsEnd ? REPLY_PATIENCE_NANOS : 0);
    // Do not send after an interrupt. An interrupt makes file reads fail, so the reports could
    // declare a log complete although the next worker could read the rest.
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    var unused =
        tracker
            .heartbeat(latestHeartbeat)
            .whenComplete(
                (reply, failure) ->
                    inbox.add(
                        failure == null
                            ? new ReplyReceived(reply, deadline)
                            : new HeartbeatFailed(number, failure)));
  }

  private Heartbeat buildHeartbeat(long number, List<AttemptReport> reports) {
    JobTypeRegistry.Advertisement offered = worker.jobTypes().advertisement();
    if (System.nanoTime() - nextSweep >= 0) {
      sweep();
    }
    boolean listsRuns = System.nanoTime() - nextListing >= 0;
    List<RunKey> held = listsRuns ? worker.directories().held() : List.of();
    return new Heartbeat(
        identity.current(),
        number,
        slots,
        offered.types(),
        offered.sources(),
        reports,
        held,
        listsRuns ? directoriesIfChanged() : null,
        machine.resources(isActive, unknownActions, worker.launcher().confinement()),
        bundles.wanted());
  }

  LocalWorker.Report report() {
    return new LocalWorker.Report(latestHeartbeat, connectionError, lastLaunchTime, isActive);
  }

  void setActive(boolean active) {
    isActive = active;
    requestHeartbeat();
  }

  void end(String reason) {
    endReason.complete(reason);
  }

  String awaitEnd() throws InterruptedException {
    try {
      return endReason.get();
    } catch (ExecutionException e) {
      throw (RefusedException) requireNonNull(e.getCause());
    }
  }

  private @Nullable Set<Long> directoriesIfChanged() {
    Set<Long> before = reportedDirectories;
    reportedDirectories = worker.directories().present();
    nextListing =
        System.nanoTime()
            + Math.max(SWEEP_NANOS, reportedDirectories.size() * LISTING_NANOS_PER_RUN);
    return reportedDirectories.equals(before) ? null : reportedDirectories;
  }

  /** Deletes the run directories and the caches that have expired, and limits the idle engines. */
  private void sweep() {
    nextSweep = System.nanoTime() + SWEEP_NANOS;
    worker.reserve().refillIfSpaceIsFree();
    worker
        .directories()
        .deleteExpired(machine.isShortOfDisk() ? Long.MAX_VALUE : monotonicMillis());
    worker.caches().sweepIfDue(machine.isShortOfDisk());
    worker.spares().sweep(machine.isShortOfDisk());
    worker.warm().sweep();
  }

  private static long monotonicMillis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }

  private void awaitNextHeartbeat() throws InterruptedException {
    boolean due = false;
    while (!due) {
      long wakeAt = attempts.isIdle() || nextHeartbeat - nextTick < 0 ? nextHeartbeat : nextTick;
      Message message = inbox.poll(wakeAt - System.nanoTime(), TimeUnit.NANOSECONDS);
      for (; message != null; message = inbox.poll()) {
        due |= handle(message);
      }
      due |= tick() || System.nanoTime() - nextHeartbeat >= 0;
    }
  }

  /** Does the periodic work if it is due, and returns whether there is new output to report. */
  private boolean tick() {
    if (System.nanoTime() - nextTick < 0) {
      return false;
    }
    nextTick = System.nanoTime() + TICK_NANOS;
    attempts.deleteReleasedFiles();
    AtomicBoolean hasUpdates = new AtomicBoolean();
    attempts
        .all()
        .forEach(
            attempt -> runIsolated(() -> hasUpdates.compareAndSet(false, attempt.collectOutput())));
    return hasUpdates.get();
  }

  /** Handles one message, and returns whether a heartbeat should be sent now. */
  private boolean handle(Message message) {
    if (message instanceof ReplyReceived answered) {
      return applyReply(answered.reply(), System.nanoTime() - answered.deadline() > 0);
    }
    if (message instanceof HeartbeatFailed failed) {
      reportedDirectories = null;
      if (failed.sequence() == sequence) {
        nextHeartbeat = System.nanoTime() + RETRY_NANOS;
      }
      Throwable cause = failed.cause();
      String why =
          String.valueOf(
              (cause instanceof CompletionException
                      ? requireNonNullElse(cause.getCause(), cause)
                      : cause)
                  .getMessage());
      // Ignore the failure if a later heartbeat has already been answered.
      if (failed.sequence() > newestReply.sequence()) {
        if (connectionError == null) {
          LOG.warn(
              "The JobTracker does not answer. Jobs go on, and the worker keeps trying. {}", why);
        }
        connectionError = why;
      }
      return false;
    }
    if (replyExpectedBy - nextHeartbeat < 0) {
      nextHeartbeat = replyExpectedBy;
    }
    return false;
  }

  private boolean applyReply(HeartbeatReply reply, boolean isStale) {
    // Ignore a reply that arrives out of order, because it could launch an attempt that has since
    // run and been released.
    boolean isNewest =
        reply.epoch() > newestReply.epoch()
            || (reply.epoch() == newestReply.epoch() && reply.sequence() > newestReply.sequence());
    // Accept a lower epoch once the higher one has been silent. Epochs are derived from the clock,
    // so a restored store can have a lower epoch than the store that it replaces.
    boolean replacesSilentTracker =
        !isStale
            && reply.sequence() > newestReply.sequence()
            && System.nanoTime() - newestReplyTime > EPOCH_TIMEOUT_NANOS;
    if (!isNewest && !replacesSilentTracker) {
      return false;
    }
    if (reply.epoch() != newestReply.epoch()) {
      reportedDirectories = null;
    }
    newestReply = new HeartbeatReply(reply.epoch(), reply.sequence(), List.of());
    newestReplyTime = System.nanoTime();
    if (connectionError != null) {
      LOG.info("The JobTracker answers.");
    }
    connectionError = null;
    for (Action action : reply.actions()) {
      // Skip a launch in a stale reply, because the JobTracker may have given the attempt up while
      // this worker was frozen. If it has not, it sends the launch again.
      if (!(isStale && action instanceof Action.Launch)) {
        runIsolated(() -> Uncheck.run(() -> execute(action)));
      }
    }

    if (!reply.actions().isEmpty()
        && reply.actions().stream().allMatch(Action.Unknown.class::isInstance)) {
      // Wait before the next heartbeat. The actions had no effect, so the JobTracker may repeat
      // them immediately in every reply.
      nextHeartbeat = System.nanoTime() + RETRY_NANOS;
      return false;
    }
    return reply.sequence() == sequence || !reply.actions().isEmpty();
  }

  private void execute(Action action) throws IOException {
    if (action instanceof Action.Deploy deploy) {
      bundles.setWanted(deploy.bundles());
    } else if (action instanceof Action.Decommissioned) {
      end("It has been decommissioned.");
    } else if (action instanceof Action.Confirmed) {
      attempts.adoptAll();
      identity.confirm();
      reportedDirectories = null;
    } else if (action instanceof Action.Superseded) {
      refusal =
          RefusedException.conflict(
              "Another process is worker %s: one of the two folders is a copy of the other. Start this one again, and it becomes a new worker."
                  .formatted(identity.current().id()));
      connectionError = refusal.getMessage();
      try {
        identity.discard();
      } finally {
        endReason.completeExceptionally(refusal);
      }
    } else if (action instanceof Action.Launch launch) {
      lastLaunchTime = worker.clock().millis();
      // Force a report, because a directory that is created and deleted between two sweeps would
      // otherwise not count as a change.
      reportedDirectories = null;
      attempts.launch(launch);
    } else if (action instanceof Action.Kill kill) {
      attempts.kill(kill);
    } else if (action instanceof Action.ContinueLog stored) {
      attempts
          .find(stored.attempt())
          .ifPresent(attempt -> attempt.continueLogAt(stored.position()));
    } else if (action instanceof Action.Release release) {
      attempts.release(release.attempt());
    } else if (action instanceof Action.SendBriefing brief) {
      attempts
          .find(brief.attempt())
          .ifPresent(attempt -> attempt.deliverBriefing(brief.briefing()));
    } else if (action instanceof Action.DeletePlanFiles tidy) {
      worker.plans().keepOnly(tidy.run(), tidy.plans());
    } else if (action instanceof Action.KillRun killed) {
      worker.killInBackground(killed.run());
    } else if (action instanceof Action.CleanUp cleanUp) {
      worker.plans().keepOnly(cleanUp.run(), Set.of());
      worker
          .directories()
          .expireAt(
              cleanUp.run(),
              monotonicMillis() + cleanUp.delay().toMillis(),
              cleanUp.hasSucceeded());
    } else {
      String kind =
          action instanceof Action.Unknown unknown
              ? unknown.kind()
              : action.getClass().getSimpleName();
      if (unknownActions.add(kind)) {
        LOG.error(
            "The JobTracker has sent the action {}, which this release does not have. The worker takes no new work until it is upgraded.",
            kind);
      }
    }
  }
}
