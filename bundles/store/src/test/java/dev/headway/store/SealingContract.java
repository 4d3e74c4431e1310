package dev.headway.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.Masks;
import dev.headway.core.Settings;
import dev.headway.core.project.Location;
import dev.headway.core.project.Project;
import dev.headway.core.run.AttemptProperties;
import dev.headway.core.run.ResolvedProperty;
import dev.headway.core.run.RunOptions;
import dev.headway.core.store.LogKey;
import dev.headway.core.store.RunRecord;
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

/** What release 0.1.0 stored in the clear, and what becomes of values whose key is lost. */
abstract class SealingContract extends StoreFixture {
  private static final String DUMMY = "dummy-é-value";
  private static final RunOptions OPTIONS =
      Samples.options()
          .withParameters(Map.of("api_key", DUMMY + 1, "day", "today"))
          .withNodeProperties(Map.of("load", Map.of("url", "pg://ann:" + DUMMY + "2@db")));
  private static final Map<String, String> OVERRIDE = Map.of("db_password", DUMMY + 3);
  private static final Map<String, String> OUTPUTS = Map.of("passed", DUMMY + 1, "rows", "7");
  private static final String LOG = "KEY=" + DUMMY + "1\n";

  private Project project;

  SealingContract(Engine engine) {
    super(engine);
  }

  @BeforeEach
  void storeARun() throws IOException {
    project = upload(create("sales"), "zip", DEFINITION).orElseThrow();
    RunRecord run = Samples.newRun(1, project);
    database.write(
        session -> {
          RunTable.insert(session, run);
          RunTable.update(session, run);
          JobTable.put(session, Samples.endedJob(run, 1));
          return run;
        });
  }

  /** Returns the hash of a parcel. */
  private String storeInTheClear() throws IOException {
    String parcel = database.archives().keep(new ByteArrayInputStream(DUMMY.getBytes(UTF_8)));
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
    // Leaves an earlier copy of the row in the file.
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
  void whatWasInTheClearStillOpensAndIsSoNoLonger() throws IOException {
    String parcel = storeInTheClear();
    assertThat(runs.run(1).orElseThrow().submission().options()).isEqualTo(OPTIONS);
    assertThat(backedUp()).contains("dummy");

    new Sealing(database).run();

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
    assertThat(projects.openArchive(parcel)).hasBinaryContent(DUMMY.getBytes(UTF_8));
    assertThat(runs.properties(1, 1, 0).orElseThrow().properties().get(0).value())
        .isEqualTo(Masks.MASK);
    assertThat(runs.readLog(new LogKey(1, 1, 0, 0), 0, 99))
        .asString(UTF_8)
        .isEqualTo("KEY=" + "*".repeat(15) + "\n");
  }

  @Test
  void aStoreWithNoSecretsNeedsNoKey() throws IOException {
    projects.override(
        1, 1, 0, Map.of("db_password", "${secret.db}", "partition_key", "day"), "ann");
    new Sealing(database).run();

    assertThat(backedUp()).doesNotContain(Masks.SEALED);
    assertThat((boolean) database.read(StoreKey::isKeyNeeded)).isFalse();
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
    assertThat(read.get("db_password")).startsWith(Masks.SEALED);
    assertThatThrownBy(new Sealing(database)::run).hasMessageContaining("key");
    Files.move(folder.resolve("key"), key, StandardCopyOption.REPLACE_EXISTING);
    reopen();
    assertThat(projects.overrides(1, 1).get(0)).containsEntry("db_password", DUMMY);
  }

  @Test
  void aSealedValueOpensInNoOtherProjectAndAFalseOneIsOnlyText() throws IOException {
    long second = upload(create("other"), "zip", DEFINITION).orElseThrow().id();
    Map<String, String> pasted =
        Map.of(
            "stolen",
            SealedColumn.OVERRIDE.sealText(database.vault(), project.id(), DUMMY),
            "short",
            Masks.SEALED + "AAAA",
            "garbled",
            Masks.SEALED + "?");
    projects.override(second, 1, 0, pasted, "ann");

    assertThat(projects.overrides(second, 1)).containsEntry(0, pasted);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 65_536, 1_200_001})
  void aParcelOfAnySizeComesBackThroughABackup(int size) throws IOException {
    byte[] content = new byte[size];
    new Random(size).nextBytes(content);
    String hash = projects.keepParcel(new ByteArrayInputStream(content), 1);
    database.write(session -> session.update("DELETE FROM parcels"));
    backedUp();

    try (Database restored = new SqliteDatabase(elsewhere())) {
      new ZipBackups(restored).restore(folder.resolve("backup.zip"));
      assertThat(SealedStream.open(restored.archives().open(hash), database.vault()))
          .hasBinaryContent(content);
      assertThatThrownBy(() -> new SqlProjectStore(restored, elsewhere()).openArchive(hash))
          .hasMessageContaining("another key");
    }
  }

  @Test
  void aParcelThatEndsEarlyIsNotTakenForWhole() throws IOException {
    ByteArrayOutputStream sealed = new ByteArrayOutputStream();
    SealedStream.write(new ByteArrayInputStream(new byte[65_536]), sealed, database.vault());
    InputStream cut =
        new ByteArrayInputStream(sealed.toByteArray(), 0, sealed.size() - Vault.OVERHEAD);

    assertThatThrownBy(SealedStream.open(cut, database.vault())::readAllBytes)
        .hasMessageContaining("damaged");
  }
}
