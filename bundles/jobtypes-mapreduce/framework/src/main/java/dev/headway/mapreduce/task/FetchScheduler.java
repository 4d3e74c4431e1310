package dev.headway.mapreduce.task;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.ChecksumException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which map outputs a reducer fetches at a time, and when one is lost. One thread calls its
 * methods, and the fetches run on others.
 */
final class FetchScheduler implements AutoCloseable {
  /**
   * How long a worker may be unreachable before its outputs are lost. It is enough for a restart.
   */
  static final Duration TIMEOUT = Duration.ofSeconds(8);

  private static final Logger LOG = LoggerFactory.getLogger(FetchScheduler.class);
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long POLL_MILLIS = 10;

  interface InputAction {
    void accept(TaskMailbox.Input input) throws IOException, InterruptedException;
  }

  /** A worker that has outputs. The times are those of {@link System#nanoTime}. */
  private static final class Source {
    final String name;
    final Deque<TaskMailbox.Input> waiting = new ArrayDeque<>();
    int running;
    boolean isFailing;
    long firstFailure;
    long lastFailure;

    Source(String name) {
      this.name = name;
    }

    /** An unreachable worker gets one try at a time, so that it does not delay the others. */
    boolean isReady() {
      return !waiting.isEmpty()
          && (!isFailing || (running == 0 && System.nanoTime() - lastFailure > RETRY_NANOS));
    }
  }

  private final int threads;
  private final long timeoutNanos;
  private final InputAction copy;
  private final InputAction reportLost;
  private final ExecutorService pool;
  private final CompletionService<Boolean> fetches;
  private final Map<String, Source> sources = new LinkedHashMap<>();
  private final IdentityHashMap<Future<Boolean>, TaskMailbox.Input> running =
      new IdentityHashMap<>();

  /**
   * The newest output of each map that has not been copied. A map has several if it was run again.
   */
  private final Map<Integer, TaskMailbox.Input> newest = new HashMap<>();

  private final BitSet copied = new BitSet();
  private final Set<String> lost = new HashSet<>();

  FetchScheduler(int threads, Duration timeout, InputAction copy, InputAction reportLost) {
    this.threads = threads;
    this.timeoutNanos = timeout.toNanos();
    this.copy = copy;
    this.reportLost = reportLost;
    this.pool = Executors.newFixedThreadPool(threads);
    this.fetches = new ExecutorCompletionService<>(pool);
  }

  int copied() {
    return copied.cardinality();
  }

  void add(TaskMailbox.Input input) {
    if (!copied.get(input.index) && !lost.contains(input.folder)) {
      newest.put(input.index, input);
      if (!isRunning(input.index)) {
        sourceOf(input).waiting.add(input);
      }
    }
  }

  private boolean isRunning(int map) {
    return running.values().stream().anyMatch(input -> input.index == map);
  }

  private Source sourceOf(TaskMailbox.Input input) {
    return sources.computeIfAbsent(
        input.isLocal || input.url == null ? "this worker" : URI.create(input.url).getAuthority(),
        Source::new);
  }

  /** Starts the fetches that there are threads for, and waits briefly for one to end. */
  void advance() throws IOException, InterruptedException {
    while (running.size() < threads) {
      Optional<Source> next =
          sources.values().stream()
              .filter(Source::isReady)
              .min(Comparator.comparingInt(source -> source.running));
      if (!next.isPresent()) {
        break;
      }
      start(next.get(), next.get().waiting.remove());
    }
    Future<Boolean> ended = fetches.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
    if (ended != null) {
      finish(ended, requireNonNull(running.remove(ended)));
    }
  }

  private void start(Source source, TaskMailbox.Input input) {
    if (input.equals(newest.get(input.index))) {
      source.running++;
      running.put(
          fetches.submit(
              () -> {
                copy.accept(input);
                return true;
              }),
          input);
    }
  }

  private void finish(Future<Boolean> fetch, TaskMailbox.Input input)
      throws IOException, InterruptedException {
    Source source = sourceOf(input);
    source.running--;
    try {
      fetch.get();
      source.isFailing = false;
      copied.set(input.index);
      newest.remove(input.index);
      return;
    } catch (ExecutionException e) {
      Throwable cause = requireNonNull(e.getCause());
      if (cause instanceof MapOutputFetcher.MissingOutputException
          || cause instanceof ChecksumException) {
        lose(input, source, String.valueOf(cause.getMessage()));
      } else if (cause instanceof IOException) {
        recordFailure(input, source, cause);
      } else {
        throw new IOException("The output of map " + input.index + " could not be copied.", cause);
      }
    }
    TaskMailbox.Input again = newest.get(input.index);
    if (again != null) {
      sourceOf(again).waiting.add(again);
    }
  }

  private void recordFailure(TaskMailbox.Input input, Source source, Throwable cause)
      throws IOException, InterruptedException {
    source.lastFailure = System.nanoTime();
    if (!source.isFailing) {
      source.isFailing = true;
      source.firstFailure = source.lastFailure;
      LOG.warn(
          "The output of map {} cannot be read from {}: {}",
          input.index,
          source.name,
          cause.toString());
    }
    if (source.lastFailure - source.firstFailure > timeoutNanos) {
      source.waiting.add(input);
      while (!source.waiting.isEmpty()) {
        lose(source.waiting.remove(), source, "it does not answer");
      }
    }
  }

  private void lose(TaskMailbox.Input input, Source source, String why)
      throws IOException, InterruptedException {
    if (newest.remove(input.index, input)) {
      LOG.warn(
          "Map {} must be run again. Its output is on {}, and {}.", input.index, source.name, why);
      lost.add(requireNonNull(input.folder));
      reportLost.accept(input);
    }
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }
}
