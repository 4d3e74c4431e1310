package dev.headway.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.RefusedException;
import dev.headway.internal.cluster.StorageMigration;
import dev.headway.internal.io.Folders;
import dev.headway.internal.io.Hashes;
import dev.headway.internal.project.Project;
import dev.headway.store.backup.ZipBackups;
import dev.headway.store.database.Database;
import dev.headway.store.log.SqlLogStore;
import dev.headway.store.objects.StorageSweep;
import dev.headway.store.project.SqlArchiveStore;
import dev.headway.store.retention.RetentionSweep;
import dev.headway.testing.S3Server;
import dev.headway.testing.TcpRelay;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Tests the moving of archives and logs to a real S3 server, on either database. */
abstract class ObjectStorageContract extends HistoryFixture {
  private static final String BUCKET = "ready";

  private static S3Server s3;
  private static TcpRelay network;

  private final String prefix = "site-" + UUID.randomUUID();
  private final Map<String, String> overrides = new HashMap<>();

  ObjectStorageContract(DatabaseOpener opener) {
    super(opener);
  }

  @BeforeAll
  static void startS3() throws Exception {
    s3 = S3Server.start();
    network = new TcpRelay(s3.port());
  }

  @AfterAll
  static void stopS3() throws IOException {
    if (s3 != null) {
      network.close();
      s3.close();
    }
  }

  @AfterEach
  void bringTheStoreBack() throws IOException {
    network.setAway(false);
  }

  @Override
  Map<String, String> siteSettings() {
    Map<String, String> values =
        new HashMap<>(
            Map.of(
                "headway.storage",
                "s3://" + BUCKET + "/" + prefix,
                "headway.storage.endpoint",
                network.url(),
                "headway.storage.access.key",
                S3Server.ACCESS_KEY,
                "headway.storage.secret.key",
                S3Server.SECRET_KEY));
    values.putAll(overrides);
    return values;
  }

  private StorageSweep sweep() {
    return new StorageSweep(database, settings(home(), siteSettings()));
  }

  private StorageMigration.Moved moveAll() throws Exception {
    return sweep().move(0, Long.MAX_VALUE);
  }

  private List<String> objects(String folder) throws Exception {
    return s3.keys(BUCKET, prefix + "/" + folder);
  }

  private long rows(String from) {
    return database.read(session -> session.queryLong("SELECT count(*) FROM " + from));
  }

  /**
   * Appends random bytes to the log of a run's job in chunks of uneven sizes, and returns the whole
   * log.
   */
  private byte[] extendLog(long run, int length) {
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    whole.writeBytes(logs.read(jobLog(run), 0, (int) logs.length(jobLog(run))));
    Random random = new Random(run);
    for (int end = whole.size() + length; whole.size() < end; ) {
      byte[] chunk = new byte[Math.min(end - whole.size(), 1 + random.nextInt(500_000))];
      random.nextBytes(chunk);
      database.write(
          session ->
              session.update(
                  "INSERT INTO log_chunks VALUES (?, 1, 0, 0, ?, ?)", run, whole.size(), chunk));
      whole.writeBytes(chunk);
    }
    return whole.toByteArray();
  }

  private String archiveOf(Project project) throws IOException {
    try (InputStream in =
        archives.open(projects.version(project.id(), project.version()).archiveHash())) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private void dropCopies() throws IOException {
    Folders.deleteRecursively(home().resolve("store/copies"));
  }

  @Test
  void finishedLogsAndArchivesLeaveTheDatabaseAndReadAsBefore() throws Exception {
    Project project = uploaded("zip");
    addRun(1, project, 1);
    addRun(2, project, -1);
    extendLog(1, 20 << 20);
    String parcel = archives.putParcel(new ByteArrayInputStream(new byte[10]), NOW);

    assertThat(moveAll()).isEqualTo(new StorageMigration.Moved(1, 1, (20 << 20) + 1003));

    assertThat(rows("log_chunks WHERE run_id = 1 AND job > 0")).isZero();
    assertThat(logs.length(jobLog(2)))
        .isEqualTo(rows("log_chunks WHERE run_id = 2 AND job > 0") * 1000)
        .isPositive();
    assertThat(database.archives().local().hashes()).containsExactly(parcel);
    assertThat(objects("logs")).hasSize(2);
    dropCopies();
    assertThat(archiveOf(project)).isEqualTo("zip");
    assertThat(moveAll()).isEqualTo(new StorageMigration.Moved(0, 0, 0));
  }

  @Test
  void anyRangeIsTheSameWhereverItsPartsAre() throws Exception {
    addRun(1, uploaded("zip"), 1);
    byte[] moved = extendLog(1, 18 << 20);
    moveAll();
    byte[] whole = extendLog(1, 700_000);
    assertThat(Arrays.copyOf(whole, moved.length)).isEqualTo(moved);

    assertThat(logs.length(jobLog(1))).isEqualTo(whole.length);
    Random random = new Random(7);
    for (int offset :
        IntStream.concat(
                IntStream.of(0, moved.length - 5, moved.length, whole.length - 1, whole.length),
                random.ints(30, 0, whole.length))
            .toArray()) {
      int length = random.nextInt(3 << 20);
      assertThat(
              Arrays.mismatch(
                  logs.read(jobLog(1), offset, length),
                  Arrays.copyOfRange(whole, offset, Math.min(whole.length, offset + length))))
          .as("%d from %d", length, offset)
          .isEqualTo(-1);
    }
  }

  @Test
  void theEndOfALargeLogIsReadWithoutFetchingTheRest() throws Exception {
    addRun(1, uploaded("zip"), 1);
    int length = extendLog(1, 12 << 20).length;
    moveAll();
    long before = network.replyBytes();

    assertThat(logs.read(jobLog(1), length - 65_536, 65_536)).hasSize(65_536);

    assertThat(network.replyBytes() - before).isBetween(65_536L, 2L << 20);
  }

  @Test
  void whileTheStoreIsAwayNothingIsLostAndRecentArchivesAreStillServed() throws Exception {
    Project first = uploaded("first");
    addRun(1, first, 2);
    moveAll();
    network.setAway(true);
    Project second = uploaded("second");
    addRun(2, second, 1);

    assertThatThrownBy(this::moveAll)
        .isInstanceOf(IOException.class)
        .hasMessageContaining("s3://" + BUCKET, "cannot be written");

    assertThat(List.of(archiveOf(first), archiveOf(second))).containsExactly("first", "second");
    assertThat(logs.read(jobLog(2), 0, 5000)).hasSize(1000);
    assertThatThrownBy(() -> logs.read(jobLog(1), 0, 10))
        .hasMessageContaining("cannot be read at present");
    dropCopies();
    assertThatThrownBy(() -> archiveOf(first))
        .isInstanceOfSatisfying(
            RefusedException.class,
            refusal -> assertThat(refusal.kind()).isEqualTo(RefusedException.Kind.UNAVAILABLE));

    network.setAway(false);
    assertThat(moveAll()).isEqualTo(new StorageMigration.Moved(1, 1, 1006));
    sweep().deleteUnused();
    assertThat(rows("unused_objects")).isZero();
    assertThat(objects("archives")).hasSize(2);
  }

  @Test
  void aServerWithoutCopiesFetchesTheLatestVersionsAheadOfTime() throws Exception {
    Project project = uploaded("zip");
    moveAll();
    dropCopies();

    sweep().copyLatestVersions();

    network.setAway(true);
    assertThat(archiveOf(project)).isEqualTo("zip");
  }

  @Test
  void retentionAndAPurgeDeleteTheObjectsEvenIfTheStoreWasAwayThen() throws Exception {
    addRun(1, uploaded("old"), 401);
    Project project = uploaded("new");
    addRun(2, project, 91);
    addRun(3, project, 1);
    moveAll();
    network.setAway(true);

    new RetentionSweep(database, settings(home(), Map.of("project.version.retention", "1")))
        .sweep(() -> {});
    network.setAway(false);
    sweep().deleteUnused();

    assertThat(objects("logs")).singleElement().asString().contains("/logs/3-");
    assertThat(objects("archives")).hasSize(1);
    assertThat(logs.length(jobLog(2))).isZero();

    projects.delete(project.id());
    projects.purge(project.id());
    sweep().deleteUnused();
    assertThat(objects("logs")).isEmpty();
    assertThat(objects("archives")).isEmpty();
    assertThat(home().resolve("store/copies")).isEmptyDirectory();
  }

  @Test
  void aBackupRestoresWithoutTheStore() throws Exception {
    Project project = uploaded("zip");
    addRun(1, project, 1);
    extendLog(1, 1 << 20);
    moveAll();
    byte[] log = extendLog(1, 10);
    dropCopies();
    Path backup = folder.resolve("backup.zip");

    new ZipBackups(database).backUp(backup);

    network.setAway(true);
    try (Database restored =
        DatabaseOpener.SQLITE.open(settings(folder.resolve("restored"), Map.of()))) {
      new ZipBackups(restored).restore(backup);
      assertThat(new SqlLogStore(restored).read(jobLog(1), 0, 2 << 20)).isEqualTo(log);
      assertThat(
              new SqlArchiveStore(restored).open(projects.version(project.id(), 1).archiveHash()))
          .hasContent("zip");
    }
    assertThatThrownBy(() -> new ZipBackups(database).backUp(folder.resolve("incomplete.zip")))
        .hasMessageContaining("cannot be read");
    assertThat(folder.resolve("incomplete.zip")).doesNotExist();
  }

  @Test
  void aChangedArchiveIsRefusedAndAnUploadRepairsIt() throws Exception {
    Project project = uploaded("zip");
    moveAll();
    dropCopies();
    s3.put(BUCKET, objects("archives").get(0), "bad");

    assertThatThrownBy(() -> archiveOf(project)).hasMessageContaining("has been changed");

    uploaded("zip");
    moveAll();
    sweep().deleteUnused();
    dropCopies();
    assertThat(archiveOf(project)).isEqualTo("zip");
    assertThat(objects("archives")).hasSize(1);
  }

  @Test
  void anArchiveThatIsBeingReadStaysUntilThatIsDone() throws Exception {
    String content = "z".repeat(3 << 20);
    String hash = projects.version(uploaded(content).id(), 1).archiveHash();
    try (InputStream in = archives.open(hash)) {
      moveAll();

      assertThat(in.readAllBytes()).hasSize(content.length());
    }
    moveAll();
    assertThat(database.archives().local().hashes()).isEmpty();
  }

  @Test
  void objectsAreStillReadAfterTheSiteHasChosenAnotherPrefix() throws Exception {
    addRun(1, uploaded("zip"), 1);
    moveAll();
    overrides.put("headway.storage", "");

    reopen();

    assertThat(logs.read(jobLog(1), 0, 5000)).hasSize(1000);
  }

  @Test
  void aWrongKeyIsNamedBeforeAnythingMoves() throws Exception {
    overrides.put("headway.storage.secret.key", "wrong");
    reopen();

    assertThatThrownBy(() -> sweep().checkAccess()).hasMessageContaining("SignatureDoesNotMatch");
  }

  @Test
  void lostObjectsGiveAnIncompleteBackupThatReplacesNoEarlierOne() throws Exception {
    addRun(1, uploaded("old"), 1);
    moveAll();
    Path backup = folder.resolve("backup.zip");
    new ZipBackups(database).backUp(backup);
    byte[] earlier = Files.readAllBytes(backup);
    s3.delete(BUCKET, objects("logs").get(0));
    s3.delete(BUCKET, objects("archives").get(0));
    dropCopies();
    Project project = uploaded("new");
    addRun(2, project, 1);
    moveAll();

    assertThatThrownBy(() -> new ZipBackups(database).backUp(backup))
        .hasMessageContainingAll("has lost 2 of its objects", "held logs of run 1", "/archives/");

    assertThat(backup).hasBinaryContent(earlier);
    try (Database restored =
        DatabaseOpener.SQLITE.open(settings(folder.resolve("restored"), Map.of()))) {
      new ZipBackups(restored).restore(folder.resolve("backup.zip.incomplete"));
      SqlLogStore restoredLogs = new SqlLogStore(restored);
      assertThat(restoredLogs.read(jobLog(1), 0, 5000))
          .asString(UTF_8)
          .startsWith("The object store has lost");
      assertThat(restoredLogs.read(jobLog(2), 0, 5000)).isEqualTo(logs.read(jobLog(2), 0, 5000));
      assertThat(
              new SqlArchiveStore(restored).open(projects.version(project.id(), 2).archiveHash()))
          .hasContent("new");
    }
  }

  @Test
  void oldVersionsDoNotDisplaceTheCopyOfTheLatest() throws Exception {
    overrides.put("headway.storage.cache", "1k");
    reopen();
    String old = projects.version(uploaded("o".repeat(600)).id(), 1).archiveHash();
    Project project = uploaded("n".repeat(600));
    moveAll();

    archives.open(old).close();

    network.setAway(true);
    assertThat(archiveOf(project)).isEqualTo("n".repeat(600));
  }

  @Test
  void aLostJarCountsAsAbsentAndDoesNotStopTheCopyingOfOtherArchives() throws Exception {
    String sha1 = HexFormat.of().formatHex(Hashes.digest(Hashes.SHA_1).digest(new byte[10]));
    archives.putJar(sha1, new ByteArrayInputStream(new byte[10]));
    moveAll();
    String jar = objects("archives").get(0);
    Project project = uploaded("zip");
    moveAll();
    assertThat(archives.hasJar(sha1)).isTrue();
    s3.delete(BUCKET, jar);
    dropCopies();

    sweep().copyLatestVersions();

    assertThat(archives.hasJar(sha1)).isFalse();
    network.setAway(true);
    assertThat(archiveOf(project)).isEqualTo("zip");
  }
}
