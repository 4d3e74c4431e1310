package dev.headway.application;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.RefusedException;
import dev.headway.internal.run.RunEvent;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RunEventQueueTest {
  private final List<Consumer<RunEvent>> listeners = new ArrayList<>();

  /** This tracker knows no run, so a reader that keeps up receives no events. */
  @SuppressWarnings("unchecked")
  private final JobSubmissionProtocol tracker =
      (JobSubmissionProtocol)
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {JobSubmissionProtocol.class},
              (proxy, method, arguments) -> {
                if (!method.getName().equals("subscribe")) {
                  throw RefusedException.notFound("There is no such run.");
                }
                listeners.add((Consumer<RunEvent>) arguments[0]);
                return (JobSubmissionProtocol.Subscription) listeners::clear;
              });

  private final AtomicInteger totalUnread = new AtomicInteger();
  private final AccessControl access = new AccessControl(null, tracker);

  @Test
  void aReaderIsCutOffPastFiftyThousandUnreadEvents() throws Exception {
    try (RunEventQueue queue = watch(Optional.empty())) {
      publish(1, 50_000);
      while (queue.hasMore()) {
        assertThat(queue.next(() -> null)).isEmpty();
      }

      publish(1, 50_001);
      assertThatThrownBy(() -> queue.next(() -> null))
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("too far behind");
    }
    assertThat(listeners).isEmpty();
  }

  @Test
  void eventsOfOtherRunsDoNotCountAgainstTheReaderOfOne() throws Exception {
    try (RunEventQueue queue = watch(Optional.of(1L))) {
      publish(2, 50_001);

      assertThat(queue.next(() -> null)).isEmpty();
    }
  }

  @Test
  void manyReadersThatFallBehindShareOneLimit() {
    List<RunEventQueue> queues = Stream.generate(() -> watch(Optional.empty())).limit(100).toList();
    publish(1, 40_000);
    assertThat(totalUnread.get()).isBetween(40_000, 500_000);

    queues.forEach(RunEventQueue::close);
    assertThat(totalUnread).hasValue(0);
  }

  private RunEventQueue watch(Optional<Long> runId) {
    return new RunEventQueue(access, tracker, runId, totalUnread, () -> {});
  }

  private void publish(long runId, int count) {
    for (int event = 0; event < count; event++) {
      listeners.forEach(listener -> listener.accept(new RunEvent.LogGrew(runId, "job", 0)));
    }
  }
}
