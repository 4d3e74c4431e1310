package dev.headway.tasktracker.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.project.ArchiveProjectReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpareCopiesTest {
  @TempDir Path home;
  private Path root;
  private ProjectCache cache;
  private final ArchiveProjectReader reader = new ArchiveProjectReader();

  @BeforeEach
  void packTwoVersions() throws IOException {
    root = home.resolve("spare");
    cache =
        new ProjectCache(
            home.resolve("cache"), 0, hash -> Files.newInputStream(home.resolve(hash)));
    for (String version : List.of("one", "two")) {
      Path project = Files.createDirectory(home.resolve("project-" + version));
      Files.writeString(project.resolve("a.job"), "type=noop\nversion=" + version);
      reader.pack(project, home.resolve(version), note -> {});
    }
  }

  private SpareCopies start(long maxBytes) {
    return new SpareCopies(root, new ProjectUnpacker(cache, reader), maxBytes, Runnable::run);
  }

  private Path run(SpareCopies spares, String project, String version) throws IOException {
    Path directory = home.resolve(UUID.randomUUID().toString());
    spares.moveOrUnpack(project, version, directory);
    spares.replenish(project, version);
    return directory.resolve("a.job");
  }

  @Test
  void aLaterRunNeedsNoArchiveAndSeesNoChangeOfAnEarlierRun() throws IOException {
    SpareCopies spares = start(1000);
    Files.writeString(run(spares, "p", "one"), "changed");
    Files.delete(home.resolve("one"));

    assertThat(run(spares, "p", "one")).content().endsWith("version=one");
    assertThatThrownBy(() -> run(spares, "p", "one")).isInstanceOf(NoSuchFileException.class);
    assertThat(root).isEmptyDirectory();
  }

  @Test
  void aNewVersionReplacesTheCopyOfTheOld() throws IOException {
    SpareCopies spares = start(1000);
    run(spares, "p", "one");
    assertThat(run(spares, "p", "two")).content().endsWith("version=two");
    assertThat(root.toFile().list()).hasSize(1);
  }

  @Test
  void aCopyThatHasBeenDeletedIsUnpackedAgain() throws IOException {
    SpareCopies spares = start(1000);
    run(spares, "p", "one");
    PathUtils.deleteDirectory(root);
    assertThat(run(spares, "p", "one")).content().endsWith("version=one");
  }

  @Test
  void copiesAreDeletedOverTheLimitOnAFullDiskAndAtAStart() throws IOException {
    SpareCopies spares = start(50);
    for (String project : List.of("p", "q", "r")) {
      run(spares, project, "one");
    }
    spares.sweep(false);
    assertThat(root.toFile().list()).hasSize(2);

    spares.sweep(true);
    run(spares, "p", "one");
    assertThat(root).isEmptyDirectory();

    run(start(50), "p", "one");
    assertThat(root).isNotEmptyDirectory();
    start(50);
    assertThat(root).isEmptyDirectory();
  }
}
