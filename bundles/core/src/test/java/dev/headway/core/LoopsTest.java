package dev.headway.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoopsTest {
  private final List<String> events = new ArrayList<>();

  @Test
  void aFullHeapEndsOnlyTheTurnEvenIfTellingOfItFillsTheHeapAgain() {
    Loops.repeat(() -> !failsOnce("turn"), () -> failsOnce("told"));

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
        () -> events.add("told"));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(events).isEmpty();
  }
}
