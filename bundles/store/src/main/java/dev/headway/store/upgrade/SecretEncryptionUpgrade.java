package dev.headway.store.upgrade;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.internal.project.AttemptProperties;
import dev.headway.internal.project.ResolvedProperty;
import dev.headway.internal.secret.Masks;
import dev.headway.store.crypto.SecretCipher;
import dev.headway.store.database.Database;
import dev.headway.store.database.SqlSession;
import dev.headway.store.json.StoredJson;
import dev.headway.store.secret.EncryptedColumn;
import dev.headway.store.secret.KeyFingerprint;
import dev.headway.store.site.SqlOutbox;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Encrypts the secrets that release 0.1.0 stored unencrypted, and masks them in logs and in
 * attempts' properties. It runs once per store, in steps that are safe to repeat.
 */
public final class SecretEncryptionUpgrade {
  private static final int BATCH = 100;
  private static final List<EncryptedColumn> RUN_COLUMNS =
      List.of(EncryptedColumn.OUTPUTS, EncryptedColumn.FACTS, EncryptedColumn.CARRIED);

  private final Database database;
  private final SecretCipher cipher;
  private final Map<Long, Masks> overrideMasks = new HashMap<>();

  /** One value of a column, and the values of its row's key. */
  @SuppressWarnings("ArrayRecordComponent") // Cells are never compared.
  private record Cell(Object[] key, String json) {}

  private record RunRow(long id, long projectId, String options) {}

  public SecretEncryptionUpgrade(Database database) {
    this.database = database;
    this.cipher = database.cipher();
  }

  public static boolean isDone(Database database) {
    return database.read(
            session -> session.queryLong("SELECT value FROM counters WHERE name = 'sealed'"))
        == 1;
  }

  public void run() throws IOException {
    if (isDone(database)) {
      return;
    }
    if (!database.read(session -> KeyFingerprint.matches(session, cipher))) {
      throw new IOException("The server's key is not the key that encrypted the store's secrets.");
    }
    for (long project :
        database.read(session -> session.list("SELECT id FROM projects", row -> row.getLong(1)))) {
      database.write(
          session -> {
            encrypt(session, EncryptedColumn.SCHEDULE, project, Masks.NONE);
            encrypt(session, EncryptedColumn.BACKFILL, project, Masks.NONE);
            overrideMasks.put(
                project, encrypt(session, EncryptedColumn.OVERRIDE, project, Masks.NONE));
            return project;
          });
    }
    encryptRuns();
    encryptParcels();
    database.write(SqlOutbox::reencrypt);
    if (database.read(KeyFingerprint::isKeyNeeded)) {
      database.eraseFreeSpace();
    }
    database.write(
        session ->
            session.update("INSERT INTO counters VALUES ('sealed', 1) ON CONFLICT DO NOTHING"));
  }

  private void encryptRuns() throws InterruptedIOException {
    List<RunRow> runs = runsAfter(0);
    while (!runs.isEmpty()) {
      if (Thread.currentThread().isInterrupted()) {
        throw new InterruptedIOException("The server has stopped leading.");
      }
      List<RunRow> batch = runs;
      Map<Long, Masks> secrets = database.write(session -> encryptBatch(session, batch));
      secrets.forEach(this::maskLogs);
      runs = runsAfter(runs.get(runs.size() - 1).id());
    }
  }

  private List<RunRow> runsAfter(long id) {
    return database.read(
        session ->
            session.list(
                "SELECT id, project_id, options FROM runs WHERE id > ? ORDER BY id LIMIT ?",
                row -> new RunRow(row.getLong(1), row.getLong(2), row.getString(3)),
                id,
                BATCH));
  }

  /** Encrypts the runs' secrets, and returns the masks of each run that has any, by run id. */
  private Map<Long, Masks> encryptBatch(SqlSession session, List<RunRow> runs) throws SQLException {
    Map<Long, Masks> secrets = new HashMap<>();
    for (RunRow run : runs) {
      Cell options = new Cell(new Object[] {run.id()}, run.options());
      Masks masks =
          encrypt(session, EncryptedColumn.OPTIONS, run.projectId(), options, Masks.NONE)
              .and(overrideMasks.getOrDefault(run.projectId(), Masks.NONE));
      for (EncryptedColumn column : RUN_COLUMNS) {
        masks = masks.and(encrypt(session, column, run.id(), masks));
      }
      if (!masks.equals(Masks.NONE)) {
        maskProperties(session, run.id(), masks);
        secrets.put(run.id(), masks);
      }
    }
    return secrets;
  }

  /** Encrypts a column in one owner's rows, and returns the masks for the secrets in them. */
  private Masks encrypt(SqlSession session, EncryptedColumn column, long owner, Masks known)
      throws SQLException {
    Masks all = Masks.NONE;
    for (Cell cell :
        session.list(
            "SELECT %s, %s FROM %s WHERE %s = ? AND %1$s IS NOT NULL"
                .formatted(column.column, column.key, column.table, column.owner),
            row -> new Cell(keyOf(row, 2), row.getString(1)),
            owner)) {
      all = all.and(encrypt(session, column, owner, cell, known));
    }
    return all;
  }

  private Masks encrypt(
      SqlSession session, EncryptedColumn column, long owner, Cell cell, Masks known)
      throws SQLException {
    String encrypted = column.encrypt(session, owner, cell.json(), known);
    if (!cell.json().equals(encrypted)) {
      session.update(
          "UPDATE %s SET %s = ? WHERE %s = ? AND %s = ?"
              .formatted(
                  column.table, column.column, column.owner, column.key.replace(", ", " = ? AND ")),
          values(cell.key(), encrypted, owner));
    }
    return column.masksOf(column.decrypt(session, owner, cell.json()));
  }

  private static Object[] keyOf(ResultSet row, int first) throws SQLException {
    List<Object> key = new ArrayList<>();
    for (int column = first; column <= row.getMetaData().getColumnCount(); column++) {
      key.add(row.getLong(column));
    }
    return key.toArray();
  }

  private static Object[] values(Object[] key, Object... before) {
    return Stream.concat(Stream.of(before), Stream.of(key)).toArray();
  }

  private static void maskProperties(SqlSession session, long run, Masks masks)
      throws SQLException {
    String where = " WHERE run_id = ? AND job = ? AND attempt = ?";
    for (Object[] key :
        session.list(
            "SELECT run_id, job, attempt FROM attempt_properties WHERE run_id = ?",
            row -> keyOf(row, 1),
            run)) {
      AttemptProperties stored =
          session
              .queryFirst(
                  "SELECT properties FROM attempt_properties" + where,
                  row -> StoredJson.decompress(row.getBytes(1), AttemptProperties.class),
                  key)
              .orElseThrow();
      List<ResolvedProperty> masked =
          stored.properties().stream().map(property -> mask(property, masks)).toList();
      if (!masked.equals(stored.properties())) {
        session.update(
            "UPDATE attempt_properties SET properties = ?" + where,
            values(key, StoredJson.compress(new AttemptProperties(masked, stored.note()))));
      }
    }
  }

  private static ResolvedProperty mask(ResolvedProperty property, Masks masks) {
    UnaryOperator<String> mask =
        text -> Masks.hidesWhole(property.key(), text) ? Masks.MASK : masks.apply(text);
    return new ResolvedProperty(
        property.key(),
        mask.apply(property.written()),
        Optional.ofNullable(property.value()).map(mask).orElse(null),
        Optional.ofNullable(property.fault()).map(masks::apply).orElse(null),
        property.origin());
  }

  /**
   * Replaces each secret with as many asterisks as it has bytes, because log offsets must not
   * change.
   */
  private void maskLogs(long run, Masks masks) {
    String where = " WHERE run_id = ? AND job = ? AND task = ? AND attempt = ? AND first_byte = ?";
    for (Object[] key :
        database.read(
            session ->
                session.list(
                    "SELECT run_id, job, task, attempt, first_byte FROM log_chunks WHERE run_id = ?",
                    row -> keyOf(row, 1),
                    run))) {
      String stored =
          database
              .read(
                  session ->
                      session.queryFirst(
                          "SELECT bytes FROM log_chunks" + where,
                          row -> new String(row.getBytes(1), ISO_8859_1),
                          key))
              .orElse("");
      String masked = stored;
      for (String value : masks.values()) {
        String bytes = new String(value.getBytes(UTF_8), ISO_8859_1);
        masked = masked.replace(bytes, "*".repeat(bytes.length()));
      }
      if (!masked.equals(stored)) {
        Object[] values = values(key, masked.getBytes(ISO_8859_1));
        database.write(
            session -> session.update("UPDATE log_chunks SET bytes = ?" + where, values));
      }
    }
  }

  private void encryptParcels() throws IOException {
    for (String hash :
        database.read(
            session ->
                session.list(
                    "SELECT hash FROM parcels EXCEPT SELECT archive_hash FROM project_versions",
                    row -> row.getString(1)))) {
      database.write(
          session -> {
            KeyFingerprint.record(session);
            return hash;
          });
      database.archives().encrypt(hash, cipher);
    }
  }
}
