package dev.headway.jobtracker.commit;

import dev.headway.core.RefusedException;
import dev.headway.internal.store.RunChanges;
import dev.headway.internal.store.RunStore;
import dev.headway.internal.thread.ResilientLoop;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that stores batches, so that the JobTracker's thread can apply the next events during
 * a commit. Batches are stored in order, and those that have waited share one transaction. A batch
 * builds on the earlier ones, so after a failure every batch fails until {@link #resume}.
 */
public final class BatchCommitter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(BatchCommitter.class);

  /** With more batches waiting, the JobTracker's thread stops and lets its own batches grow. */
  private static final int MAX_UNFINISHED = 8;

  private static final long POLL_MILLIS = 1000;

  /** A batch's changes, and what to do on this thread once they are stored or have been refused. */
  public record Batch(RunChanges changes, Runnable onStored, Consumer<RefusedException> onFailed) {}

  private final RunStore store;
  private final Consumer<Duration> commitTimes;
  private final BlockingQueue<Batch> batches = new LinkedBlockingQueue<>();
  private final Semaphore room = new Semaphore(MAX_UNFINISHED);
  private final Thread thread = new Thread(this::loop, "committer");
  private volatile @Nullable RefusedException failure;
  private volatile boolean isOpen = true;

  public BatchCommitter(RunStore store, Consumer<Duration> commitTimes) {
    this.store = store;
    this.commitTimes = commitTimes;
    thread.start();
  }

  public void submit(Batch batch) {
    room.acquireUninterruptibly();
    batches.add(batch);
  }

  /** Waits until every batch has been dealt with, and throws the refusal if one has failed. */
  public void awaitStored() {
    awaitIdle();
    RefusedException refusal = failure;
    if (refusal != null) {
      throw refusal;
    }
  }

  private void awaitIdle() {
    room.acquireUninterruptibly(MAX_UNFINISHED);
    room.release(MAX_UNFINISHED);
  }

  public boolean hasFailed() {
    return failure != null;
  }

  /** Waits for the batches so far, and accepts batches again. They must come from a new state. */
  public void resume() {
    awaitIdle();
    failure = null;
  }

  /**
   * Returns the store as the given thread must see it: each of its calls first waits for the
   * batches that it has submitted.
   */
  public RunStore storeFor(Thread submitter) {
    return (RunStore)
        Proxy.newProxyInstance(
            RunStore.class.getClassLoader(),
            new Class<?>[] {RunStore.class},
            (proxy, method, arguments) -> {
              if (Thread.currentThread().equals(submitter)) {
                awaitStored();
              }
              try {
                return method.invoke(store, arguments);
              } catch (InvocationTargetException e) {
                throw e.getTargetException();
              }
            });
  }

  private void loop() {
    ResilientLoop.repeatMonitored(
        ResilientLoop.STORE_STALL_TIMEOUT,
        this::storeWaiting,
        fault ->
            LOG.error(
                "The JobTracker had an internal error. Running jobs continue, and it keeps trying.",
                fault));
  }

  private boolean storeWaiting() throws InterruptedException {
    Batch first = batches.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
    if (first == null) {
      return isOpen;
    }
    List<Batch> group = new ArrayList<>(List.of(first));
    try {
      batches.drainTo(group);
      if (failure == null) {
        commit(RunChanges.merge(group.stream().map(Batch::changes).toList()));
        group.forEach(batch -> batch.onStored().run());
      }
    } catch (RefusedException refusal) {
      failure = refusal;
    } catch (RuntimeException | Error e) {
      failure = internalError(e);
      throw e;
    } finally {
      try {
        RefusedException refusal = failure;
        if (refusal != null) {
          group.forEach(batch -> batch.onFailed().accept(refusal));
        }
      } finally {
        room.release(group.size());
      }
    }
    return isOpen;
  }

  private void commit(RunChanges changes) {
    if (changes.isEmpty()) {
      store.confirmLeadership();
    } else {
      long start = System.nanoTime();
      store.commit(changes);
      commitTimes.accept(Duration.ofNanos(System.nanoTime() - start));
    }
  }

  public static RefusedException internalError(Throwable cause) {
    return RefusedException.unavailable(
        "The JobTracker had an internal error, and changed nothing. Its log has the details.",
        cause);
  }

  /** Stores the batches that are waiting. Nothing may be submitted after this is called. */
  @Override
  public void close() {
    awaitIdle();
    isOpen = false;
    // Wake the thread with a batch, because an interrupt could reach the store.
    submit(new Batch(RunChanges.merge(List.of()), () -> {}, refusal -> {}));
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
