package dev.headway.kubernetes;

import dev.headway.internal.worker.AttemptId;
import io.fabric8.kubernetes.client.http.AsyncBody;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a Pod's log flowing to its {@link PodOutput}, with one request at a time. Only the
 * attempt's thread calls it.
 */
final class LogFollower implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LogFollower.class);

  /** A node ends the stream about a second after the container. */
  private static final Duration FOLLOW_SILENCE = Duration.ofSeconds(3);

  private static final Duration READ_SILENCE = Duration.ofSeconds(20);

  private final KubernetesApi api;
  private final AttemptId attempt;
  private final PodOutput output;
  private final Backoff reconnects = new Backoff(Duration.ofSeconds(15));
  private @Nullable Request current;

  /** A reply that had the job's outputs, which come after the whole log. */
  private @Nullable LogCopy withOutputs;

  LogFollower(KubernetesApi api, AttemptId attempt, PodOutput output) {
    this.api = api;
    this.attempt = attempt;
    this.output = output;
  }

  /** Requests the log of a running job, unless a request is open or has only just ended. */
  void follow() throws IOException {
    if ((current == null || current.end.isDone()) && reconnects.isDue()) {
      close();
      current = new Request(true);
      reconnects.postpone();
    }
  }

  /** Requests the log unless a request is open, and returns whether the node has answered. */
  boolean followAtOnce() throws IOException, InterruptedException {
    if (current == null || current.end.isDone()) {
      close();
      current = new Request(true);
    }
    try {
      return current.answered.get(FOLLOW_SILENCE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException | ExecutionException e) {
      return false;
    }
  }

  /**
   * Lets the open request deliver what it has. It can still read a log file that the node has
   * rotated.
   */
  void drain() throws InterruptedException {
    if (current != null) {
      current.await(FOLLOW_SILENCE);
    }
    close();
  }

  /**
   * Reads the rest of the log of a job that has ended. Returns empty if that is not possible at
   * present.
   */
  Optional<LogCopy> readRest() throws IOException, InterruptedException {
    drain();
    if (withOutputs != null) {
      return Optional.of(withOutputs);
    }
    Request last = new Request(false);
    current = last;
    last.await(READ_SILENCE);
    close();
    return Optional.of(last.copy).filter(any -> last.end.getNow(false));
  }

  @Override
  public void close() {
    if (current != null) {
      current.cancel();
      withOutputs = current.copy.outputs().isPresent() ? current.copy : withOutputs;
      current = null;
    }
  }

  /** One request for the log. */
  private final class Request implements AsyncBody.Consumer<List<ByteBuffer>> {
    /** Completes with whether the reply was whole. */
    final CompletableFuture<Boolean> end = new CompletableFuture<>();

    /** Completes with whether the reply has begun with the log. */
    final CompletableFuture<Boolean> answered = new CompletableFuture<>();

    final LogCopy copy = new LogCopy(output, attempt);
    private volatile long lastData = System.nanoTime();

    Request(boolean follows) throws IOException {
      var unused =
          api.log(PodDefinition.nameOf(attempt), follows, copy.since(), this)
              .thenCompose(
                  response -> {
                    var unusedToo = end.thenRun(response.body()::cancel);
                    if (!response.isSuccessful()) {
                      return CompletableFuture.failedFuture(
                          new IOException("The status is " + response.code() + "."));
                    }
                    answered.complete(true);
                    response.body().consume();
                    return response.body().done();
                  })
              .whenComplete((none, fault) -> finish(fault));
    }

    @Override
    public void consume(List<ByteBuffer> buffers, AsyncBody body) throws IOException {
      synchronized (this) {
        if (end.isDone()) {
          return;
        }
        copy.accept(buffers);
        lastData = System.nanoTime();
      }
      body.consume();
    }

    private void finish(@Nullable Throwable fault) {
      boolean isWhole = false;
      synchronized (this) {
        try {
          isWhole = fault == null && !end.isDone() && copy.finish();
        } catch (IOException e) {
          LOG.warn("The log of attempt {} could not be written: {}", attempt, e.toString());
        }
      }
      if (fault != null && !end.isDone()) {
        LOG.debug(
            "The log of attempt {} could not be read: {}", attempt, KubernetesApi.describe(fault));
      }
      answered.complete(false);
      end.complete(isWhole);
    }

    void await(Duration silence) throws InterruptedException {
      while (!end.isDone() && System.nanoTime() - lastData < silence.toNanos()) {
        try {
          end.get(100, TimeUnit.MILLISECONDS);
        } catch (TimeoutException | ExecutionException e) {
          // The loop's condition decides.
        }
      }
    }

    /** When this returns, the request writes nothing more. */
    void cancel() {
      end.complete(false);
      synchronized (this) {
        lastData = System.nanoTime();
      }
    }
  }
}
