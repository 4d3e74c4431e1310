package dev.headway.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.Settings;
import dev.headway.core.project.Location;
import dev.headway.internal.log.LogKey;
import dev.headway.internal.project.AttemptProperties;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ResolvedProperty;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.store.RunRecord;
import dev.headway.s3.S3Clients;
import dev.headway.store.backup.ZipBackups;
import dev.headway.store.crypto.EncryptedStream;
import dev.headway.store.crypto.SecretCipher;
import dev.headway.store.database.Database;
import dev.headway.store.json.StoredJson;
import dev.headway.store.project.SqlArchiveStore;
import dev.headway.store.run.JobTable;
import dev.headway.store.run.RunTable;
import dev.headway.store.secret.EncryptedColumn;
import dev.headway.store.secret.KeyFingerprint;
import dev.headway.store.sqlite.SqliteDatabase;
import dev.headway.store.trigger.SqlTriggerStore;
import dev.headway.store.upgrade.SecretEncryptionUpgrade;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.ZipInputStream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Tests the encryption of what release 0.1.0 stored unencrypted, and what happens to values whose
 * key is lost.
 */
abstract class EncryptionContract extends StoreFixture {
  private static final String DUMMY = "dummy-é-value";
  private static final RunOptions OPTIONS =
      SampleRecords.options()
          .withParameters(Map.of("api_key", DUMMY + 1, "day", "today"))
          .withNodeProperties(Map.of("load", Map.of("url", "pg://ann:" + DUMMY + "2@db")));
  private static final Map<String, String> OVERRIDE = Map.of("db_password", DUMMY + 3);
  private static final Map<String, String> OUTPUTS = Map.of("passed", DUMMY + 1, "rows", "7");
  private static final String LOG = "KEY=" + DUMMY + "1\n";

  private Project project;

  EncryptionContract(DatabaseOpener opener) {
    super(opener);
  }

  @BeforeEach
  void storeARun() throws IOException {
    project = upload(create("sales"), "zip", DEFINITION).orElseThrow();
    RunRecord run = SampleRecords.newRun(1, project);
    database.write(
        session -> {
          RunTable.insert(session, run);
          RunTable.update(session, run);
          JobTable.put(session, SampleRecords.endedJob(run, 1));
          return run;
        });
  }

  /**
   * Stores secrets unencrypted, as release 0.1.0 did, and returns the hash of a parcel that
   * contains one.
   */
  private String storeUnencrypted() throws IOException {
    String parcel = database.archives().store(new ByteArrayInputStream(DUMMY.getBytes(UTF_8)));
    AttemptProperties properties =
        new AttemptProperties(
            List.of(new ResolvedProperty("cmd", "${api_key}", DUMMY + 1, null, Location.of("a"))),
            null);
    String options = StoredJson.write(OPTIONS);
    database.write(
        session -> {
          session.update("UPDATE runs SET options = ?", options);
          session.update("UPDATE jobs SET outputs = ?", StoredJson.write(OUTPUTS));
          session.update(
              "INSERT INTO overrides VALUES (1, 1, 0, ?, '')", StoredJson.write(OVERRIDE));
          session.update("INSERT INTO parcels VALUES (?, 1)", parcel);
          session.update("INSERT INTO log_chunks VALUES (1, 1, 0, 0, 0, ?)", LOG.getBytes(UTF_8));
          session.update(
              "INSERT INTO attempt_properties VALUES (1, 1, 0, ?)",
              StoredJson.compress(properties));
          session.update(
              "INSERT INTO schedules VALUES (1, 1, 'f', 'default', ?)",
              "{\"options\": " + options + "}");
          return session.update(
              "INSERT INTO backfills VALUES (1, 1, 'DONE', ?)", "{\"options\": " + options + "}");
        });
    // Growing the row moves it, which leaves a stale copy in the database file.
    database.write(session -> session.update("UPDATE runs SET reason = ?", "long".repeat(2000)));
    return parcel;
  }

  private String backedUp() throws IOException {
    new ZipBackups(database).backUp(folder.resolve("backup.zip"));
    StringBuilder all = new StringBuilder();
    try (ZipInputStream zip =
        new ZipInputStream(Files.newInputStream(folder.resolve("backup.zip")))) {
      while (zip.getNextEntry() != null) {
        all.append(new String(zip.readAllBytes(), ISO_8859_1));
      }
    }
    return all.toString();
  }

  private Settings elsewhere() {
    Path home = folder.resolve("other");
    return new Settings(home, home, true, Clock.systemUTC(), Map.of());
  }

  @Test
  void unencryptedValuesAreReadableAndTheUpgradeEncryptsThem() throws IOException {
    String parcel = storeUnencrypted();
    assertThat(runs.run(1).orElseThrow().submission().options()).isEqualTo(OPTIONS);
    assertThat(backedUp()).contains("dummy");

    new SecretEncryptionUpgrade(database).run();

    assertThat(backedUp()).doesNotContain("dummy").contains("today");
    try (Stream<Path> files = Files.walk(home())) {
      assertThat(files.filter(Files::isRegularFile))
          .noneMatch(
              file -> Uncheck.get(() -> Files.readString(file, ISO_8859_1)).contains("dummy-"));
    }
    assertThat(runs.run(1).orElseThrow().submission().options()).isEqualTo(OPTIONS);
    assertThat(runs.load(1, -1).orElseThrow().jobs().get(0).outputs()).isEqualTo(OUTPUTS);
    assertThat(projects.overrides(1, 1)).containsEntry(0, OVERRIDE);
    assertThat(new SqlTriggerStore(database, outbox).optionsOfSchedules(1, "f"))
        .containsExactly(OPTIONS);
    assertThat(archives.open(parcel)).hasBinaryContent(DUMMY.getBytes(UTF_8));
    assertThat(runs.properties(1, 1, 0).orElseThrow().properties().get(0).value())
        .isEqualTo(Masks.MASK);
    assertThat(logs.read(new LogKey(1, 1, 0, 0), 0, 99))
        .asString(UTF_8)
        .isEqualTo("KEY=" + "*".repeat(15) + "\n");
  }

  @Test
  void aStoreWithNoSecretsNeedsNoKey() throws IOException {
    projects.override(
        1, 1, 0, Map.of("db_password", "${secret.db}", "partition_key", "day"), "ann");
    new SecretEncryptionUpgrade(database).run();

    assertThat(backedUp()).doesNotContain(Masks.ENCRYPTED_PREFIX);
    assertThat((boolean) database.read(KeyFingerprint::isKeyNeeded)).isFalse();
  }

  @Test
  void withAnotherKeyTheRestIsReadAndNothingIsLostByWritingItBack() throws IOException {
    projects.override(1, 1, 0, Map.of("db_password", DUMMY, "day", "today"), "ann");
    Path key = home().resolve("conf/secret.key");
    Files.move(key, folder.resolve("key"));
    reopen();

    Map<String, String> read = projects.overrides(1, 1).get(0);
    projects.override(1, 1, 0, read, "ann");

    assertThat(read.get("day")).isEqualTo("today");
    assertThat(read.get("db_password")).startsWith(Masks.ENCRYPTED_PREFIX);
    assertThatThrownBy(new SecretEncryptionUpgrade(database)::run).hasMessageContaining("key");
    Files.move(folder.resolve("key"), key, StandardCopyOption.REPLACE_EXISTING);
    reopen();
    assertThat(projects.overrides(1, 1).get(0)).containsEntry("db_password", DUMMY);
  }

  @Test
  void anEncryptedValueDecryptsInNoOtherProjectAndAForgedOneIsOnlyText() throws IOException {
    long second = upload(create("other"), "zip", DEFINITION).orElseThrow().id();
    Map<String, String> pasted =
        Map.of(
            "stolen",
            EncryptedColumn.OVERRIDE.encryptText(database.cipher(), project.id(), DUMMY),
            "short",
            Masks.ENCRYPTED_PREFIX + "AAAA",
            "garbled",
            Masks.ENCRYPTED_PREFIX + "?");
    projects.override(second, 1, 0, pasted, "ann");

    assertThat(projects.overrides(second, 1)).containsEntry(0, pasted);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 65_536, 1_200_001})
  void aParcelOfAnySizeComesBackThroughABackup(int size) throws IOException {
    byte[] content = new byte[size];
    new Random(size).nextBytes(content);
    String hash = archives.putParcel(new ByteArrayInputStream(content), 1);
    database.write(session -> session.update("DELETE FROM parcels"));
    backedUp();

    try (Database restored = new SqliteDatabase(elsewhere(), new S3Clients())) {
      new ZipBackups(restored).restore(folder.resolve("backup.zip"));
      assertThat(EncryptedStream.open(restored.archives().open(hash), database.cipher()))
          .hasBinaryContent(content);
      assertThatThrownBy(() -> new SqlArchiveStore(restored).open(hash))
          .hasMessageContaining("another key");
    }
  }

  @Test
  void aParcelThatEndsEarlyIsNotTakenForWhole() throws IOException {
    ByteArrayOutputStream encrypted = new ByteArrayOutputStream();
    EncryptedStream.write(new ByteArrayInputStream(new byte[65_536]), encrypted, database.cipher());
    InputStream cut =
        new ByteArrayInputStream(
            encrypted.toByteArray(), 0, encrypted.size() - SecretCipher.OVERHEAD);

    assertThatThrownBy(EncryptedStream.open(cut, database.cipher())::readAllBytes)
        .hasMessageContaining("damaged");
  }
}
