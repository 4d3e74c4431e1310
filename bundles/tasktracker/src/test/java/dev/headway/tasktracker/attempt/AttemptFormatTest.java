package dev.headway.tasktracker.attempt;

import dev.headway.internal.worker.Outcome;
import dev.headway.testing.JsonFormat;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Pins the format, because an upgraded worker reads the files that the previous release left in its
 * folder.
 */
class AttemptFormatTest {
  @Test
  void theRecordOfAnAttemptKeepsItsFormat() throws IOException {
    JsonFormat.assertPinned(
        "attempt.txt", Map.of("attempt", AttemptMetadata.class, "stop.kind", Outcome.Kind.class));
  }
}
