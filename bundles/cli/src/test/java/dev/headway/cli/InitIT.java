package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class InitIT extends LocalFixture {

  @Test
  void aNewProjectRunsAtOnceAndPointsToItsSchema() throws Exception {
    Files.createDirectories(project().resolve(".git"));

    assertThat(says(0, "init")).contains("headway run");

    assertThat(says(0, "validate", "--strict", "--env", "prod"))
        .isEqualTo("The project is valid in the environment prod. It has 1 flow: daily.\n");
    assertThat(says(0, "run")).contains("2 succeeded");
    assertThat(project().resolve(".headwayignore")).exists();
    assertThat(project().resolve("daily.flow"))
        .content()
        .startsWith("# yaml-language-server: $schema=flow.schema.json\n");
    assertThat(project().resolve("flow.schema.json"))
        .content()
        .isEqualTo(new InProcessCli(folder).says(0, "schema"));
  }

  @Test
  void nothingIsOverwritten() throws Exception {
    Path own = write("daily.flow", "mine");

    assertThat(says(2, "init")).contains("not empty");
    assertThat(new InProcessCli(folder).says(2, "init", own)).contains("is a file");
    assertThat(says(2, "init", "--name", "x")).contains("for a job type");
    assertThat(own).hasContent("mine");
  }
}
