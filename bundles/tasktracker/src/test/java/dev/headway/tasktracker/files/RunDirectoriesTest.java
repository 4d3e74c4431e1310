package dev.headway.tasktracker.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.worker.Action;
import dev.headway.project.ArchiveProjectReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunDirectoriesTest {
  private static final RunKey RUN = new RunKey(1, 1000);
  private static final String HASH = "abc";

  @TempDir Path home;
  private Path runs;
  private final ArchiveProjectReader reader = new ArchiveProjectReader();
  private final Queue<Runnable> background = new ArrayDeque<>();

  @BeforeEach
  void packAProject() throws IOException {
    runs = home.resolve("worker/runs");
    Path project = Files.createDirectory(home.resolve("project"));
    Files.writeString(project.resolve("a.job"), "type=noop");
    reader.pack(project, home.resolve(HASH), note -> {});
  }

  @Test
  void theJobsOfARunShareOneCopyMadeInTheBackground() throws IOException {
    RunDirectories directories = start();

    CompletableFuture<Path> first = directories.localise(RUN, "p", HASH, Action.RunFiles.FRESH);
    CompletableFuture<Path> second = directories.localise(RUN, "p", HASH, Action.RunFiles.FRESH);
    assertThat(runs).isEmptyDirectory();
    finishBackgroundWork();

    assertThat(first.join().resolve("a.job")).hasContent("type=noop");
    assertThat(second).isCompletedWithValue(first.join());
    assertThat(runs.toFile().list()).containsExactly("1-1000");
  }

  @Test
  void whatOneRunChangesAnotherDoesNotSeeEvenWithTheSameId() throws IOException {
    RunDirectories directories = start();
    Files.writeString(localise(directories, RUN).resolve("a.job"), "changed");

    assertThat(localise(directories, new RunKey(1, 2000)).resolve("a.job")).hasContent("type=noop");
  }

  @Test
  void aCopyThatFailsLeavesNothingAndIsTriedAgain() throws IOException {
    RunDirectories directories = start();
    Files.move(home.resolve(HASH), home.resolve("away"));

    assertThatThrownBy(() -> localise(directories, RUN))
        .hasRootCauseInstanceOf(NoSuchFileException.class);
    assertThat(home.resolve("worker/projects/p/runs")).isEmptyDirectory();

    Files.move(home.resolve("away"), home.resolve(HASH));
    assertThat(localise(directories, RUN).resolve("a.job")).exists();
  }

  @Test
  void aDamagedZipLeavesNothing() throws IOException {
    Files.writeString(home.resolve(HASH), "not a zip");
    RunDirectories directories = start();

    assertThatThrownBy(() -> localise(directories, RUN)).isInstanceOf(CompletionException.class);
    assertThat(home.resolve("worker/projects/p/runs")).isEmptyDirectory();
  }

  @Test
  void aDirectoryIsDeletedAtItsFirstExpiryAndNoSooner() throws IOException {
    RunDirectories directories = start();
    Path directory = localise(directories, RUN);
    assertThat(directories.held()).containsExactly(RUN);

    directories.expireAt(RUN, 50, false);
    directories.expireAt(RUN, 500, false);
    assertThat(directories.held()).isEmpty();

    deleteExpired(directories, 49);
    assertThat(directory).exists();
    deleteExpired(directories, 50);
    assertThat(runs).isEmptyDirectory();
  }

  @Test
  void pastTheirSizeTheKeptDirectoriesGoOldestFirst() throws IOException {
    RunDirectories directories = start();
    for (int id = 1; id <= 3; id++) {
      Files.write(localise(directories, new RunKey(id, 0)).resolve("out"), new byte[400]);
      directories.expireAt(new RunKey(id, 0), 100 + id, false);
    }
    deleteExpired(directories, 0);
    deleteExpired(directories, 0);
    assertThat(runs.toFile().list()).containsExactlyInAnyOrder("2-0", "3-0");
  }

  @Test
  void aNewJobOfTheRunCallsOffTheExpiry() throws IOException {
    RunDirectories directories = start();
    Path output = Files.writeString(localise(directories, RUN).resolve("out"), "kept");
    directories.expireAt(RUN, 50, false);

    localise(directories, RUN);
    deleteExpired(directories, 100);

    assertThat(output).hasContent("kept");
    assertThat(directories.held()).containsExactly(RUN);
  }

  @Test
  void aCopyThatExpiresWhileItIsMadeIsDeletedAfterwards() throws IOException {
    RunDirectories directories = start();
    CompletableFuture<Path> copy = directories.localise(RUN, "p", HASH, Action.RunFiles.FRESH);
    directories.expireAt(RUN, 50, false);

    deleteExpired(directories, 100);
    assertThat(copy.join()).exists();

    deleteExpired(directories, 100);
    assertThat(runs).isEmptyDirectory();
  }

  @Test
  void deletingRemovesAJobsLinksButNotWhatTheyPointAt() throws IOException {
    RunDirectories directories = start();
    Path directory = localise(directories, RUN);
    Files.createSymbolicLink(directory.resolve("folder"), home.resolve("project"));
    Files.createSymbolicLink(directory.resolve("file"), home.resolve("project/a.job"));
    Files.createSymbolicLink(directory.resolve("dangling"), home.resolve("missing"));

    directories.expireAt(RUN, 0, false);
    deleteExpired(directories, 0);

    assertThat(runs).isEmptyDirectory();
    assertThat(home.resolve("project/a.job")).hasContent("type=noop");
  }

  @Test
  void aRestartKeepsWholeCopiesAndClearsUnfinishedOnes() throws IOException {
    Files.writeString(localise(start(), RUN).resolve("out"), "kept");
    Files.writeString(
        Files.createDirectory(runs.resolve("2-1000.scratch-ff")).resolve("a.job"), "ty");

    RunDirectories restarted = start();

    assertThat(restarted.held()).containsExactly(RUN);
    assertThat(localise(restarted, RUN).resolve("out")).hasContent("kept");
    assertThat(runs.toFile().list()).containsExactly("1-1000");
  }

  @Test
  void pastTheirSizeThoseOfRunsThatSucceededGoBeforeThoseOfFailures() throws IOException {
    RunDirectories directories = start();
    for (int id = 1; id <= 3; id++) {
      Files.write(localise(directories, new RunKey(id, 0)).resolve("out"), new byte[400]);
      directories.expireAt(new RunKey(id, 0), 100 + id, id == 3);
    }

    deleteExpired(directories, 0);
    deleteExpired(directories, 0);

    assertThat(directories.present()).containsExactlyInAnyOrder(1L, 2L);
  }

  @Test
  void aDirectoryThatJobsHaveWorkedInIsNotReplacedByAnEmptyOne() throws IOException {
    RunDirectories directories = start();
    PathUtils.delete(localise(directories, RUN));

    assertThatThrownBy(() -> localise(directories, RUN, HASH, new Action.RunFiles(true, null, -1)))
        .hasCauseInstanceOf(InvalidJobException.class)
        .hasMessageContaining("directory has been deleted");
    assertThat(directories.present()).isEmpty();
    assertThat(localise(directories, RUN).resolve("a.job")).exists();
  }

  @Test
  void aRunThatResumesAnotherTakesItsDirectoryOver() throws IOException {
    RunDirectories directories = start();
    Files.writeString(localise(directories, RUN).resolve("out"), "kept");

    Path next =
        localise(directories, new RunKey(2, 2000), HASH, new Action.RunFiles(true, null, 1));

    assertThat(next.resolve("out")).hasContent("kept");
    assertThat(directories.held()).containsExactly(new RunKey(2, 2000));
  }

  @Test
  void aNewerVersionReplacesTheProjectsFilesAndLeavesThoseOfJobs() throws IOException {
    pack(
        "v1",
        Map.of(
            "load.sh",
            "old",
            "sql/gone.sql",
            "1",
            "seed",
            "empty",
            "dropped",
            "1",
            "kind",
            "file"));
    pack("v2", Map.of("load.sh", "new", "lib/added.py", "2", "seed", "empty", "kind/inner", "2"));
    RunDirectories directories = start();
    Path directory = localise(directories, RUN, "v1", Action.RunFiles.FRESH);
    Files.writeString(directory.resolve("staged"), "by a job");
    Files.writeString(directory.resolve("seed"), "filled by a job");
    Files.writeString(directory.resolve("dropped"), "rewritten by a job");

    localise(directories, RUN, "v2", new Action.RunFiles(true, "v1", -1));

    assertThat(contents(directory))
        .containsOnly(
            entry("load.sh", "new"),
            entry("lib/added.py", "2"),
            entry("kind/inner", "2"),
            entry("staged", "by a job"),
            entry("seed", "filled by a job"),
            entry("dropped", "rewritten by a job"));
    assertThat(directory.resolve("sql")).doesNotExist();
  }

  @Test
  void whatAJobDeletedComesBackOnlyIfTheNewVersionChangesIt() throws IOException {
    pack(
        "v1", Map.of("bad.csv", "1", "in/done.csv", "1", "sql/same.sql", "1", "sql/load.sql", "1"));
    pack(
        "v2", Map.of("bad.csv", "1", "in/done.csv", "1", "sql/same.sql", "1", "sql/load.sql", "2"));
    RunDirectories directories = start();
    Path directory = localise(directories, RUN, "v1", Action.RunFiles.FRESH);
    for (String name : List.of("bad.csv", "in", "sql")) {
      PathUtils.delete(directory.resolve(name));
    }

    localise(directories, RUN, "v2", new Action.RunFiles(true, "v1", -1));

    assertThat(contents(directory)).containsOnly(entry("sql/load.sql", "2"));
    assertThat(directory.resolve("in")).doesNotExist();
  }

  @Test
  void aVersionIsAppliedOnceEvenAcrossARestartAndTheNextIsAppliedToIt() throws IOException {
    pack("v1", Map.of("load.sh", "1"));
    pack("v2", Map.of("load.sh", "2", "only2", "2"));
    pack("v3", Map.of("load.sh", "3"));
    Action.RunFiles moved = new Action.RunFiles(true, "v1", -1);
    Path directory = localise(start(), RUN, "v1", Action.RunFiles.FRESH);
    localise(start(), RUN, "v2", moved);
    Files.writeString(directory.resolve("load.sh"), "edited by a job");

    RunDirectories restarted = start();
    localise(restarted, RUN, "v2", moved);
    assertThat(directory.resolve("load.sh")).hasContent("edited by a job");
    localise(restarted, RUN, "v3", moved);
    assertThat(contents(directory)).containsOnly(entry("load.sh", "3"));

    restarted.expireAt(RUN, 0, true);
    deleteExpired(restarted, 0);
    assertThat(runs).isEmptyDirectory();
  }

  @Test
  void aNewerVersionIsNotWrittenThroughAJobsLink() throws IOException {
    pack("v1", Map.of("sql/load.sql", "1", "old/gone", "1"));
    pack("v2", Map.of("sql/load.sql", "2"));
    Path outside = Files.createDirectory(home.resolve("outside"));
    Files.writeString(outside.resolve("gone"), "1");
    RunDirectories directories = start();
    Path directory = localise(directories, RUN, "v1", Action.RunFiles.FRESH);
    for (String name : List.of("sql", "old")) {
      PathUtils.delete(directory.resolve(name));
      Files.createSymbolicLink(directory.resolve(name), outside);
    }

    localise(directories, RUN, "v2", new Action.RunFiles(true, "v1", -1));

    assertThat(contents(outside)).containsOnly(entry("gone", "1"));
    assertThat(directory.resolve("sql/load.sql")).hasContent("2");
  }

  private void pack(String hash, Map<String, String> files) throws IOException {
    Path project = home.resolve("source-" + hash);
    for (Map.Entry<String, String> file : files.entrySet()) {
      Files.createDirectories(project.resolve(file.getKey()).getParent());
      Files.writeString(project.resolve(file.getKey()), file.getValue());
    }
    reader.pack(project, home.resolve(hash), note -> {});
  }

  private static Map<String, String> contents(Path directory) throws IOException {
    Map<String, String> contents = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(directory)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        contents.put(directory.relativize(file).toString(), Files.readString(file));
      }
    }
    return contents;
  }

  private RunDirectories start() throws IOException {
    ProjectCache cache =
        new ProjectCache(
            home.resolve("cache"), 1 << 20, hash -> Files.newInputStream(home.resolve(hash)));
    return new RunDirectories(
        new RunDirectoryIndex(home.resolve("worker")),
        Optional.empty(),
        new ProjectUnpacker(cache, reader),
        new SpareCopies(
            home.resolve("spare"), new ProjectUnpacker(cache, reader), 0, background::add),
        PathUtils::delete,
        background::add,
        1000);
  }

  private Path localise(RunDirectories directories, RunKey run) {
    return localise(directories, run, HASH, Action.RunFiles.FRESH);
  }

  private Path localise(
      RunDirectories directories, RunKey run, String hash, Action.RunFiles runFiles) {
    CompletableFuture<Path> directory = directories.localise(run, "p", hash, runFiles);
    finishBackgroundWork();
    assertThat(directory).isDone();
    return directory.join();
  }

  private void deleteExpired(RunDirectories directories, long now) {
    directories.deleteExpired(now);
    finishBackgroundWork();
  }

  private void finishBackgroundWork() {
    while (!background.isEmpty()) {
      background.remove().run();
    }
  }
}
