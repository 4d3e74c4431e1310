package dev.headway.internal.thread;

import dev.headway.core.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** For the threads that must last as long as their component. */
public final class Loops {
  /** For a turn that may wait for the database, which has time limits of its own. */
  public static final Duration STORE_PATIENCE = Duration.ofMinutes(10);

  private static final long REST_MILLIS = 1000;

  /** By thread, since a component's next loop can begin before its last has ended. */
  private static final Map<Thread, Vital> VITAL = new ConcurrentHashMap<>();

  /** One pass, which can be cut short anywhere and made up for by the next. */
  public interface Turn {
    /** Returns whether there is to be another. */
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
   * Takes turns until the last, or until an interrupt. Whatever a turn throws ends only that turn.
   *
   * @param afterFault told of the first of each series of faults, and a little later, when it
   *     should be possible to log again after a full heap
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
   * As {@link #repeat}, for a thread without which the process is of no use.
   *
   * @param patience how long it may fail or hang before it is {@link #stalled}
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

  /** A sentence for each vital thread of this process that has completed no turn for too long. */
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
