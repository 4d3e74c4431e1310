package dev.headway.store.database;

import static java.util.Objects.requireNonNull;

import dev.headway.store.crypto.SecretCipher;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One connection and its prepared statements, used by one thread at a time. */
public final class SqlSession implements AutoCloseable {
  /**
   * The size of the statement cache. It exceeds the number of the store's fixed statements;
   * dynamically built ones are evicted as needed.
   */
  private static final int MAX_STATEMENTS = 200;

  private final Connection connection;
  private final boolean isRemote;
  private final @Nullable SecretCipher cipher;
  private final Map<String, PreparedStatement> statements = new LinkedHashMap<>(16, 0.75f, true);

  /** The statements that have a pending batch, in the order in which they were first used. */
  private final Set<PreparedStatement> batches = new LinkedHashSet<>();

  /** Converts the current row of a result set to a value. */
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Processes the current row of a result set. */
  public interface RowVisitor {
    void visit(ResultSet row) throws SQLException;
  }

  /** Creates a session without a cipher, for statements that touch no encrypted values. */
  public SqlSession(Connection connection, boolean isRemote) throws SQLException {
    this(connection, isRemote, null);
  }

  SqlSession(Connection connection, boolean isRemote, @Nullable SecretCipher cipher)
      throws SQLException {
    this.cipher = cipher;
    this.isRemote = isRemote;
    this.connection = connection;
    connection.setAutoCommit(false);
  }

  public <T> T transaction(Database.Work<T> work) throws SQLException {
    T result = work.run(this);
    sendBatches();
    connection.commit();
    return result;
  }

  public SecretCipher cipher() {
    return requireNonNull(cipher);
  }

  /** Commits the current transaction, and runs statements that are not allowed inside one. */
  public void runOutsideTransaction(String... sql) throws SQLException {
    connection.setAutoCommit(true);
    for (String each : sql) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(each);
      }
    }
    connection.setAutoCommit(false);
  }

  /** Returns how many rows changed. */
  public int update(String sql, @Nullable Object... values) throws SQLException {
    return bind(sql, values).executeUpdate();
  }

  /**
   * Queues a change, which is executed before the next statement that is not deferred, or at the
   * commit. On a remote database all rows for one SQL text are sent in one batch, so the texts must
   * first be used in an order that satisfies the foreign keys.
   */
  public void defer(String sql, @Nullable Object... values) throws SQLException {
    PreparedStatement statement = prepare(sql, values);
    if (isRemote) {
      statement.addBatch();
      batches.add(statement);
    } else {
      statement.executeUpdate();
    }
  }

  private void sendBatches() throws SQLException {
    for (PreparedStatement statement : batches) {
      statement.executeBatch();
    }
    batches.clear();
  }

  public void forEach(String sql, RowVisitor visitor, Object... values) throws SQLException {
    try (ResultSet rows = bind(sql, values).executeQuery()) {
      while (rows.next()) {
        visitor.visit(rows);
      }
    }
  }

  public <T> List<T> list(String sql, RowReader<T> reader, Object... values) throws SQLException {
    List<T> all = new ArrayList<>();
    forEach(sql, row -> all.add(reader.read(row)), values);
    return all;
  }

  public <T> Optional<T> queryFirst(String sql, RowReader<T> reader, Object... values)
      throws SQLException {
    try (ResultSet rows = bind(sql, values).executeQuery()) {
      return rows.next() ? Optional.of(reader.read(rows)) : Optional.empty();
    }
  }

  /**
   * Returns the lower-case type of each of a table's columns, by column name and in column order.
   */
  public Map<String, String> columns(String table) throws SQLException {
    try (ResultSet none =
        bind("SELECT * FROM " + table + " WHERE FALSE", new Object[0]).executeQuery()) {
      Map<String, String> columns = new LinkedHashMap<>();
      ResultSetMetaData described = none.getMetaData();
      for (int column = 1; column <= described.getColumnCount(); column++) {
        columns.put(
            described.getColumnName(column),
            described.getColumnTypeName(column).toLowerCase(Locale.ROOT));
      }
      return columns;
    }
  }

  /** The first column of the first row, or 0 if there is none or it is null. */
  public long queryLong(String sql, Object... values) throws SQLException {
    return queryFirst(sql, row -> row.getLong(1), values).orElse(0L);
  }

  private PreparedStatement bind(String sql, @Nullable Object[] values) throws SQLException {
    sendBatches();
    return prepare(sql, values);
  }

  private PreparedStatement prepare(String sql, @Nullable Object[] values) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      statements.put(sql, statement);
      if (statements.size() > MAX_STATEMENTS) {
        Iterator<PreparedStatement> leastUsed = statements.values().iterator();
        leastUsed.next().close();
        leastUsed.remove();
      }
    }
    for (int i = 0; i < values.length; i++) {
      // PostgreSQL rejects text that contains NUL, and a job's failure reason can quote one.
      statement.setObject(
          i + 1, values[i] instanceof String text ? text.replace('\0', '\uFFFD') : values[i]);
    }
    return statement;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
