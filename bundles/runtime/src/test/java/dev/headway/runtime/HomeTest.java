package dev.headway.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HomeTest {
  @TempDir Path root;

  @Test
  void aCopyAtTheSamePathHasAnotherIdentity() throws IOException {
    Home home = new Home(root.resolve("home"));
    String original = home.identity();
    assertThat(home.identity()).isEqualTo(original);

    Path aside = Files.move(home.folder(), root.resolve("aside"));
    Files.copy(
        aside.resolve("store/server.id"),
        Files.createDirectories(home.folder().resolve("store")).resolve("server.id"));

    assertThat(home.identity()).isNotEqualTo(original);
  }
}
