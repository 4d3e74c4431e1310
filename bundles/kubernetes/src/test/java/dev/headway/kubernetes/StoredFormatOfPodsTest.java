package dev.headway.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.worker.RunKey;
import dev.headway.core.worker.TaskId;
import dev.headway.internal.worker.AttemptId;
import dev.headway.testing.JsonFormat;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Pins what a worker must read after an upgrade in order to adopt its Pods. */
class StoredFormatOfPodsTest {
  @Test
  void theFilesOfAnAttemptKeepTheirFormat() throws IOException {
    JsonFormat.assertPinned(
        "attempt.txt", Map.of("attempt", StoredAttempt.class, "claim", StoredAttempt.Claim.class));
  }

  @Test
  void anAttemptKeepsTheNameOfItsPod() {
    assertThat(
            PodDefinition.nameOf(
                new AttemptId(new TaskId(new RunKey(12, 1_772_424_000_000L), 3, 0), 1)))
        .isEqualTo("headway-12-3-0-1-ce84ba76");
  }
}
