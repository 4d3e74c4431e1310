package dev.headway.internal.thread;

import dev.headway.core.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Runs the main loop of a thread that must last as long as its component, whatever an iteration
 * throws.
 */
public final class ResilientLoop {
  /**
   * The stall timeout for an iteration that may wait for the database, which has timeouts of its
   * own.
   */
  public static final Duration STORE_STALL_TIMEOUT = Duration.ofMinutes(10);

  private static final long RETRY_DELAY_MILLIS = 1000;

  /**
   * Keyed by thread, because a component's next loop can start before its previous one has ended.
   */
  private static final Map<Thread, MonitoredLoop> MONITORED_LOOPS = new ConcurrentHashMap<>();

  /**
   * One iteration of a loop. It may fail at any point, and the next iteration must then make up for
   * it.
   */
  public interface Iteration {
    /** Returns whether the loop should continue. */
    boolean run() throws InterruptedException;
  }

  private static final class MonitoredLoop {
    final Duration stallTimeout;
    volatile long lastIterationNanos = System.nanoTime();

    MonitoredLoop(Duration stallTimeout) {
      this.stallTimeout = stallTimeout;
    }
  }

  private ResilientLoop() {}

  /**
   * Runs iterations until one returns false or the thread is interrupted. An exception or an error
   * ends only that iteration.
   *
   * @param onError receives the first error of each consecutive series. It is called after a short
   *     delay, by when logging should work again even if the heap was full
   */
  public static void repeat(Iteration iteration, Consumer<Throwable> onError) {
    Throwable error = null;
    boolean isReported = false;
    boolean continues = true;
    while (continues) {
      try {
        if (error != null) {
          Thread.sleep(RETRY_DELAY_MILLIS);
          if (!isReported) {
            onError.accept(error);
            isReported = true;
          }
        }
        continues = iteration.run();
        error = null;
        isReported = false;
      } catch (RuntimeException | Error e) {
        // The heap may be full, so nothing can be allocated here.
        error = e;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        continues = false;
      }
    }
  }

  /**
   * Like {@link #repeat}, for a thread without which the process is useless. The liveness check
   * monitors it.
   *
   * @param stallTimeout how long the loop may fail or hang before {@link #stalledThreads} reports
   *     it
   */
  public static void repeatMonitored(
      Duration stallTimeout, Iteration iteration, Consumer<Throwable> onError) {
    MonitoredLoop monitored = new MonitoredLoop(stallTimeout);
    MONITORED_LOOPS.put(Thread.currentThread(), monitored);
    try {
      repeat(
          () -> {
            boolean continues = iteration.run();
            monitored.lastIterationNanos = System.nanoTime();
            return continues;
          },
          onError);
    } finally {
      MONITORED_LOOPS.remove(Thread.currentThread());
    }
  }

  /**
   * Returns a sentence for each monitored thread that has completed no iteration within its
   * timeout.
   */
  public static List<String> stalledThreads() {
    return MONITORED_LOOPS.entrySet().stream()
        .filter(
            loop ->
                System.nanoTime() - loop.getValue().lastIterationNanos
                    > loop.getValue().stallTimeout.toNanos())
        .map(
            loop ->
                "The thread '%s' has been failing or hanging for over %s."
                    .formatted(
                        loop.getKey().getName(), Durations.format(loop.getValue().stallTimeout)))
        .sorted()
        .toList();
  }
}
