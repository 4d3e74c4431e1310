package dev.headway.mapreduce.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.ConnectException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class FetchSchedulerTest {
  private final List<String> copied = new CopyOnWriteArrayList<>();
  private final List<String> lost = new ArrayList<>();

  private static TaskMailbox.Input output(int map, String worker) {
    TaskMailbox.Input input = new TaskMailbox.Input();
    input.index = map;
    input.folder = map + "@" + worker;
    input.url = "http://" + worker + "/" + map;
    return input;
  }

  private FetchScheduler scheduler(
      int threads, Duration timeout, FetchScheduler.InputAction fetch) {
    return new FetchScheduler(
        threads,
        timeout,
        input -> {
          fetch.accept(input);
          copied.add(input.folder);
        },
        input -> lost.add(input.folder));
  }

  private static void advanceUntil(FetchScheduler fetches, BooleanSupplier isDone)
      throws Exception {
    while (!isDone.getAsBoolean()) {
      fetches.advance();
    }
  }

  @Test
  void asManyOutputsAsThereAreThreadsAreFetchedTogether() throws Exception {
    CyclicBarrier together = new CyclicBarrier(3);
    try (FetchScheduler fetches =
        scheduler(
            3,
            FetchScheduler.TIMEOUT,
            input -> {
              try {
                together.await();
              } catch (BrokenBarrierException e) {
                throw new IllegalStateException(e);
              }
            })) {
      IntStream.range(0, 6).forEach(map -> fetches.add(output(map, "a")));
      advanceUntil(fetches, () -> fetches.copied() == 6);
    }
    assertThat(copied).hasSize(6).doesNotHaveDuplicates();
  }

  @Test
  void anUnreachableWorkerDelaysNoOtherAndLosesAllItsOutputs() throws Exception {
    try (FetchScheduler fetches =
        scheduler(
            2,
            Duration.ofMillis(1),
            input -> {
              if (input.folder.endsWith("away")) {
                throw new ConnectException();
              }
            })) {
      IntStream.range(0, 3).forEach(map -> fetches.add(output(map, "away")));
      fetches.add(output(3, "here"));
      advanceUntil(fetches, () -> lost.size() == 3);
      IntStream.range(0, 3).forEach(map -> fetches.add(output(map, "away")));
      IntStream.range(0, 3).forEach(map -> fetches.add(output(map, "here")));
      advanceUntil(fetches, () -> fetches.copied() == 4);
    }
    assertThat(lost).containsExactlyInAnyOrder("0@away", "1@away", "2@away");
    assertThat(copied).containsExactlyInAnyOrder("0@here", "1@here", "2@here", "3@here");
  }

  @ParameterizedTest
  @CsvSource({"true, 0@first", "false, 0@second"})
  void aMapThatIsRunAgainDuringItsFetchIsCopiedOnce(boolean firstSucceeds, String expected)
      throws Exception {
    CountDownLatch release = new CountDownLatch(1);
    try (FetchScheduler fetches =
        scheduler(
            2,
            FetchScheduler.TIMEOUT,
            input -> {
              release.await();
              if (!firstSucceeds && input.folder.endsWith("first")) {
                throw new MapOutputFetcher.MissingOutputException("its file is gone");
              }
            })) {
      fetches.add(output(0, "first"));
      fetches.advance();
      fetches.add(output(0, "second"));
      fetches.advance();
      release.countDown();
      advanceUntil(fetches, () -> fetches.copied() == 1);
      fetches.advance();
    }
    assertThat(copied).containsExactly(expected);
    assertThat(lost).isEmpty();
  }

  @Test
  void aFaultOfTheMergeFailsTheReducerAndLosesNoOutput() {
    try (FetchScheduler fetches =
        scheduler(
            1,
            FetchScheduler.TIMEOUT,
            input -> {
              throw new IllegalStateException("no room");
            })) {
      fetches.add(output(0, "a"));
      assertThatThrownBy(() -> advanceUntil(fetches, () -> false)).hasRootCauseMessage("no room");
    }
    assertThat(lost).isEmpty();
  }
}
