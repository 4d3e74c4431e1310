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
  private BundleArchive shelf;
  private int jars;

  @BeforeEach
  void open() throws IOException {
    shelf = new BundleArchive(folder, folder);
  }

  private Copy accept(String file, String version) throws IOException {
    Copy copy =
        new Copy(
            "%012d".formatted(++jars), "demo", version, List.of("demo"), file, false, false, false);
    Files.writeString(shelf.staging(), version);
    shelf.accept(copy);
    return copy;
  }

  private List<String> preference() {
    return shelf.byPreference().getOrDefault("demo", List.of()).stream()
        .map(Copy::version)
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
  void anOldJarThatWasTidiedAwayIsStillThereToRollBackTo() throws IOException {
    accept("old.jar", "1.0.0");
    accept("new.jar", "2.0.0");

    shelf.keepOnly(Set.of("new.jar"), Set.of());
    shelf.save();
    open();
    shelf.keepOnly(Set.of(), Set.of());

    assertThat(preference()).containsExactly("1.0.0");
  }

  @Test
  void removingEveryJarAtOnceWithdrawsTheBundle() throws IOException {
    accept("old.jar", "1.0.0");
    accept("new.jar", "2.0.0");

    shelf.keepOnly(Set.of(), Set.of());

    assertThat(preference()).isEmpty();
  }

  @Test
  void removingARefusedFileWithdrawsNothing() throws IOException {
    accept("a.jar", "1.0.0");

    shelf.keepOnly(Set.of(), Set.of("a.jar"));

    assertThat(preference()).containsExactly("1.0.0");
  }

  @Test
  void theOldestCopiesAreDeletedUnlessTheyAreInUse() throws IOException {
    Copy inUse = accept("a.jar", "0.1.0");
    Copy idle = accept("a.jar", "0.2.0");
    for (int version = 0; version <= BundleArchive.MOST_VERSIONS; version++) {
      accept("a.jar", "1.0." + version);
    }

    shelf.prune(Set.of(inUse.hash()));

    assertThat(preference()).contains("0.1.0", "1.0.0").doesNotContain("0.2.0");
    assertThat(shelf.path(idle)).doesNotExist();
  }

  @Test
  void uninstallingDeletesEveryVersionOnceNoAttemptUsesIt() throws IOException {
    Copy oldest = accept("demo.cluster.jar", "1.0.0");
    Copy inUse = accept("demo.cluster.jar", "2.0.0");
    accept("demo.cluster.jar", "3.0.0");

    assertThat(shelf.uninstallMissing(Set.of("demo.cluster.jar"))).isFalse();
    assertThat(shelf.uninstallMissing(Set.of())).isTrue();
    shelf.prune(Set.of(inUse.hash()));
    shelf.save();
    open();

    assertThat(preference()).isEmpty();
    assertThat(shelf.all()).map(Copy::version).containsExactly("2.0.0");
    assertThat(shelf.path(oldest)).doesNotExist();
    shelf.prune(Set.of());
    assertThat(shelf.all()).isEmpty();
    assertThat(shelf.path(inUse)).doesNotExist();
  }

  @Test
  void uninstallingLeavesOnlyAJarThatTheOperatorHasInTheFolder() throws IOException {
    accept("own.jar", "0.1.0");
    accept("own.jar", "0.2.0");
    accept("demo.cluster.jar", "1.0.0");

    shelf.uninstallMissing(Set.of("own.jar"));

    assertThat(preference()).containsExactly("0.2.0");
  }

  @Test
  void aDamagedLedgerStopsNothing() throws IOException {
    Files.writeString(folder.resolve("ledger.json"), "[{\"hash\": ");

    open();

    assertThat(shelf.all()).isEmpty();
  }

  @Test
  void removingAJarNeverBringsInALaterVersion() throws IOException {
    accept("a.jar", "2.0.0");
    accept("a.jar", "1.0.0");
    shelf.keepOnly(Set.of(), Set.of());
    assertThat(preference()).isEmpty();
  }
}
