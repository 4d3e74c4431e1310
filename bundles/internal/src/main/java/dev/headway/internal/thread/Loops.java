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
public final class Loops {
  /**
   * The stall timeout for an iteration that may wait for the database, which has timeouts of its
   * own.
   */
  public static final Duration STORE_PATIENCE = Duration.ofMinutes(10);

  private static final long REST_MILLIS = 1000;

  /**
   * Keyed by thread, because a component's next loop can start before its previous one has ended.
   */
  private static final Map<Thread, Vital> VITAL = new ConcurrentHashMap<>();

  /**
   * One iteration of a loop. It may fail at any point, and the next iteration must then make up for
   * it.
   */
  public interface Turn {
    /** Returns whether the loop should continue. */
    boolean take() throws InterruptedException;
  }

  private static final class Vital {
    final Duration patience;
    volatile long lastTurn = System.nanoTime();

    Vital(Duration patience) {
      this.patience = patience;
    }
  }

  private Loops() {}

  /**
   * Runs iterations until one returns false or the thread is interrupted. An exception or an error
   * ends only that iteration.
   *
   * @param afterFault receives the first error of each consecutive series. It is called after a
   *     short delay, by when logging should work again even if the heap was full
   */
  public static void repeat(Turn turn, Consumer<Throwable> afterFault) {
    Throwable fault = null;
    boolean isTold = false;
    boolean goesOn = true;
    while (goesOn) {
      try {
        if (fault != null) {
          Thread.sleep(REST_MILLIS);
          if (!isTold) {
            afterFault.accept(fault);
            isTold = true;
          }
        }
        goesOn = turn.take();
        fault = null;
        isTold = false;
      } catch (RuntimeException | Error e) {
        // The heap may be full, so nothing can be allocated here.
        fault = e;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        goesOn = false;
      }
    }
  }

  /**
   * Like {@link #repeat}, for a thread without which the process is useless. The liveness check
   * monitors it.
   *
   * @param patience how long the loop may fail or hang before {@link #stalled} reports it
   */
  public static void repeatVital(Duration patience, Turn turn, Consumer<Throwable> afterFault) {
    Vital vital = new Vital(patience);
    VITAL.put(Thread.currentThread(), vital);
    try {
      repeat(
          () -> {
            boolean goesOn = turn.take();
            vital.lastTurn = System.nanoTime();
            return goesOn;
          },
          afterFault);
    } finally {
      VITAL.remove(Thread.currentThread());
    }
  }

  /**
   * Returns a sentence for each monitored thread that has completed no iteration within its
   * timeout.
   */
  public static List<String> stalled() {
    return VITAL.entrySet().stream()
        .filter(
            loop ->
                System.nanoTime() - loop.getValue().lastTurn > loop.getValue().patience.toNanos())
        .map(
            loop ->
                "The thread '%s' has been failing or hanging for over %s."
                    .formatted(loop.getKey().getName(), Durations.format(loop.getValue().patience)))
        .sorted()
        .toList();
  }
}
