package dev.headway.jobtracker.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Runs random simulations and checks their invariants. {@code -Dheadway.seed=N} replays one seed,
 * and {@code -Dheadway.seeds=N} runs that many.
 */
class SimulationTest {
  private static final long DEFAULT_SEEDS = 1000;

  @Test
  void runsKeepTheRulesThroughFailuresKillsAndCrashes() {
    Long replayed = Long.getLong("headway.seed");
    long first = replayed == null ? 0 : replayed;
    long count = Long.getLong("headway.seeds", replayed == null ? DEFAULT_SEEDS : 1);
    Set<Status> endings = EnumSet.noneOf(Status.class);
    for (long seed = first; seed < first + count; seed++) {
      try {
        new Simulation(seed)
            .run()
            .forEach(run -> run.nodes().forEach(node -> endings.add(node.status)));
      } catch (AssertionError | RuntimeException failure) {
        throw new AssertionError(
            "Replay with -Dheadway.seed=" + seed + ". " + failure.getMessage(), failure);
      }
    }
    if (count >= DEFAULT_SEEDS) {
      assertThat(endings)
          .as("the endings that the histories reach")
          .containsAll(Stream.of(Status.values()).filter(Status::isFinal).toList());
    }
  }
}
