package dev.headway.runners.jdbc;

import dev.headway.runners.JobFailure;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Loads rows with INSERT statements, for a database that has no faster way through JDBC. */
record BatchInsert(JdbcSession session, String target, List<Column> columns) {
  private static final int MAX_ROWS = 1000;
  private static final int MAX_CHARACTERS = 4_000_000;

  /** Trino limits the length of a statement, in which its driver includes the values. */
  private static final int MAX_TRINO_CHARACTERS = 100_000;

  void load(CsvRowReader source) throws SQLException, IOException, JobFailure {
    List<@Nullable Object[]> batch = new ArrayList<>();
    int characters = 0;
    for (@Nullable String[] row = source.next(); row != null; row = source.next()) {
      @Nullable Object[] values = new Object[row.length];
      for (int i = 0; i < row.length; i++) {
        String text = row[i];
        values[i] = text == null ? null : value(source, columns.get(i), text);
        characters += 10 + (text == null ? 0 : text.length());
      }
      batch.add(values);
      if (batch.size() == MAX_ROWS
          || characters
              > (session.kind == DatabaseKind.TRINO ? MAX_TRINO_CHARACTERS : MAX_CHARACTERS)) {
        insert(batch);
        characters = 0;
      }
    }
    insert(batch);
  }

  /**
   * SQLite has no types for times. Its own functions write and compare them as text, with a space
   * after the date.
   */
  private Object value(CsvRowReader source, Column column, String text) throws JobFailure {
    Object value = source.parse(column, text);
    return session.kind == DatabaseKind.SQLITE && value instanceof java.time.temporal.Temporal
        ? text.strip()
        : value;
  }

  /**
   * Trino runs each row of a batch as a query of its own, so it gets one statement for all the
   * rows.
   */
  private void insert(List<@Nullable Object[]> batch) throws SQLException, IOException, JobFailure {
    if (batch.isEmpty()) {
      return;
    }
    boolean isOneStatement = session.kind == DatabaseKind.TRINO;
    String row = "(" + String.join(", ", Collections.nCopies(columns.size(), "?")) + ")";
    try (PreparedStatement insert =
        session.connection.prepareStatement(
            "INSERT INTO "
                + target
                + " VALUES "
                + String.join(", ", Collections.nCopies(isOneStatement ? batch.size() : 1, row)))) {
      int position = 0;
      for (@Nullable Object[] values : batch) {
        for (Object value : values) {
          insert.setObject(++position, value);
        }
        if (!isOneStatement) {
          insert.addBatch();
          position = 0;
        }
      }
      session.cancellably(
          insert::cancel,
          () -> isOneStatement ? insert.executeUpdate() : insert.executeBatch().length);
    }
    batch.clear();
  }
}
