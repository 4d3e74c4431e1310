package dev.headway.jobtracker.lifecycle;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtracker.fake.NodeSpec;
import dev.headway.jobtracker.fake.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PipelinedJobsTest {
  private static final NodeSpec CHAIN =
      flow("f", job("a"), flow("inner", job("b"), job("c", "b")).after("a"), job("d", "inner"));

  private final TestCluster cluster = TestCluster.withSlots(9);

  private void follow(NodeSpec flow, int level) {
    cluster.submit(
        flow, RunOptions.DEFAULT.withConcurrency(RunOptions.Concurrency.PIPELINE, level));
  }

  /**
   * Ends all running jobs, round after round, and returns which jobs ran together in each round.
   */
  private String rounds() {
    StringJoiner rounds = new StringJoiner(" | ");
    while (!cluster.running().isEmpty()) {
      rounds.add(
          cluster
              .processes()
              .map(process -> process.id().run().id() + process.launch().name())
              .sorted()
              .collect(Collectors.joining(" ")));
      cluster
          .processes()
          .toList()
          .forEach(process -> cluster.exit(process, Outcome.succeeded(0, Map.of())));
      cluster.restartAndReconnect();
    }
    return rounds.toString();
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1a | 1b 2a | 1c 2b | 1d 2c | 2d",
    "2, 1a | 1b | 1c 2a | 1d 2b | 2c | 2d",
    "3, 1a | 1b | 1c | 1d | 2a | 2b | 2c | 2d"
  })
  void eachLevelKeepsItsDistance(int level, String expected) {
    cluster.submit(CHAIN);
    follow(CHAIN, level);
    assertThat(rounds()).isEqualTo(expected);
  }

  @Test
  void aWaitingJobHoldsNoSlotAndNamesWhatItWaitsFor() {
    cluster.submit(CHAIN);
    follow(CHAIN, 1);
    assertThat(cluster.statuses()).startsWith("RUNNING: a QUEUED");
    assertThat(cluster.node("a").reason())
        .isEqualTo("Waiting for a in run 1, which this run is pipelined behind.");
    assertThat(cluster.running()).hasSize(1);
  }

  @Test
  void aFlowThatIsSkippedAheadHoldsNothingUp() {
    cluster.submit(CHAIN, RunOptions.DEFAULT.withDisabled(List.of("inner")));
    follow(CHAIN, 2);
    assertThat(rounds()).isEqualTo("1a | 1d 2a | 2b | 2c | 2d");
  }

  @Test
  void aFailureInTheEarlierRunReleasesAJobAndANewJobDoesNotWait() {
    cluster.submit(CHAIN);
    follow(flow("f", job("a"), job("new")), 1);
    assertThat(cluster.running()).containsExactly("a", "new");
    cluster.fail("a");
    assertThat(rounds()).isEqualTo("2a 2new");
  }

  @Test
  void aRunThatIsCancelledWhileItWaitsNeverStarts() {
    cluster.submit(flow("f", job("a")));
    follow(flow("f", job("a")), 1);
    cluster.cancel();
    assertThat(rounds()).isEqualTo("1a");
  }

  @Test
  void aJobThatHasNoSlotYetWaitsAgainIfTheOneAheadIsRetried() {
    TestCluster narrow = TestCluster.withSlots(1);
    NodeSpec pair = flow("f", job("a"), job("b"));
    narrow.submit(pair);
    narrow.submit(pair, RunOptions.DEFAULT.withConcurrency(RunOptions.Concurrency.PIPELINE, 1));
    narrow.fail("a");
    narrow.control(1, RunControl.RETRY);
    assertThat(narrow.node("a").reason()).startsWith("Waiting for a in run 1");
  }
}
