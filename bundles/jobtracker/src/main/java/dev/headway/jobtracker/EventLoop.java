package dev.headway.jobtracker;

import dev.headway.core.RefusedException;
import dev.headway.internal.run.RunEvent;
import dev.headway.internal.thread.ResilientLoop;
import dev.headway.internal.time.Timeline;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import dev.headway.internal.tracker.TrackerMetrics;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.Heartbeat;
import dev.headway.internal.worker.HeartbeatReply;
import dev.headway.internal.worker.LogPosition;
import dev.headway.jobtracker.commit.BatchCommitter;
import dev.headway.jobtracker.commit.BatchResult;
import dev.headway.jobtracker.fault.FaultRegistry;
import dev.headway.jobtracker.fault.RunFault;
import dev.headway.jobtracker.lifecycle.TrackerServices;
import dev.headway.jobtracker.state.TrackerState;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The only thread that accesses the {@link TrackerState}. It takes all requests that have arrived,
 * applies them, and gives the result to the {@link BatchCommitter}. Only once that has stored it
 * are callers answered and listeners notified, on the committer's thread.
 */
final class EventLoop implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(EventLoop.class);

  /**
   * Short enough that the JobTracker can distinguish an idle period from a freeze of its process.
   */
  private static final long MAX_SLEEP_MILLIS = 1000;

  private final BlockingQueue<Request<?>> requests = new LinkedBlockingQueue<>();
  private final List<Consumer<RunEvent>> listeners = new CopyOnWriteArrayList<>();

  /**
   * The heartbeats whose replies are being held. They must be failed when the state is discarded,
   * because nothing would answer them afterwards.
   */
  private final Map<Object, CompletableFuture<HeartbeatReply>> heldPolls =
      new ConcurrentHashMap<>();

  /** The faults of runs that have come to light while a reply was being built. */
  private final Queue<RunFault> lateFaults = new ConcurrentLinkedQueue<>();

  private final BatchCommitter committer;

  private final TrackerServices services;
  private final Supplier<TrackerMetrics> metrics;
  private final Clock clock;
  private final TimelineRecorder timelineRecorder;
  private final FaultRegistry faults = new FaultRegistry();
  private final Thread thread = new Thread(this::loop, "jobtracker");
  private volatile boolean open = true;

  /** Null after a failed commit: memory is then ahead of the store, and is rebuilt from it. */
  private @Nullable TrackerState state;

  private volatile boolean isStoreUp = true;

  private record Request<T>(Function<TrackerState, T> action, CompletableFuture<T> result) {
    /** Applies the action, and returns a callback that delivers the result to the caller. */
    Runnable apply(TrackerState tracker) {
      try {
        T value = action.apply(tracker);
        return () -> result.complete(value);
      } catch (RefusedException refusal) {
        if (refusal.kind() == RefusedException.Kind.UNAVAILABLE) {
          // The store failed, possibly in the middle of a change, so the whole batch must fail.
          throw refusal;
        }
        // A request is refused before it changes anything, so the rest of the batch is still valid.
        return () -> result.completeExceptionally(refusal);
      }
    }
  }

  EventLoop(TrackerServices given, Supplier<TrackerMetrics> metrics) {
    this.committer = new BatchCommitter(given.store(), time -> metrics.get().commit(time));
    this.services = given.withStore(committer.storeFor(thread));
    this.metrics = metrics;
    this.clock = services.settings().clock();
    try {
      this.timelineRecorder = new TimelineRecorder(clock, services.store());
      Timeline time = Timeline.of(clock);
      timelineRecorder.update(time);
      this.state = rebuild(time);
    } catch (RuntimeException | Error e) {
      committer.close();
      throw e;
    }
    thread.start();
  }

  /** Queues an action. The future completes once the action's changes are stored. */
  <T> CompletableFuture<T> send(Function<TrackerState, T> action) {
    Request<T> request = new Request<>(action, new CompletableFuture<>());
    requests.add(request);
    if (!open) {
      refuseWaiting();
    }
    return request.result();
  }

  /** Runs an action on the JobTracker's thread, and waits until its changes are stored. */
  <T> T call(Function<TrackerState, T> action) {
    try {
      return send(action).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RefusedException refusal ? refusal : e;
    }
  }

  void run(Consumer<TrackerState> action) {
    call(
        current -> {
          action.accept(current);
          return true;
        });
  }

  /**
   * Queues a heartbeat. The future completes with the reply, which may be held for a while.
   *
   * @param storedLogs where the logs end, for the attempts whose output has just been stored
   * @param arrival when the heartbeat arrived, by {@link System#nanoTime}
   */
  CompletableFuture<HeartbeatReply> heartbeat(
      Heartbeat heartbeat, Map<AttemptId, LogPosition> storedLogs, long arrival) {
    CompletableFuture<HeartbeatReply> poll = new CompletableFuture<>();
    return send(current -> {
          Object key = new Object();
          heldPolls.put(key, poll);
          var unused = poll.whenComplete((reply, failure) -> heldPolls.remove(key));
          current.heartbeat(heartbeat, storedLogs, poll);
          return heartbeat;
        })
        .thenCompose(
            stored -> {
              metrics.get().heartbeat(Duration.ofNanos(System.nanoTime() - arrival));
              return poll;
            });
  }

  JobSubmissionProtocol.Subscription subscribe(Consumer<RunEvent> listener) {
    listeners.add(listener);
    return () -> listeners.remove(listener);
  }

  boolean isStoreUp() {
    return isStoreUp;
  }

  private void loop() {
    ResilientLoop.repeatMonitored(
        ResilientLoop.STORE_STALL_TIMEOUT,
        this::processNextBatch,
        fault ->
            LOG.error(
                "The JobTracker had an internal error. Running jobs continue, and it keeps trying.",
                fault));
    open = false;
    committer.close();
    refusePolls(stopping());
    refuseWaiting();
  }

  /**
   * Processes one batch. An unavailable store is not a fault of this process, so that failure is
   * not rethrown and does not count against the process's liveness.
   */
  private boolean processNextBatch() {
    List<Request<?>> batch = nextBatch();
    if (committer.hasFailed()) {
      discardState();
    }
    try {
      process(batch);
    } catch (RefusedException refusal) {
      discardState();
      refuse(batch, refusal);
    } catch (RuntimeException | Error e) {
      discardState();
      refuse(batch, BatchCommitter.internalError(e));
      if (open) {
        throw e;
      }
    }
    return open;
  }

  private List<Request<?>> nextBatch() {
    TrackerState current = state;
    long sleep =
        current == null
            ? MAX_SLEEP_MILLIS
            : Math.min(MAX_SLEEP_MILLIS, current.nextDeadline() - clock.millis());
    List<Request<?>> batch = new ArrayList<>();
    try {
      Request<?> first = requests.poll(sleep, TimeUnit.MILLISECONDS);
      if (first != null) {
        batch.add(first);
        requests.drainTo(batch);
      }
    } catch (InterruptedException e) {
      open = false;
    }
    return batch;
  }

  private TrackerState rebuild(Timeline time) {
    committer.awaitStored();
    refusePolls(RefusedException.unavailable("The JobTracker is rebuilding its state.", null));
    while (true) {
      try {
        return new TrackerState(services, time, faults);
      } catch (RunFault fault) {
        registerFault(fault);
      }
    }
  }

  private void registerFault(RunFault fault) {
    if (!faults.add(fault)) {
      throw fault;
    }
  }

  private void process(List<Request<?>> batch) {
    TrackerState current = state;
    Timeline time = Timeline.of(clock);
    boolean hasFaults = false;
    for (RunFault fault = lateFaults.poll(); fault != null; fault = lateFaults.poll()) {
      hasFaults |= faults.add(fault);
    }
    // After a clock step, the times in memory refer to the old clock, so the state is rebuilt.
    if (current == null || hasFaults || current.isOutdated() || !timelineRecorder.isCurrent(time)) {
      // Fail at once if leadership is lost. Trying the database could take seconds for each batch.
      services.store().confirmLeadership();
      timelineRecorder.update(time);
      current = rebuild(time);
      LOG.info("The JobTracker has rebuilt its state from the store.");
    } else {
      timelineRecorder.update(time);
    }
    List<Runnable> answers = new ArrayList<>();
    BatchResult commit = null;
    while (commit == null) {
      try {
        current.advanceTo(time.now());
        for (Request<?> request : batch) {
          answers.add(request.apply(current));
        }
        commit = current.finishBatch();
      } catch (RunFault fault) {
        // Nothing has been stored or answered yet, so the batch is replayed without the faulty run.
        registerFault(fault);
        answers.clear();
        current = rebuild(time);
      }
    }
    BatchResult result = commit;
    committer.submit(
        new BatchCommitter.Batch(
            result.changes(), () -> publish(result, answers), refusal -> refuse(batch, refusal)));
    state = current;
    // A fault is forgotten unless the quarantine of its run has been stored.
    if (faults.hasFoundAny()) {
      committer.awaitStored();
      faults.endBatch(current.quarantined());
    }
  }

  private void publish(BatchResult result, List<Runnable> answers) {
    isStoreUp = true;
    for (Runnable reply : result.replies()) {
      try {
        reply.run();
      } catch (RunFault fault) {
        lateFaults.add(fault);
        wake();
      }
    }
    answers.forEach(Runnable::run);
    result
        .queueWaits()
        .forEach(wait -> metrics.get().queueWait(wait.queue(), Duration.ofMillis(wait.millis())));
    listeners.forEach(listener -> notifyListener(listener, result.events()));
  }

  private static void notifyListener(Consumer<RunEvent> listener, List<RunEvent> events) {
    Throwable failure = null;
    for (RunEvent event : events) {
      try {
        listener.accept(event);
      } catch (RuntimeException | Error e) {
        // Keep delivering: a later event may be the end of a run that the listener is waiting for.
        failure = e;
      }
    }
    if (failure != null) {
      LOG.error("A listener failed on one or more events. Runs are not affected.", failure);
    }
  }

  private void discardState() {
    state = null;
    committer.resume();
    faults.endBatch(Set.of());
  }

  private void refuse(List<Request<?>> batch, RefusedException refusal) {
    if (isStoreUp) {
      LOG.error(
          "A change could not be stored. Running jobs go on, and the JobTracker keeps trying. {}",
          refusal.getMessage());
    }
    isStoreUp = false;
    refusePolls(refusal);
    batch.forEach(request -> request.result().completeExceptionally(refusal));
  }

  private void refusePolls(RefusedException refusal) {
    heldPolls.values().forEach(poll -> poll.completeExceptionally(refusal));
  }

  /** Wakes the thread with a request, because an interrupt would fail a call to the store. */
  private void wake() {
    requests.add(new Request<>(unused -> true, new CompletableFuture<>()));
  }

  private static RefusedException stopping() {
    return RefusedException.unavailable("The JobTracker is stopping.", null);
  }

  private void refuseWaiting() {
    for (Request<?> request = requests.poll(); request != null; request = requests.poll()) {
      request.result().completeExceptionally(stopping());
    }
  }

  @Override
  public void close() {
    open = false;
    wake();
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
