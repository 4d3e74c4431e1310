package dev.headway.application.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.internal.run.NodeView;
import dev.headway.internal.worker.AttemptDetails;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RunEstimateTest {
  private static final long NOW = 1_000_000;
  private static final Map<String, JobHistory> JOBS =
      Map.of("a", usually(10_000), "b", usually(20_000), "c", usually(5_000), "d", usually(5_000));

  private static JobHistory usually(long millis) {
    return new JobHistory(Optional.of(DurationTrend.of(millis)), List.of(), false);
  }

  private static NodeView node(
      String id, Status status, long start, List<String> parents, List<NodeView> inner) {
    return new NodeView(
        id,
        id,
        "command",
        inner.isEmpty() ? null : id,
        parents,
        null,
        null,
        status,
        0,
        start,
        -1,
        start,
        null,
        null,
        1,
        AttemptDetails.NONE,
        null,
        List.of(),
        Map.of(),
        inner);
  }

  /** The job a comes first, then b and c side by side, and then d. */
  private static NodeView diamond(long elapsedInA, Status ofB) {
    return node(
        "f",
        Status.RUNNING,
        0,
        List.of(),
        List.of(
            node("d", Status.READY, -1, List.of("b", "c"), List.of()),
            node("a", Status.RUNNING, NOW - elapsedInA, List.of(), List.of()),
            node("b", ofB, -1, List.of("a"), List.of()),
            node("c", Status.READY, -1, List.of("a"), List.of())));
  }

  @Test
  void aRunEndsAfterWhatIsLeftOfItsLongestPath() {
    assertThat(RunEstimate.of(diamond(4_000, Status.READY), JOBS, 30_000, NOW))
        .contains(new RunEstimate(NOW + 6_000 + 20_000 + 5_000, 30_000, Optional.empty()));
  }

  @Test
  void aDisabledJobTakesNoTime() {
    assertThat(
            RunEstimate.of(diamond(4_000, Status.DISABLED), JOBS, 35_000, NOW)
                .map(RunEstimate::endTime))
        .contains(NOW + 6_000 + 5_000 + 5_000);
  }

  @Test
  void aFlowWhoseJobsUsuallyTakeTurnsIsGivenTheirSum() {
    assertThat(
            RunEstimate.of(diamond(4_000, Status.READY), JOBS, 40_000, NOW)
                .map(RunEstimate::endTime))
        .contains(NOW + 36_000);
  }

  @Test
  void aJobThatIsFarPastItsUsualDurationIsNamedAndTheEndIsStillToCome() {
    RunEstimate estimate =
        RunEstimate.of(diamond(100_000, Status.READY), JOBS, 30_000, NOW).orElseThrow();

    assertThat(estimate.slowJob()).contains("a");
    assertThat(estimate.endTime()).isEqualTo(NOW + 25_000);
  }

  @Test
  void thereIsNoEstimateIfARemainingJobIsNew() {
    assertThat(RunEstimate.of(diamond(0, Status.READY), Map.of("a", usually(1)), 35_000, NOW))
        .isEmpty();
  }
}
