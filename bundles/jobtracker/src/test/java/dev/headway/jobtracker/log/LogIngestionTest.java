package dev.headway.jobtracker.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.store.RunChanges;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtracker.fake.FakeProcess;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.NodeSpec;
import dev.headway.jobtracker.fake.TestCluster;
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
  private final TestCluster cluster = TestCluster.withoutWorkers();
  private final FakeWorker worker = cluster.connect(new FakeWorker("w1", 1));
  private final long run = cluster.submit(NodeSpec.flow("f", NodeSpec.job("a")));

  private String log() {
    return cluster.site.logs.jobLog(run, "a", OptionalInt.empty(), 0, 20_000).text();
  }

  private void storeOutputAndCrash() {
    new LogIngestion(cluster.site.store, cluster.site.clock, id -> Map.of())
        .store(List.of(worker.heartbeat()));
  }

  @Test
  void outputThatWasStoredJustBeforeACrashIsNotRepeated() {
    cluster.process("a").print("one");
    storeOutputAndCrash();
    cluster.restartAndReconnect();
    cluster.process("a").print("two");
    cluster.succeed("a");

    assertThat(log()).isEqualTo("one\ntwo\n");
    assertThat(cluster.statuses()).isEqualTo("SUCCEEDED: a SUCCEEDED");
  }

  @Test
  void theJobTrackerCatchesUpWithOutputOfAHeartbeatThatNeverReachedIt() {
    cluster.process("a").print("one");
    storeOutputAndCrash();
    worker.restart();
    cluster.process("a").print("two");
    cluster.succeed("a");

    assertThat(log()).isEqualTo("one\ntwo\n");
  }

  @Test
  void anEndIsNotShownWhileItsOutputIsNotStored() {
    TrackerState tracker = cluster.site.startTracker();
    FakeProcess process = cluster.process("a");
    String last = "x".repeat(10_000);
    process.print(last);
    process.exit(Outcome.succeeded(0, Map.of()));

    tracker.heartbeat(worker.heartbeat(), Map.of(), new CompletableFuture<>());
    assertThat(tracker.finishBatch().changes().isEmpty()).isTrue();

    cluster.site.deliver(tracker, worker.heartbeat(), new CompletableFuture<>());
    assertThat(log()).isEqualTo(last + "\n");
    assertThat(tracker.finishBatch().changes().attempts())
        .map(AttemptRecord::status)
        .containsExactly(Status.SUCCEEDED);
  }

  @Test
  void aShortLastOutputIsStoredInTheCommitOfItsEnd() {
    TrackerState tracker = cluster.site.startTracker();
    FakeProcess process = cluster.process("a");
    process.print("last");
    process.exit(Outcome.succeeded(0, Map.of()));

    cluster.site.deliver(tracker, worker.heartbeat(), new CompletableFuture<>());
    assertThat(log()).isEmpty();
    RunChanges changes = tracker.finishBatch().changes();
    cluster.site.store.commit(changes);
    assertThat(changes.attempts()).map(AttemptRecord::status).containsExactly(Status.SUCCEEDED);
    assertThat(log()).isEqualTo("last\n");
  }
}
