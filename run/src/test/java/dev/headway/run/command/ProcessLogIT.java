package dev.headway.run.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import dev.headway.run.harness.Server;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The log and the metrics of a server itself. */
class ProcessLogIT {
  @TempDir Path folder;

  @Test
  void theFirstPasswordIsPrintedButNeverWrittenToTheFile() throws Exception {
    try (Server server = new Server(folder).withVariable("HEADWAY_ADMIN_PASSWORD", "").start()) {
      String printed = server.stop().errors();

      assertThat(printed).contains("shown only once", "INFO Headway is ready");
      assertThat(server.home().resolve("logs/headway.log"))
          .content()
          .contains("INFO Headway is ready", "Headway has stopped")
          .doesNotContain("shown only once");
    }
  }

  @Test
  void jsonLinesNameTheRunAndTheAttemptAndTheHistogramsCount() throws Exception {
    try (Server server =
        new Server(folder)
            .withSettings(
                "headway.logging.format=json", "headway.logging.level=debug", "headway.mistyped=1")
            .start()) {
      Rest admin = server.rest();
      admin.awaitStatus(
          admin.submit(admin.newProject(ProjectFiles.script("true")), "job", ""), "SUCCEEDED");

      assertThat(server.http().get("/metrics").body())
          .contains("headway_queue_wait_seconds_count{queue=\"default\"} 1\n")
          .containsPattern("headway_commit_seconds_count [1-9]")
          .containsPattern("headway_heartbeat_seconds_count [1-9]");
      assertThat(
              server
                  .stop()
                  .errors()
                  .lines()
                  .map(line -> JsonParser.parseString(line).getAsJsonObject()))
          .filteredOn(
              line ->
                  line.get("formattedMessage")
                      .getAsString()
                      .equals("The attempt has ended as SUCCEEDED."))
          .singleElement()
          .satisfies(
              line -> {
                assertThat(line.getAsJsonObject("mdc").get("run").getAsString()).isEqualTo("1");
                assertThat(line.getAsJsonObject("mdc").get("attempt").getAsString())
                    .matches("1-\\d+_1_0_0");
              });
      assertThat(server.home().resolve("logs/headway.log")).content().contains("headway.mistyped");
    }
  }
}
