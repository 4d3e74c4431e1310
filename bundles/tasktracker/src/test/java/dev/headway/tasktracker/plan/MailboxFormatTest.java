package dev.headway.tasktracker.plan;

import dev.headway.core.task.Briefing;
import dev.headway.core.task.Plan;
import dev.headway.testing.JsonFormat;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Pins the format, because jobs' own processes read and write these files as the manual describes.
 */
class MailboxFormatTest {
  @Test
  void theFilesKeepTheirFormat() throws IOException {
    JsonFormat.assertPinned(
        "mailbox.txt",
        Map.of(
            "news",
            AttemptMailbox.ProgressReport.class,
            "briefings",
            Briefing.class,
            "plan.json",
            Plan.class));
  }
}
