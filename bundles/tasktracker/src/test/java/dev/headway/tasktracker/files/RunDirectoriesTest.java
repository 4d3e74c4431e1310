package dev.headway.tasktracker.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.worker.RunKey;
import dev.headway.project.ArchiveProjectReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunDirectoriesTest {
  private static final RunKey RUN = new RunKey(1, 1000);
  private static final String HASH = "abc";

  @TempDir Path home;
  @TempDir Path runs;
  private final ArchiveProjectReader reader = new ArchiveProjectReader();
  private final Queue<Runnable> background = new ArrayDeque<>();

  @BeforeEach
  void packAProject() throws IOException {
    Path project = Files.createDirectory(home.resolve("project"));
    Files.writeString(project.resolve("a.job"), "type=noop");
    reader.pack(project, home.resolve(HASH));
  }

  @Test
  void theJobsOfARunShareOneCopyMadeInTheBackground() throws IOException {
    RunDirectories directories = start();

    CompletableFuture<Path> first = directories.localise(RUN, HASH);
    CompletableFuture<Path> second = directories.localise(RUN, HASH);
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
    assertThat(runs).isEmptyDirectory();

    Files.move(home.resolve("away"), home.resolve(HASH));
    assertThat(localise(directories, RUN).resolve("a.job")).exists();
  }

  @Test
  void aDamagedZipLeavesNothing() throws IOException {
    Files.writeString(home.resolve(HASH), "not a zip");
    RunDirectories directories = start();

    assertThatThrownBy(() -> localise(directories, RUN)).isInstanceOf(CompletionException.class);
    assertThat(runs).isEmptyDirectory();
  }

  @Test
  void aDirectoryIsDeletedAtItsFirstExpiryAndNoSooner() throws IOException {
    RunDirectories directories = start();
    Path directory = localise(directories, RUN);
    assertThat(directories.held()).containsExactly(RUN);

    directories.expireAt(RUN, 50);
    directories.expireAt(RUN, 500);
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
      directories.expireAt(new RunKey(id, 0), 100 + id);
    }
    deleteExpired(directories, 0);
    deleteExpired(directories, 0);
    assertThat(runs.toFile().list()).containsExactlyInAnyOrder("2-0", "3-0");
  }

  @Test
  void aNewJobOfTheRunCallsOffTheExpiry() throws IOException {
    RunDirectories directories = start();
    Path output = Files.writeString(localise(directories, RUN).resolve("out"), "kept");
    directories.expireAt(RUN, 50);

    localise(directories, RUN);
    deleteExpired(directories, 100);

    assertThat(output).hasContent("kept");
    assertThat(directories.held()).containsExactly(RUN);
  }

  @Test
  void aCopyThatExpiresWhileItIsMadeIsDeletedAfterwards() throws IOException {
    RunDirectories directories = start();
    CompletableFuture<Path> copy = directories.localise(RUN, HASH);
    directories.expireAt(RUN, 50);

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

    directories.expireAt(RUN, 0);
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

  private RunDirectories start() throws IOException {
    ProjectCache cache =
        new ProjectCache(
            home.resolve("cache"), 1 << 20, hash -> Files.newInputStream(home.resolve(hash)));
    return new RunDirectories(runs, cache, reader, PathUtils::delete, background::add, 1000);
  }

  private Path localise(RunDirectories directories, RunKey run) {
    CompletableFuture<Path> directory = directories.localise(run, HASH);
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
