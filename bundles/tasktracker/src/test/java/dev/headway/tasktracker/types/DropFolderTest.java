package dev.headway.tasktracker.types;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DropFolderTest {
  @TempDir Path folder;

  @Test
  void aJarArrivesOnceWhenItHasStoppedGrowing() throws IOException {
    DropFolder drops = new DropFolder(folder);
    drops.scan();
    Path jar = Files.writeString(folder.resolve("a.JAR"), "half");
    Files.writeString(folder.resolve("._a.jar"), "what macOS adds");

    assertThat(drops.scan().arrived()).isEmpty();
    Files.writeString(jar, "half and the rest");
    assertThat(drops.scan().arrived()).isEmpty();
    assertThat(drops.scan().arrived()).containsExactly(jar);
    assertThat(drops.scan().arrived()).isEmpty();
  }

  @Test
  void aJarThatIsGoneForAMomentHasNotLeft() throws IOException {
    Path jar = Files.writeString(folder.resolve("a.jar"), "old");
    DropFolder drops = new DropFolder(folder);
    assertThat(drops.scan().jars()).contains(Set.of("a.jar"));

    Files.delete(jar);

    assertThat(drops.scan().jars()).isEmpty();
    assertThat(drops.scan().jars()).contains(Set.of());
  }
}
