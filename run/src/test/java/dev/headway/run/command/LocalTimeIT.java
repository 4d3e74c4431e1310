package dev.headway.run.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.testing.server.ProjectFiles;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Logical times and schedule previews, in commands that need no server. */
class LocalTimeIT {
  @TempDir Path folder;

  @Test
  void aPreviewPrintsOneTimeToALine() throws Exception {
    assertThat(
            Headway.run(
                    folder,
                    "schedule",
                    "preview",
                    "30 2 * * *",
                    "--zone",
                    "America/New_York",
                    "--from",
                    "2026-03-07T00:00",
                    "--count",
                    2)
                .out())
        .isEqualTo("2026-03-07T02:30:00-05:00\n2026-03-08T03:00:00-04:00\n");
  }

  @Test
  void aLocalRunTakesADate() throws Exception {
    Path project =
        ProjectFiles.script(
                "echo \"$HEADWAY_LOGICAL_DATE after $DAY\"",
                "env.DAY=$(logical('-1d', 'yyyyMMdd'))")
            .writeTo(folder.resolve("p"));
    assertThat(Headway.run(folder, "run", project, "--date", "2024-03-01").out())
        .contains("2024-03-01 after 20240229");
  }
}
