package dev.headway.jobtracker.lifecycle;

import static dev.headway.jobtracker.fake.Sketch.flow;
import static dev.headway.jobtracker.fake.Sketch.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtracker.fake.Bench;
import dev.headway.jobtracker.fake.Sketch;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PipelinesTest {
  private static final Sketch CHAIN =
      flow("f", job("a"), flow("inner", job("b"), job("c", "b")).after("a"), job("d", "inner"));

  private final Bench bench = Bench.withSlots(9);

  private void follow(Sketch flow, int level) {
    bench.submit(flow, RunOptions.DEFAULT.withConcurrency(RunOptions.Concurrency.PIPELINE, level));
  }

  /**
   * Ends all running jobs, round after round, and returns which jobs ran together in each round.
   */
  private String rounds() {
    StringJoiner rounds = new StringJoiner(" | ");
    while (!bench.running().isEmpty()) {
      rounds.add(
          bench
              .processes()
              .map(process -> process.id().run().id() + process.launch().name())
              .sorted()
              .collect(Collectors.joining(" ")));
      bench
          .processes()
          .toList()
          .forEach(process -> bench.exit(process, Outcome.succeeded(0, Map.of())));
      bench.restartAndReconnect();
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
    bench.submit(CHAIN);
    follow(CHAIN, level);
    assertThat(rounds()).isEqualTo(expected);
  }

  @Test
  void aWaitingJobHoldsNoSlotAndNamesWhatItWaitsFor() {
    bench.submit(CHAIN);
    follow(CHAIN, 1);
    assertThat(bench.statuses()).startsWith("RUNNING: a QUEUED");
    assertThat(bench.node("a").reason())
        .isEqualTo("Waiting for a in run 1, which this run is pipelined behind.");
    assertThat(bench.running()).hasSize(1);
  }

  @Test
  void aFlowThatIsSkippedAheadHoldsNothingUp() {
    bench.submit(CHAIN, RunOptions.DEFAULT.withDisabled(List.of("inner")));
    follow(CHAIN, 2);
    assertThat(rounds()).isEqualTo("1a | 1d 2a | 2b | 2c | 2d");
  }

  @Test
  void aFailureAheadLetsGoAndAJobThatIsNewDoesNotWait() {
    bench.submit(CHAIN);
    follow(flow("f", job("a"), job("new")), 1);
    assertThat(bench.running()).containsExactly("a", "new");
    bench.fail("a");
    assertThat(rounds()).isEqualTo("2a 2new");
  }

  @Test
  void aRunThatIsCancelledWhileItWaitsNeverStarts() {
    bench.submit(flow("f", job("a")));
    follow(flow("f", job("a")), 1);
    bench.cancel();
    assertThat(rounds()).isEqualTo("1a");
  }

  @Test
  void aJobThatHasNoSlotYetWaitsAgainIfTheOneAheadIsRetried() {
    Bench narrow = Bench.withSlots(1);
    Sketch pair = flow("f", job("a"), job("b"));
    narrow.submit(pair);
    narrow.submit(pair, RunOptions.DEFAULT.withConcurrency(RunOptions.Concurrency.PIPELINE, 1));
    narrow.fail("a");
    narrow.control(1, RunControl.RETRY);
    assertThat(narrow.node("a").reason()).startsWith("Waiting for a in run 1");
  }
}
