package dev.headway.tasktracker.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.internal.io.Folders;
import dev.headway.internal.worker.WorkerIdentity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkerIdentityManagerTest {
  @TempDir Path root;
  private Path folder;
  private WorkerIdentity first;

  @BeforeEach
  void startOnce() throws IOException {
    folder = Files.createDirectory(root.resolve("worker"));
    first = start(folder, "boot");
    Files.createFile(Files.createDirectory(folder.resolve("attempts")).resolve("1.claim"));
    Files.createFile(Files.createDirectories(folder.resolve("runs/1-1")).resolve("data"));
  }

  private static WorkerIdentity start(Path where, String boot) throws IOException {
    return start(where, FolderLocation.of(where, boot), true);
  }

  private static WorkerIdentity start(Path where, FolderLocation location, boolean sharesTracker)
      throws IOException {
    try (WorkerIdentityManager identity =
        WorkerIdentityManager.acquire(
            where, location, sharesTracker, false, Folders::deleteRecursively)) {
      return identity.current();
    }
  }

  private Path copy() throws IOException {
    Path copy = root.resolve("copy");
    PathUtils.copyDirectory(folder, copy);
    return copy;
  }

  private void assertIsNew(WorkerIdentity worker, Path where) {
    assertThat(worker.id()).isNotEqualTo(first.id());
    assertThat(worker.isUnconfirmed()).isFalse();
    assertThat(where.resolve("attempts")).isEmptyDirectory();
    assertThat(where.resolve("runs")).isEmptyDirectory();
  }

  private void assertIsSame(WorkerIdentity worker, Path where, boolean isUnconfirmed) {
    assertThat(worker.id()).isEqualTo(first.id());
    assertThat(worker.incarnation()).isGreaterThan(first.incarnation());
    assertThat(worker.isUnconfirmed()).isEqualTo(isUnconfirmed);
    assertThat(where.resolve("attempts/1.claim")).exists();
    assertThat(where.resolve("runs/1-1/data")).exists();
  }

  @Test
  void aRestartAndARenameKeepTheWorker() throws IOException {
    assertIsSame(start(folder, "boot"), folder, false);
    Path renamed = Files.move(folder, root.resolve("renamed"));
    assertIsSame(start(renamed, "boot"), renamed, false);
  }

  @Test
  void aCopyBesideItsOriginalIsANewWorker() throws IOException {
    Path copy = copy();
    assertIsNew(start(copy, "boot"), copy);
    assertIsSame(start(folder, "boot"), folder, false);
  }

  @Test
  void aCopyOnAnotherMachineIsANewWorker() throws IOException {
    Path copy = copy();
    Folders.deleteRecursively(folder);
    assertIsNew(start(copy, "other boot"), copy);
  }

  @Test
  void anImageOfTheDiskInAMachineWithItsOwnIdIsANewWorker() throws IOException {
    FolderLocation old = FolderLocation.of(folder, "boot");
    FolderLocation cloned =
        new FolderLocation(
            "other", "other boot", old.host(), old.device(), old.inode(), old.path());
    assertIsNew(start(folder, cloned, true), folder);
  }

  @Test
  void aMoveToAnotherFileSystemIsLeftToTheJobTracker() throws IOException {
    Path moved = copy();
    Folders.deleteRecursively(folder);
    assertIsSame(start(moved, "boot"), moved, true);
  }

  @Test
  void aRebootIsLeftToTheJobTrackerUntilThatHasAnswered() throws IOException {
    assertIsSame(start(folder, "next boot"), folder, true);
    try (WorkerIdentityManager identity =
        WorkerIdentityManager.acquire(
            folder,
            FolderLocation.of(folder, "next boot"),
            true,
            false,
            Folders::deleteRecursively)) {
      assertIsSame(identity.current(), folder, true);
      identity.confirm();
    }
    assertIsSame(start(folder, "next boot"), folder, false);
  }

  @Test
  void aServerThatMovesWithItsStoreKeepsItsWorker() throws IOException {
    Path moved = copy();
    Folders.deleteRecursively(folder);
    assertIsSame(start(moved, FolderLocation.of(moved, "other boot"), false), moved, false);
  }

  @Test
  void oneThatWasRefusedStartsAsANewWorker() throws IOException {
    try (WorkerIdentityManager identity =
        WorkerIdentityManager.acquire(
            folder,
            FolderLocation.of(folder, "other boot"),
            true,
            false,
            Folders::deleteRecursively)) {
      identity.discard();
    }
    assertIsNew(start(folder, "other boot"), folder);
  }

  @Test
  void aFolderOfTheFirstReleaseOpensAndItsCopyIsKnownByItsSupervisors() throws Exception {
    Files.writeString(folder.resolve("identity"), first.id() + "\n1\n");
    Process supervisor = startSupervisor();
    try {
      Path copy = copy();
      assertIsNew(start(copy, "boot"), copy);
      assertIsSame(start(folder, "boot"), folder, true);
    } finally {
      supervisor.destroy();
    }
  }

  @Test
  void aCopyIsANewWorkerThoughItsOriginalHasBeenRenamed() throws Exception {
    Process supervisor = startSupervisor();
    try {
      Path copy = copy();
      Path renamed = Files.move(folder, root.resolve("renamed"));
      assertIsNew(start(copy, "boot"), copy);
      assertIsSame(start(renamed, "boot"), renamed, false);
    } finally {
      supervisor.destroy();
    }
  }

  private Process startSupervisor() throws IOException {
    String token = UUID.randomUUID().toString();
    Files.createDirectories(folder.resolve("supervisors/" + token));
    Process supervisor =
        new ProcessBuilder("sh", "-c", "echo; read line", token)
            .directory(folder.resolve("attempts").toFile())
            .start();
    assertThat(supervisor.getInputStream().read()).isEqualTo('\n');
    return supervisor;
  }

  @Test
  void aCopyDeletesNothingThroughALink() throws IOException {
    Path copy = copy();
    Folders.deleteRecursively(copy.resolve("runs"));
    Files.createSymbolicLink(copy.resolve("runs"), folder.resolve("runs"));

    assertThatThrownBy(() -> start(copy, "boot")).hasMessageContaining("is a link");
    assertThat(folder.resolve("runs/1-1/data")).exists();
  }

  @Test
  void aDamagedFileIsNamed() throws IOException {
    for (String text : List.of("", "id\n", "id\nsoon\n", "id\n1\n{")) {
      Files.writeString(folder.resolve("identity"), text);
      assertThatThrownBy(() -> start(folder, "boot")).hasMessageContaining("identity is damaged");
    }
  }
}
