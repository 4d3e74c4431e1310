package dev.headway.tasktracker.types;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BundleArchiveTest {
  @TempDir Path folder;
  private BundleArchive archive;
  private int jars;

  @BeforeEach
  void open() throws IOException {
    archive = new BundleArchive(folder, folder);
  }

  private ArchivedBundle accept(String file, String version) throws IOException {
    ArchivedBundle entry =
        new ArchivedBundle(
            "%012d".formatted(++jars), "demo", version, List.of("demo"), file, false, false, false);
    Files.writeString(archive.staging(), version);
    archive.accept(entry);
    return entry;
  }

  private List<String> preference() {
    return archive.byPreference().getOrDefault("demo", List.of()).stream()
        .map(ArchivedBundle::version)
        .toList();
  }

  @Test
  void theHighestVersionInTheFolderComesFirst() throws IOException {
    accept("b.jar", "1.10.0");
    accept("a.jar", "1.9.0");

    assertThat(preference()).containsExactly("1.10.0", "1.9.0");
  }

  @Test
  void copyingAnOlderJarOverANewerOneRollsBack() throws IOException {
    accept("a.jar", "2.0.0");
    accept("a.jar", "1.0.0");

    assertThat(preference()).containsExactly("1.0.0", "2.0.0");
  }

  @Test
  void anOldJarThatWasRemovedIsStillAvailableForARollback() throws IOException {
    accept("old.jar", "1.0.0");
    accept("new.jar", "2.0.0");

    archive.recordRemovals(Set.of("new.jar"), Set.of());
    archive.save();
    open();
    archive.recordRemovals(Set.of(), Set.of());

    assertThat(preference()).containsExactly("1.0.0");
  }

  @Test
  void removingEveryJarAtOnceWithdrawsTheBundle() throws IOException {
    accept("old.jar", "1.0.0");
    accept("new.jar", "2.0.0");

    archive.recordRemovals(Set.of(), Set.of());

    assertThat(preference()).isEmpty();
  }

  @Test
  void removingARefusedFileWithdrawsNothing() throws IOException {
    accept("a.jar", "1.0.0");

    archive.recordRemovals(Set.of(), Set.of("a.jar"));

    assertThat(preference()).containsExactly("1.0.0");
  }

  @Test
  void theOldestCopiesAreDeletedUnlessTheyAreInUse() throws IOException {
    ArchivedBundle inUse = accept("a.jar", "0.1.0");
    ArchivedBundle idle = accept("a.jar", "0.2.0");
    for (int version = 0; version <= BundleArchive.MAX_VERSIONS; version++) {
      accept("a.jar", "1.0." + version);
    }

    archive.prune(Set.of(inUse.hash()));

    assertThat(preference()).contains("0.1.0", "1.0.0").doesNotContain("0.2.0");
    assertThat(archive.path(idle)).doesNotExist();
  }

  @Test
  void uninstallingDeletesEveryVersionOnceNoAttemptUsesIt() throws IOException {
    ArchivedBundle oldest = accept("demo.cluster.jar", "1.0.0");
    ArchivedBundle inUse = accept("demo.cluster.jar", "2.0.0");
    accept("demo.cluster.jar", "3.0.0");

    assertThat(archive.uninstallMissing(Set.of("demo.cluster.jar"))).isFalse();
    assertThat(archive.uninstallMissing(Set.of())).isTrue();
    archive.prune(Set.of(inUse.hash()));
    archive.save();
    open();

    assertThat(preference()).isEmpty();
    assertThat(archive.all()).map(ArchivedBundle::version).containsExactly("2.0.0");
    assertThat(archive.path(oldest)).doesNotExist();
    archive.prune(Set.of());
    assertThat(archive.all()).isEmpty();
    assertThat(archive.path(inUse)).doesNotExist();
  }

  @Test
  void uninstallingLeavesOnlyAJarThatTheOperatorHasInTheFolder() throws IOException {
    accept("own.jar", "0.1.0");
    accept("own.jar", "0.2.0");
    accept("demo.cluster.jar", "1.0.0");

    archive.uninstallMissing(Set.of("own.jar"));

    assertThat(preference()).containsExactly("0.2.0");
  }

  @Test
  void aDamagedIndexStopsNothing() throws IOException {
    Files.writeString(folder.resolve("ledger.json"), "[{\"hash\": ");

    open();

    assertThat(archive.all()).isEmpty();
  }

  @Test
  void removingAJarNeverBringsInALaterVersion() throws IOException {
    accept("a.jar", "2.0.0");
    accept("a.jar", "1.0.0");
    archive.recordRemovals(Set.of(), Set.of());
    assertThat(preference()).isEmpty();
  }
}
