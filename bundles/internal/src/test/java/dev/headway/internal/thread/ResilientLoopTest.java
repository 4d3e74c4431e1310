package dev.headway.internal.thread;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class ResilientLoopTest {
  private final List<String> events = new ArrayList<>();

  @Test
  void aFullHeapEndsOnlyTheIterationEvenIfReportingItFillsTheHeapAgain() {
    ResilientLoop.repeat(() -> !failsOnce("turn"), error -> failsOnce("told"));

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
  void anInterruptEndsTheLoopAndKeepsTheInterruptFlag() {
    ResilientLoop.repeat(
        () -> {
          throw new InterruptedException();
        },
        error -> events.add("told"));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(events).isEmpty();
  }

  @Test
  void anUncheckedExceptionEndsOnlyTheIterationAndASeriesIsReportedOnce() {
    ResilientLoop.repeat(
        () -> {
          events.add("turn");
          if (events.size() < 4) {
            throw new IllegalStateException("a bug");
          }
          return false;
        },
        error -> events.add(error.getMessage()));

    assertThat(events).containsExactly("turn", "a bug", "turn", "turn");
  }

  @Test
  void aMonitoredThreadThatKeepsFailingIsStalledUntilItStops() throws InterruptedException {
    CountDownLatch reported = new CountDownLatch(1);
    Thread thread =
        new Thread(
            () ->
                ResilientLoop.repeatMonitored(
                    Duration.ofMillis(500),
                    () -> {
                      throw new IllegalStateException();
                    },
                    error -> reported.countDown()),
            "failing");
    thread.start();
    reported.await();

    assertThat(ResilientLoop.stalledThreads())
        .containsExactly("The thread 'failing' has been failing or hanging for over 500ms.");
    thread.interrupt();
    thread.join();
    assertThat(ResilientLoop.stalledThreads()).isEmpty();
  }
}
