package dev.headway.jobtracker.log;

import dev.headway.core.RefusedException;
import dev.headway.internal.thread.ResilientLoop;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.Heartbeat;
import dev.headway.internal.worker.LogPosition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that runs {@link LogIngestion}. Heartbeats that arrive together share one transaction.
 */
public final class LogWriter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LogWriter.class);
  private static final long POLL_MILLIS = 1000;

  /** The most heartbeats in one transaction, because the event loop cannot commit meanwhile. */
  private static final int MAX_BATCH = 32;

  private record Request(
      List<Heartbeat> heartbeats, CompletableFuture<Map<AttemptId, LogPosition>> result) {}

  private final LogIngestion ingestion;
  private final BlockingQueue<Request> requests = new LinkedBlockingQueue<>();
  private final Thread thread = new Thread(this::loop, "log-writer");
  private volatile boolean isOpen = true;
  private boolean isFailing;

  public LogWriter(LogIngestion ingestion) {
    this.ingestion = ingestion;
    thread.start();
  }

  /**
   * Stores the heartbeat's output, and completes with the end position of each log. If storing
   * fails it completes with no positions: the worker then sends the output again, and meanwhile
   * still gets its actions.
   */
  public CompletableFuture<Map<AttemptId, LogPosition>> write(Heartbeat heartbeat) {
    if (!LogIngestion.hasOutput(heartbeat)) {
      return CompletableFuture.completedFuture(Map.of());
    }
    Request request = new Request(List.of(heartbeat), new CompletableFuture<>());
    requests.add(request);
    if (!isOpen) {
      skipWaiting();
    }
    return request.result();
  }

  private void loop() {
    ResilientLoop.repeatMonitored(
        ResilientLoop.STORE_STALL_TIMEOUT,
        this::writeBatch,
        fault ->
            LOG.error("The output of jobs could not be stored, and waits on the workers.", fault));
    isOpen = false;
    skipWaiting();
  }

  private boolean writeBatch() throws InterruptedException {
    Request first = requests.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
    if (first == null) {
      return isOpen;
    }
    List<Request> batch = new ArrayList<>(List.of(first));
    Map<AttemptId, LogPosition> ends = Map.of();
    try {
      requests.drainTo(batch, MAX_BATCH - 1);
      ends =
          ingestion.store(
              batch.stream().flatMap(request -> request.heartbeats().stream()).toList());
      isFailing = false;
    } catch (RefusedException refusal) {
      if (!isFailing) {
        LOG.warn(
            "The output of jobs could not be stored, and waits on the workers. {}",
            refusal.getMessage());
      }
      isFailing = true;
    } finally {
      for (Request request : batch) {
        request.result().complete(ends);
      }
    }
    return isOpen;
  }

  private void skipWaiting() {
    for (Request request = requests.poll(); request != null; request = requests.poll()) {
      request.result().complete(Map.of());
    }
  }

  @Override
  public void close() {
    isOpen = false;
    // Wake the thread with an empty request, because an interrupt would fail a commit in progress.
    requests.add(new Request(List.of(), new CompletableFuture<>()));
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
