package dev.headway.tasktracker.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.core.task.PlanSummary;
import dev.headway.internal.worker.Outcome;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PlanOutcomesTest {
  private static final Outcome EXITED_WELL = Outcome.succeeded(0, Map.of());
  private static final PlanSummary FAILED = PlanSummary.refused(1, "Task map 0 failed.", 0);
  private static final PlanSummary SUCCEEDED =
      new PlanSummary(
          2, "", Status.SUCCEEDED, null, 0, 0, List.of(), List.of(), Map.of(), Map.of());

  @Test
  void aDriverThatIgnoresTheFailureOfItsLastPlanFails() {
    assertThat(PlanOutcomes.of(EXITED_WELL, List.of(FAILED), Set.of(1), null, true))
        .isEqualTo(Outcome.failed(0, "Task map 0 failed."));
  }

  @Test
  void aDriverThatMakesUpForAFailureSucceeds() {
    assertThat(PlanOutcomes.of(EXITED_WELL, List.of(FAILED, SUCCEEDED), Set.of(1, 2), null, true))
        .isEqualTo(EXITED_WELL);
  }
}
