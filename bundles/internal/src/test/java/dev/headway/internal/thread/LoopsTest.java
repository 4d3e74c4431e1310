package dev.headway.internal.thread;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class LoopsTest {
  private final List<String> events = new ArrayList<>();

  @Test
  void aFullHeapEndsOnlyTheTurnEvenIfTellingOfItFillsTheHeapAgain() {
    Loops.repeat(() -> !failsOnce("turn"), fault -> failsOnce("told"));

    assertThat(events).containsExactly("turn", "told", "told", "turn");
  }

  private boolean failsOnce(String event) {
    boolean isFirst = !events.contains(event);
    events.add(event);
    if (isFirst) {
      throw new OutOfMemoryError();
    }
    return true;
  }

  @Test
  void anInterruptEndsItAndIsKept() {
    Loops.repeat(
        () -> {
          throw new InterruptedException();
        },
        fault -> events.add("told"));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(events).isEmpty();
  }

  @Test
  void anUncheckedExceptionEndsOnlyTheTurnAndASeriesIsToldOnce() {
    Loops.repeat(
        () -> {
          events.add("turn");
          if (events.size() < 4) {
            throw new IllegalStateException("a bug");
          }
          return false;
        },
        fault -> events.add(fault.getMessage()));

    assertThat(events).containsExactly("turn", "a bug", "turn", "turn");
  }

  @Test
  void aVitalThreadThatKeepsFailingIsStalledUntilItStops() throws InterruptedException {
    CountDownLatch told = new CountDownLatch(1);
    Thread thread =
        new Thread(
            () ->
                Loops.repeatVital(
                    Duration.ofMillis(500),
                    () -> {
                      throw new IllegalStateException();
                    },
                    fault -> told.countDown()),
            "failing");
    thread.start();
    told.await();

    assertThat(Loops.stalled())
        .containsExactly("The thread 'failing' has been failing or hanging for over 500ms.");
    thread.interrupt();
    thread.join();
    assertThat(Loops.stalled()).isEmpty();
  }
}
