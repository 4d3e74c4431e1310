package dev.headway.jobtracker.run;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.TestCluster;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CancelTest {
  private final TestCluster cluster = TestCluster.withSlots(1);

  @Test
  void aRunIsKilledOnlyOnceItsProcessesAreGone() {
    cluster.submit(
        flow("f", job("a").with("retries", "3"), job("b"), job("c", "a").when("all_done")));
    cluster.cancel();
    assertThat(cluster.statuses()).isEqualTo("KILLING: a KILLING, b KILLED, c READY");
    cluster.confirmKills();
    assertThat(cluster.statuses()).isEqualTo("KILLED: a KILLED, b KILLED, c CANCELLED");
    assertThat(cluster.run().reason()).isEqualTo("Cancelled by bob.");
  }

  @Test
  void aRunThatNeverHadASlotEndsKilled() {
    TestCluster idle = TestCluster.withoutWorkers();
    idle.submit(flow("f", job("a"), job("b", "a")));
    idle.cancel();
    idle.connect(new FakeWorker("w1", 1));
    assertThat(idle.statuses()).isEqualTo("KILLED: a KILLED, b CANCELLED");
    assertThat(idle.running()).isEmpty();
  }

  @Test
  void aJobThatSucceedsBeforeTheKillArrivesHasSucceeded() {
    cluster.submit(flow("f", job("a"), job("b", "a")));
    cluster.cancel();
    cluster.succeed("a");
    assertThat(cluster.statuses()).isEqualTo("KILLED: a SUCCEEDED, b CANCELLED");
  }

  @ParameterizedTest
  @CsvSource({"retries, 3, FAILED", "job.succeed.on.failure, true, FAILED_SUCCEEDED"})
  void aJobThatFailsBeforeTheKillArrivesKeepsItsOutcomeAndIsNotRetried(
      String key, String value, Status expected) {
    cluster.submit(flow("f", job("a").with(key, value)));
    cluster.cancel();
    cluster.fail("a");
    assertThat(cluster.statuses()).isEqualTo("KILLED: a " + expected);
  }

  @Test
  void aKillThatNobodyConfirmsDoesNotCallTheJobKilled() {
    cluster.submit(flow("f", job("a")));
    cluster.cancel();
    cluster.restartTracker();
    cluster.advanceTime(Duration.ofMinutes(10));
    assertThat(cluster.statuses()).isEqualTo("KILLED: a FAILED");
    assertThat(cluster.node("a").reason()).contains("may still be running");
  }

  @Test
  void aRetryThatIsWaitingNeverStarts() {
    cluster.submit(flow("f", job("a").with("retries", "1").with("retry.backoff", "5000")));
    cluster.fail("a");
    cluster.cancel();
    cluster.advanceTime(Duration.ofSeconds(10));
    assertThat(cluster.statuses()).isEqualTo("KILLED: a KILLED");
    assertThat(cluster.running()).isEmpty();
  }
}
