package dev.headway.jobtracker.state;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.internal.cluster.RestoreHold;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.TestCluster;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RestoreHoldTest {
  private final TestCluster cluster = TestCluster.withoutWorkers();
  private final FakeWorker worker = cluster.connect(new FakeWorker("w1", 4));

  private void restore() {
    cluster.site.store.markRestored();
    cluster.restartTracker();
  }

  @Test
  void aJobThatStillRunsIsFollowedAndItsChildWaitsAndSaysWhy() {
    cluster.submit(flow("f", job("a"), job("b", "a")));
    restore();
    cluster.connect(worker);
    assertThat(cluster.node("a").reason()).isNull();
    cluster.succeed("a");

    assertThat(cluster.running()).isEmpty();
    assertThat(cluster.node("b").reason()).isEqualTo(RestoreHold.REASON);
    cluster.endHold();
    assertThat(cluster.running()).containsExactly("b");
  }

  @Test
  void anAttemptUnknownToItsWorkerWaitsForTheHoldToEndAndIsRerunWithoutRetries() {
    cluster.submit(flow("f", job("a")));
    restore();
    cluster.connect(new FakeWorker("w1", 4));
    cluster.advanceTime(Duration.ofMinutes(11));
    assertThat(cluster.running()).isEmpty();
    assertThat(cluster.node("a").reason()).isEqualTo(RestoreHold.REASON);

    cluster.endHold();
    assertThat(cluster.process("a").id().number()).isEqualTo(1);
    cluster.succeed("a");
    assertThat(cluster.statuses()).isEqualTo("SUCCEEDED: a SUCCEEDED");
  }

  @Test
  void anAbandonedAttemptEndsWithoutAProcess() {
    cluster.submit(flow("f", job("a"), job("b", "a")));
    restore();
    cluster.connect(new FakeWorker("w1", 4));
    cluster.cancel();
    cluster.confirmKills();
    cluster.endHold();

    assertThat(cluster.run().status()).isEqualTo(Status.KILLED);
    assertThat(cluster.running()).isEmpty();
  }

  @Test
  void whatStartedSinceTheBackupIsLeftAloneUntilTheHoldEnds() {
    cluster.submit(flow("f", job("a")));
    TestCluster restored = TestCluster.withoutWorkers();
    restored.site.clock.advance(1000);
    restored.site.store.markRestored();
    restored.restartTracker();
    worker.restart();
    restored.connect(worker);
    assertThat(restored.process("a").isKilling()).isFalse();
    assertThat(worker.directories().values()).containsExactly(Optional.empty());

    restored.endHold();
    assertThat(restored.process("a").isKilling()).isTrue();
  }

  @Test
  void aLoneServerInANewHomeDoesNotWaitForItsOldWorker() {
    cluster.submit(flow("f", job("a")));
    restore();
    FakeWorker successor = cluster.connect(new FakeWorker("w2", 4));
    cluster.endHold();

    assertThat(successor.running()).hasSize(1);
  }
}
