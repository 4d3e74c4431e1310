package dev.headway.tasktracker;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headway.core.RefusedException;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.thread.Loops;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.AttemptReport;
import dev.headway.internal.worker.Heartbeat;
import dev.headway.internal.worker.HeartbeatReply;
import dev.headway.internal.worker.InterTrackerProtocol;
import dev.headway.internal.worker.LocalWorker;
import dev.headway.tasktracker.attempt.WorkerContext;
import dev.headway.tasktracker.identity.Identity;
import dev.headway.tasktracker.types.JobTypes;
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

/** The worker's side of the heartbeat. Its one thread owns the worker's attempts. */
final class HeartbeatLoop implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(HeartbeatLoop.class);

  /** How often running jobs are checked for new output. Their ends are not polled for. */
  private static final long TICK_NANOS = Duration.ofMillis(100).toNanos();

  private static final long SWEEP_NANOS = Duration.ofSeconds(5).toNanos();
  private static final long RETRY_NANOS = Duration.ofSeconds(1).toNanos();
  private static final long GIVE_UP_NANOS =
      InterTrackerProtocol.LONGEST_POLL.multipliedBy(2).toNanos();

  /** How long heartbeats may fail or hang here before the process is not called alive. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** How long the JobTracker with the highest epoch may be silent before a lower one is obeyed. */
  private static final long EPOCH_NANOS = Duration.ofSeconds(30).toNanos();

  private sealed interface Message {}

  private record Answered(HeartbeatReply reply, long giveUpAt) implements Message {}

  private record Failed(long sequence, Throwable cause) implements Message {}

  /** Something changed here that the JobTracker should hear of at once. */
  private record News() implements Message {}

  private final InterTrackerProtocol tracker;
  private final Identity identity;
  private final int slots;

  private final WorkerContext workshop;
  private final Machine machine;
  private final SiteBundles bundles;
  private final CompletableFuture<String> ending = new CompletableFuture<>();

  private final BlockingQueue<Message> inbox = new LinkedBlockingQueue<>();
  private final LocalAttempts attempts;

  /** The kinds of action that the JobTracker has sent and this release does not have. */
  private final Set<String> unknownActions = new TreeSet<>();

  private HeartbeatReply newest = new HeartbeatReply(0, 0, List.of());
  private long newestTime = System.nanoTime();
  private long sequence;

  /** Ends the present turn once all its other work is done. */
  private @Nullable RuntimeException postponed;

  private @Nullable RefusedException refusal;

  /** What the JobTracker was last told of the runs' directories; null if it must be told again. */
  private @Nullable Set<Long> reportedDirectories;

  private long nextBeat;
  private long nextTick = System.nanoTime();
  private long nextSweep = System.nanoTime() + SWEEP_NANOS;
  private volatile Heartbeat latest;
  private volatile @Nullable String fault;
  private volatile long lastLaunchTime = -1;
  private volatile boolean isActive = true;

  HeartbeatLoop(
      InterTrackerProtocol tracker,
      Identity identity,
      int slots,
      WorkerContext workshop,
      Machine machine,
      SiteBundles bundles)
      throws IOException {
    this.machine = machine;
    this.bundles = bundles;
    this.tracker = tracker;
    this.identity = identity;
    this.slots = slots;

    this.workshop = workshop;
    this.attempts = new LocalAttempts(workshop, this::announce);
    if (identity.current().isUnconfirmed()) {
      LOG.info(
          "The machine has restarted, or the folder has moved. The worker begins once the JobTracker has seen that no other has its id.");
    } else {
      attempts.adoptAll();
    }
    this.latest = describe(0, List.of());
  }

  /** Sends a heartbeat without waiting for the answer to the last. Any thread may call it. */
  void announce() {
    inbox.add(new News());
  }

  @Override
  public void run() {
    Loops.repeatVital(PATIENCE, this::turn, this::tellOf);
  }

  private boolean turn() throws InterruptedException {
    if (refusal != null) {
      // A server goes on without its worker, and must not look healthy.
      throw refusal;
    }
    postponed = null;
    beat();
    awaitReasonToBeat();
    if (postponed != null) {
      throw postponed;
    }
    return true;
  }

  private void tellOf(Throwable cause) {
    if (refusal == null) {
      LOG.error("The worker met a fault of its own. Its jobs go on, and it keeps trying.", cause);
    } else {
      LOG.error("This worker takes no work. {}", refusal.getMessage());
    }
  }

  /** A fault in the work for one attempt or one order must not hold up the others. */
  private void isolate(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      postponed = requireNonNullElse(postponed, e);
    }
  }

  private void beat() throws InterruptedException {
    long number = ++sequence;
    long giveUpAt = System.nanoTime() + GIVE_UP_NANOS;
    nextBeat = giveUpAt;
    List<AttemptReport> reports = new ArrayList<>();
    attempts.all().forEach(attempt -> isolate(() -> reports.add(attempt.report())));
    latest = describe(number, reports);
    // An interrupt makes reading fail, so this might give a log as ended that the next worker can
    // finish.
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    var unused =
        tracker
            .heartbeat(latest)
            .whenComplete(
                (reply, failure) ->
                    inbox.add(
                        failure == null
                            ? new Answered(reply, giveUpAt)
                            : new Failed(number, failure)));
  }

  private Heartbeat describe(long number, List<AttemptReport> reports) {
    JobTypes.Advertisement offered = workshop.jobTypes().advertisement();
    boolean sweeps = System.nanoTime() - nextSweep >= 0;
    List<RunKey> held = sweeps ? sweep() : List.of();
    return new Heartbeat(
        identity.current(),
        number,
        slots,
        offered.types(),
        offered.sources(),
        reports,
        held,
        sweeps ? directoriesIfChanged() : null,
        machine.resources(isActive, unknownActions, workshop.launcher().confinement()),
        bundles.wanted());
  }

  LocalWorker.Report report() {
    return new LocalWorker.Report(latest, fault, lastLaunchTime, isActive);
  }

  void setActive(boolean active) {
    isActive = active;
    announce();
  }

  void end(String reason) {
    ending.complete(reason);
  }

  String awaitEnd() throws InterruptedException {
    try {
      return ending.get();
    } catch (ExecutionException e) {
      throw (RefusedException) requireNonNull(e.getCause());
    }
  }

  private @Nullable Set<Long> directoriesIfChanged() {
    Set<Long> before = reportedDirectories;
    reportedDirectories = workshop.directories().present();
    return reportedDirectories.equals(before) ? null : reportedDirectories;
  }

  /** Deletes the directories that have expired, and returns the runs to ask about. */
  private List<RunKey> sweep() {
    nextSweep = System.nanoTime() + SWEEP_NANOS;
    workshop.reserve().refillIfRoomy();
    workshop
        .directories()
        .deleteExpired(machine.isShortOfDisk() ? Long.MAX_VALUE : monotonicMillis());

    return workshop.directories().held();
  }

  private static long monotonicMillis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }

  private void awaitReasonToBeat() throws InterruptedException {
    boolean due = false;
    while (!due) {
      long wakeAt = attempts.isIdle() || nextBeat - nextTick < 0 ? nextBeat : nextTick;
      Message message = inbox.poll(wakeAt - System.nanoTime(), TimeUnit.NANOSECONDS);
      for (; message != null; message = inbox.poll()) {
        due |= handle(message);
      }
      due |= tick() || System.nanoTime() - nextBeat >= 0;
    }
  }

  /** Does the chores, if it is time, and returns whether they gave the JobTracker news. */
  private boolean tick() {
    if (System.nanoTime() - nextTick < 0) {
      return false;
    }
    nextTick = System.nanoTime() + TICK_NANOS;
    attempts.deleteReleasedFiles();
    AtomicBoolean news = new AtomicBoolean();
    attempts
        .all()
        .forEach(attempt -> isolate(() -> news.compareAndSet(false, attempt.collectOutput())));
    return news.get();
  }

  /** Returns whether a heartbeat should follow. */
  private boolean handle(Message message) {
    if (message instanceof Answered answered) {
      return obey(answered.reply(), System.nanoTime() - answered.giveUpAt() > 0);
    }
    if (message instanceof Failed failed) {
      reportedDirectories = null;
      if (failed.sequence() == sequence) {
        nextBeat = System.nanoTime() + RETRY_NANOS;
      }
      Throwable cause = failed.cause();
      String why =
          String.valueOf(
              (cause instanceof CompletionException
                      ? requireNonNullElse(cause.getCause(), cause)
                      : cause)
                  .getMessage());
      // One that has been overtaken by an answer says nothing of the present.
      if (failed.sequence() > newest.sequence()) {
        if (fault == null) {
          LOG.warn(
              "The JobTracker does not answer. Jobs go on, and the worker keeps trying. {}", why);
        }
        fault = why;
      }
      return false;
    }
    return true;
  }

  private boolean obey(HeartbeatReply reply, boolean isOld) {
    // A late reply could launch again what has since run and been released.
    boolean isNewest =
        reply.epoch() > newest.epoch()
            || (reply.epoch() == newest.epoch() && reply.sequence() > newest.sequence());
    // Epochs follow the clock, so a store that was restored can be behind the one that it replaces.
    boolean isHeir =
        !isOld
            && reply.sequence() > newest.sequence()
            && System.nanoTime() - newestTime > EPOCH_NANOS;
    if (!isNewest && !isHeir) {
      return false;
    }
    if (reply.epoch() != newest.epoch()) {
      reportedDirectories = null;
    }
    newest = new HeartbeatReply(reply.epoch(), reply.sequence(), List.of());
    newestTime = System.nanoTime();
    if (fault != null) {
      LOG.info("The JobTracker answers.");
    }
    fault = null;
    for (Action action : reply.actions()) {
      // While this worker was frozen, the attempt may have been given up. If not, it is sent again.
      if (!(isOld && action instanceof Action.Launch)) {
        isolate(() -> Uncheck.run(() -> act(action)));
      }
    }

    if (!reply.actions().isEmpty()
        && reply.actions().stream().allMatch(Action.Unknown.class::isInstance)) {
      // The JobTracker may repeat them at once in each reply, since they have had no effect.
      nextBeat = System.nanoTime() + RETRY_NANOS;
      return false;
    }
    return reply.sequence() == sequence || !reply.actions().isEmpty();
  }

  private void act(Action action) throws IOException {
    if (action instanceof Action.Deploy deploy) {
      bundles.want(deploy.bundles());
    } else if (action instanceof Action.Retire) {
      end("It has been decommissioned.");
    } else if (action instanceof Action.Confirmed) {
      attempts.adoptAll();
      identity.confirm();
      reportedDirectories = null;
    } else if (action instanceof Action.Superseded) {
      refusal =
          RefusedException.conflict(
              "Another process is worker %s: one's disk is a copy of the other's. Start this one again, and it becomes a new worker."
                  .formatted(identity.current().id()));
      fault = refusal.getMessage();
      try {
        identity.renounce();
      } finally {
        ending.completeExceptionally(refusal);
      }
    } else if (action instanceof Action.Launch launch) {
      lastLaunchTime = workshop.clock().millis();
      // A directory that is made and deleted between two sweeps would otherwise be no change.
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
    } else if (action instanceof Action.Brief brief) {
      attempts.find(brief.attempt()).ifPresent(attempt -> attempt.brief(brief.briefing()));
    } else if (action instanceof Action.Tidy tidy) {
      workshop.plans().keepOnly(tidy.run(), tidy.plans());
    } else if (action instanceof Action.KillRun killed) {
      workshop.killInBackground(killed.run());
    } else if (action instanceof Action.CleanUp cleanUp) {
      workshop.plans().keepOnly(cleanUp.run(), Set.of());
      workshop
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
