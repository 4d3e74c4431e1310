package dev.headway.jobtracker.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtracker.fake.Bench;
import dev.headway.jobtracker.fake.FakeProcess;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.Sketch;
import dev.headway.jobtracker.state.TrackerState;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/**
 * Job output is stored separately from the JobTracker's own commits, so a crash can happen between
 * the two.
 */
class LogIngestionTest {
  private final Bench bench = Bench.withoutWorkers();
  private final FakeWorker worker = bench.connect(new FakeWorker("w1", 1));
  private final long run = bench.submit(Sketch.flow("f", Sketch.job("a")));

  private String log() {
    return bench.site.logs.jobLog(run, "a", OptionalInt.empty(), 0, 1000).text();
  }

  private void storeOutputAndCrash() {
    new LogIngestion(bench.site.store, bench.site.clock, id -> Map.of())
        .store(List.of(worker.heartbeat()));
  }

  @Test
  void outputThatWasStoredJustBeforeACrashIsNotRepeated() {
    bench.process("a").print("one");
    storeOutputAndCrash();
    bench.restartAndReconnect();
    bench.process("a").print("two");
    bench.succeed("a");

    assertThat(log()).isEqualTo("one\ntwo\n");
    assertThat(bench.statuses()).isEqualTo("SUCCEEDED: a SUCCEEDED");
  }

  @Test
  void theJobTrackerCatchesUpWithOutputOfAHeartbeatThatNeverReachedIt() {
    bench.process("a").print("one");
    storeOutputAndCrash();
    worker.restart();
    bench.process("a").print("two");
    bench.succeed("a");

    assertThat(log()).isEqualTo("one\ntwo\n");
  }

  @Test
  void anEndIsNotShownWhileItsOutputIsNotStored() {
    TrackerState tracker = bench.site.startTracker();
    FakeProcess process = bench.process("a");
    process.print("last");
    process.exit(Outcome.succeeded(0, Map.of()));

    tracker.heartbeat(worker.heartbeat(), Map.of(), new CompletableFuture<>());
    assertThat(tracker.settle().changes().isEmpty()).isTrue();

    bench.site.deliver(tracker, worker.heartbeat(), new CompletableFuture<>());
    assertThat(log()).isEqualTo("last\n");
    assertThat(tracker.settle().changes().attempts())
        .map(AttemptRecord::status)
        .containsExactly(Status.SUCCEEDED);
  }
}
