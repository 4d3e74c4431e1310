package dev.headway.tasktracker.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.worker.RunKey;
import dev.headway.internal.io.Folders;
import dev.headway.internal.worker.Action;
import dev.headway.project.ArchiveProjectReader;
import dev.headway.tasktracker.os.UntrustedFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests which run directories a worker trusts after a reboot, and after jobs have tampered with
 * them.
 */
class RunDirectoryIndexTest {
  private static final RunKey RUN = new RunKey(1, 1000);
  private static final Action.RunFiles WORKED_IN = new Action.RunFiles(true, null, -1);

  @TempDir Path home;
  private final ArchiveProjectReader reader = new ArchiveProjectReader();
  private RunDirectorySync sync;
  private RunDirectories directories;

  @BeforeEach
  void packAProject() throws IOException {
    pack("v1", "one");
    start("first boot");
  }

  @Test
  void aDirectoryThatWasNotSyncedIsDiscardedAfterAReboot() throws IOException {
    Path directory = work();

    start("second boot");

    assertThat(directory).doesNotExist();
    assertThat(directories.present()).isEmpty();
    assertThatThrownBy(() -> localise("p", WORKED_IN))
        .hasMessageContaining("machine restarted before");
    assertThat(localise("p", Action.RunFiles.FRESH).resolve("sub/a.job")).hasContent("one");
  }

  @Test
  void aRestartOfTheWorkerAloneDiscardsNothing() throws IOException {
    work();

    start("first boot");

    assertThat(localise("p", WORKED_IN).resolve("out")).hasContent("made");
  }

  @Test
  void aSyncedDirectoryIsTrustedUntilAnotherJobEndsInIt() throws IOException {
    work();
    sync.close();
    start("second boot");
    assertThat(localise("p", WORKED_IN).resolve("out")).hasContent("made");

    directories.recordJobEnd(RUN, "b", false);
    start("third boot");

    assertThat(directories.present()).isEmpty();
  }

  @Test
  void aJobThatEndedWithNoWorkerBeforeAPowerCutInvalidatesASyncedDirectory() throws IOException {
    work();
    sync.close();
    start("first boot");
    directories.recordJobEnd(RUN, "b", true);
    assertThat(directories.present()).containsExactly(1L);
    sync.close();

    start("second boot");
    directories.recordJobEnd(RUN, "c", true);

    assertThatThrownBy(() -> localise("p", WORKED_IN))
        .hasMessageContaining("machine restarted before");
  }

  @Test
  void theJobThatDeletedTheDirectoryIsNamedEvenAfterARestart() throws IOException {
    Folders.deleteRecursively(work());
    directories.recordJobEnd(RUN, "tidy", false);
    directories.recordJobEnd(RUN, "innocent", false);

    start("first boot");

    assertThatThrownBy(() -> localise("p", WORKED_IN))
        .hasMessageContaining("deleted while job 'tidy' ran");
  }

  @Test
  void aDirectoryOfTheFirstReleaseMovesToItsProjectAndKeepsItsOldPath() throws IOException {
    Path old = Files.createDirectories(home.resolve("worker/runs/" + RUN));
    Files.writeString(old.resolve("out"), "made");
    Files.delete(home.resolve("worker/boot"));

    start("second boot");

    assertThat(localise("p", WORKED_IN)).isEqualTo(home.resolve("worker/projects/p/runs/" + RUN));
    assertThat(old.resolve("out")).hasContent("made");
  }

  @Test
  void aDirectoryThatAnotherProjectHasPlantedIsNotUsed() throws IOException {
    Files.writeString(
        Files.createDirectories(home.resolve("worker/projects/other/runs/" + RUN))
            .resolve("planted"),
        "");

    start("first boot");

    assertThat(localise("p", Action.RunFiles.FRESH).toFile().list()).containsExactly("sub");
  }

  @Test
  void aLinkInPlaceOfTheDirectoryIsNotFollowed() throws IOException {
    Path outside = Files.createDirectory(home.resolve("outside"));
    Files.writeString(outside.resolve("key"), "dummy");
    Path directory = work();
    Folders.deleteRecursively(directory);
    Files.createSymbolicLink(directory, outside);

    assertThatThrownBy(() -> localise("p", WORKED_IN)).hasMessageContaining("has been deleted");
    assertThat(localise("p", Action.RunFiles.FRESH).toFile().list()).containsExactly("sub");
    assertThat(outside.toFile().list()).containsExactly("key");
  }

  @Test
  void noChangeInsideADirectoryGoesThroughALink() throws IOException {
    Path outside = Files.createDirectory(home.resolve("outside"));
    Path key = Files.writeString(outside.resolve("key"), "dummy");
    Path link = Files.createSymbolicLink(work().resolve("link"), outside);
    UntrustedFolder folder = new UntrustedFolder(home.resolve("worker/projects/p/runs"));
    Path own = Files.writeString(home.resolve("own"), "");

    assertThatThrownBy(() -> folder.open(link.resolve("key"))).isInstanceOf(IOException.class);
    assertThatThrownBy(() -> folder.moveIn(own, link.resolve("key")))
        .isInstanceOf(IOException.class);
    assertThatThrownBy(() -> folder.moveOut(link.resolve("key"), own))
        .isInstanceOf(IOException.class);
    assertThatThrownBy(() -> folder.createDirectories(link.resolve("a/b"), home.resolve("draft")))
        .isInstanceOf(IOException.class);
    assertThat(outside.toFile().list()).containsExactly("key");
    assertThat(key).hasContent("dummy");
  }

  private Path work() throws IOException {
    Path directory = localise("p", Action.RunFiles.FRESH);
    Files.writeString(directory.resolve("out"), "made");
    directories.recordJobEnd(RUN, "a", false);
    return directory;
  }

  private void pack(String hash, String text) throws IOException {
    Files.writeString(Files.createDirectories(home.resolve("project/sub")).resolve("a.job"), text);
    reader.pack(home.resolve("project"), home.resolve(hash), marker -> {});
  }

  private void start(String boot) throws IOException {
    RunDirectoryIndex index = new RunDirectoryIndex(home.resolve("worker"));
    sync = new RunDirectorySync(index, boot, Runnable::run);
    ProjectCache cache =
        new ProjectCache(
            home.resolve("cache"), 1 << 20, hash -> Files.newInputStream(home.resolve(hash)));
    directories =
        new RunDirectories(
            index,
            Optional.of(sync),
            new ProjectUnpacker(cache, reader),
            new SpareCopies(
                home.resolve("spare"), new ProjectUnpacker(cache, reader), 0, Runnable::run),
            Folders::deleteRecursively,
            Runnable::run,
            1000);
  }

  private Path localise(String project, Action.RunFiles terms) {
    return directories.localise(RUN, project, "v1", terms).join();
  }
}
