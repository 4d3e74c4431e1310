package dev.headway.runners.jdbc;

import dev.headway.runners.JobFailure;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads and writes files with DuckDB, whether it is the job's database or only converts between CSV
 * and Parquet.
 */
record DuckDbFiles(JdbcSession session) implements AutoCloseable {
  /**
   * Starts a DuckDB that only converts. Its memory is outside the heap, and is limited so that a
   * large file streams through it.
   */
  static DuckDbFiles converter(Path scratch, PrintStream out) throws SQLException {
    Properties settings = new Properties();
    settings.putAll(
        Map.of(
            "memory_limit",
            "512MB",
            "threads",
            "2",
            "temp_directory",
            scratch.resolve("spill").toString()));
    return new DuckDbFiles(
        new JdbcSession(JdbcConnector.connect("jdbc:duckdb:", settings), DatabaseKind.DUCKDB, out));
  }

  static String literal(Object text) {
    return "'" + text.toString().replace("'", "''") + "'";
  }

  static String identifier(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /**
   * Returns a query of a Parquet file. DuckDB would read its path as a pattern, and take columns
   * from folders with names like day=1.
   */
  static String parquetQuery(DataFile file) throws IOException, JobFailure {
    return "SELECT * FROM read_parquet([%s], hive_partitioning = false, union_by_name = true)"
        .formatted(
            file.parts().stream().map(DuckDbFiles::pathLiteral).collect(Collectors.joining(", ")));
  }

  private static String pathLiteral(Path file) {
    return literal(file.toString().replaceAll("[*?\\[]", "[$0]"));
  }

  /**
   * Returns a query of a staged CSV file. With {@code isTyped} it gives each column its type, and
   * otherwise leaves that to the table that gets the rows.
   */
  static String stagedQuery(DataFile staged, List<Column> columns, boolean isTyped) {
    StringJoiner selected = new StringJoiner(", ");
    StringJoiner declared = new StringJoiner(", ");
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      boolean isBinary = column.type() == ColumnType.BINARY;
      selected.add(
          (isBinary
                      ? "CASE WHEN starts_with(c%1$d, '\\x') THEN unhex(c%1$d[3:]) ELSE encode(c%1$d) END"
                      : "c%d")
                  .formatted(i)
              + " AS "
              + identifier(column.name()));
      declared.add(
          "'c%d': '%s'".formatted(i, isTyped && !isBinary ? column.parquetType() : "VARCHAR"));
    }
    return ("SELECT %s FROM read_csv(%s, auto_detect = false, header = true, delim = ',', quote = '\"', escape = '\"', new_line = '\\n', nullstr = %s, allow_quoted_nulls = false, hive_partitioning = false,"
            + " max_line_size = 16000000, buffer_size = 32000000, columns = {%s})")
        .formatted(selected, pathLiteral(staged.path()), literal(staged.nullMarker()), declared);
  }

  /** The most digits that a column's values have before and after the decimal point. */
  record Digits(int whole, int fraction) {}

  /**
   * Measures a column of numbers that a query gives as text. SQLite writes some with an exponent.
   */
  Digits digits(String query, Column column) throws SQLException, IOException, JobFailure {
    return session.execute(
        BoundSql.plain(
            """
      SELECT max(length(ltrim(whole, '-0')) + shift), max(length(rtrim(fraction, '0')) - shift)
      FROM (
        SELECT regexp_extract(value, '^-?\\d*') AS whole, regexp_extract(value, '\\.(\\d*)', 1) AS fraction,
          coalesce(try_cast(regexp_extract(value, '[eE](.*)', 1) AS integer), 0) AS shift
        FROM (SELECT %s AS value FROM (%s)))
      """
                .formatted(identifier(column.name()), query)),
        (statement, hasRows) -> {
          try (ResultSet row = statement.getResultSet()) {
            row.next();
            return new Digits(Math.max(0, row.getInt(1)), Math.max(0, row.getInt(2)));
          }
        });
  }

  /** Writes the result of a query, and returns the number of its rows. */
  long copy(BoundSql query, DataFile target) throws SQLException, IOException, JobFailure {
    String options =
        target.isParquet()
            ? "FORMAT parquet"
            : "FORMAT csv, HEADER true, DELIMITER %s, NULLSTR %s, COMPRESSION %s"
                .formatted(
                    literal(target.delimiter()),
                    literal(target.nullMarker()),
                    target.isGzipped() ? "gzip" : "none");
    BoundSql source = target.isParquet() ? query : asText(query);
    return session.execute(
        source.within("COPY (", ") TO %s (%s)".formatted(literal(target.path()), options)),
        (statement, hasRows) -> updateCount(statement, hasRows));
  }

  /**
   * Returns the line of DuckDB's error that says which value it could not read from a staged file.
   * The others quote the whole row, and advise on options that a job does not have.
   */
  static String conversionError(SQLException error, List<Column> columns) {
    String message = ScriptStatement.describe(error);
    return Pattern.compile("\"c(\\d+)\"")
        .matcher(
            message
                .lines()
                .filter(line -> line.startsWith("Error when converting"))
                .findFirst()
                .orElse(message.lines().findFirst().orElse("")))
        .replaceFirst(
            column ->
                Matcher.quoteReplacement(
                    identifier(columns.get(Integer.parseInt(column.group(1))).name())));
  }

  static long updateCount(Statement statement, boolean hasRows) throws SQLException {
    if (!hasRows) {
      return statement.getLargeUpdateCount();
    }
    try (ResultSet count = statement.getResultSet()) {
      return count.next() ? count.getLong(1) : 0;
    }
  }

  /**
   * DuckDB's own text for binary and nested values can be read by no other database, so they become
   * hexadecimal and JSON.
   */
  private BoundSql asText(BoundSql query) throws SQLException, JobFailure {
    String replaced =
        session.describe(query).stream()
            .filter(
                column -> column.type() == ColumnType.BINARY || column.type() == ColumnType.NESTED)
            .map(
                column ->
                    (column.type() == ColumnType.BINARY
                            ? "'\\x' || lower(hex(%1$s)) AS %1$s"
                            : "to_json(%1$s) AS %1$s")
                        .formatted(identifier(column.name())))
            .collect(Collectors.joining(", "));
    return replaced.isEmpty()
        ? query
        : query.within("SELECT * REPLACE (" + replaced + ") FROM (", ")");
  }

  @Override
  public void close() {
    session.close();
  }
}
