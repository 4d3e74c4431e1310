package dev.headway.run.platform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.server.ProjectFiles;
import org.junit.jupiter.api.Test;

class DockerIT extends ContainerContract {
  DockerIT() {
    super("docker");
  }

  @Test
  void anImageThatCannotBePulledFailsTheJobWithTheEnginesError() throws Exception {
    assertThat(
            client
                .start(ProjectFiles.script("true", "headway.image=127.0.0.1:1/missing"), "job")
                .ends("FAILED")
                .reason("job"))
        .startsWith("The image 127.0.0.1:1/missing:latest could not be pulled.")
        .contains("connection refused");
  }
}
