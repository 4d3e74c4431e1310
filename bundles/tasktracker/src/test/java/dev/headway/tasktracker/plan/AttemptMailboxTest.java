package dev.headway.tasktracker.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.worker.AttemptId;
import dev.headway.tasktracker.launch.AttemptFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AttemptMailboxTest {
  @TempDir Path folder;

  @Test
  void aWorkerThatIsBeingStoppedRefusesNoPlan() throws IOException {
    AttemptFiles files =
        new AttemptFiles(folder, folder, AttemptId.parse("1-1000_1_0_0").orElseThrow());
    AttemptMailbox.create(files);
    Files.writeString(files.scratch().resolve("plan-1.zip"), "not a zip");
    AttemptMailbox mailbox = new AttemptMailbox(files, zip -> "hash", Clock.systemUTC(), () -> {});
    mailbox.openIfCreated();

    Thread.currentThread().interrupt();
    boolean isSent = mailbox.collect();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(isSent).isFalse();
    assertThat(files.briefings()).isEmptyFile();

    assertThat(mailbox.collect()).isTrue();
    assertThat(files.briefings()).isNotEmptyFile();
  }
}
