package dev.headway.runners.jdbc;

import dev.headway.runners.JobFailure;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds the rows of a CSV or Parquet file to a table, without holding them in memory. Columns are
 * matched by name.
 *
 * @param table the table's name as SQL, which the job type has checked
 */
record TableImport(
    JdbcSession session, String table, DataFile file, Path scratch, PrintStream out) {
  private static final int MAX_NAMES = 30;

  /** Returns the number of rows. */
  long load() throws SQLException, IOException, JobFailure {
    List<Column> ofTable =
        session.execute(
            BoundSql.plain("SELECT * FROM " + table + " WHERE 1 = 0"),
            (statement, hasRows) -> {
              ResultSet none = statement.getResultSet();
              // Trino cancels a query that is closed before its end, which would abort the
              // transaction.
              none.next();
              return Column.of(none.getMetaData(), session.kind);
            });
    if (!file.isParquet()) {
      return loadCsv(file, ofTable);
    }
    BoundSql rows = BoundSql.plain(DuckDbFiles.parquetQuery(file));
    if (session.kind == DatabaseKind.DUCKDB) {
      List<Column> ofFile = session.describe(rows);
      List<Column> columns = match(ofFile.stream().map(Column::name).toList(), ofTable);
      if (IntStream.range(0, columns.size())
          .noneMatch(i -> couldRound(ofFile.get(i), columns.get(i)))) {
        return session.execute(
            rows.within("INSERT INTO " + target(columns) + " ", ""), DuckDbFiles::updateCount);
      }
    }
    DataFile staged = file.staged(scratch, "import.csv");
    try (DuckDbFiles converter = DuckDbFiles.converter(scratch, out)) {
      converter.copy(rows, staged);
    }
    return loadCsv(staged, ofTable);
  }

  /**
   * DuckDB rounds a fraction that is put into a column of whole numbers, where other databases
   * refuse it.
   */
  private static boolean couldRound(Column from, Column to) {
    Set<ColumnType> whole = EnumSet.of(ColumnType.INTEGER, ColumnType.BIGINT);
    return whole.contains(to.type()) && !whole.contains(from.type());
  }

  private long loadCsv(DataFile csv, List<Column> ofTable)
      throws SQLException, IOException, JobFailure {
    try (CsvRowReader source = new CsvRowReader(csv, !file.isParquet())) {
      List<Column> columns = match(source.header(), ofTable);
      if (session.hasPostgresCopy()) {
        new PostgresCopy(session).load(target(columns), columns, source);
      } else if (session.kind == DatabaseKind.DUCKDB) {
        loadIntoDuckDb(source, columns);
      } else {
        new BatchInsert(session, target(columns), columns).load(source);
      }
      return source.rows();
    }
  }

  /**
   * The rows are written again in a fixed form, so that DuckDB guesses nothing and the file follows
   * the same rules as for any database.
   */
  private void loadIntoDuckDb(CsvRowReader source, List<Column> columns)
      throws SQLException, IOException, JobFailure {
    DataFile staged = file.staged(scratch, "checked.csv");
    try (CsvRowWriter sink = new CsvRowWriter(staged)) {
      sink.write(source.header().toArray(String[]::new));
      for (@Nullable String[] row = source.next(); row != null; row = source.next()) {
        session.refuseIfKilled();
        for (int i = 0; i < row.length; i++) {
          String text = row[i];
          if (text != null && columns.get(i).type() != ColumnType.TIMESTAMPTZ) {
            source.parse(columns.get(i), text);
          }
        }
        sink.write(row);
      }
    }
    long inserted =
        session.execute(
            BoundSql.plain(
                "INSERT INTO "
                    + target(columns)
                    + " "
                    + DuckDbFiles.stagedQuery(staged, columns, false)),
            DuckDbFiles::updateCount);
    if (inserted != source.rows()) {
      throw new JobFailure(
          "%s would get %d rows instead of %d.".formatted(table, inserted, source.rows()));
    }
  }

  private List<Column> match(List<String> header, List<Column> ofTable) throws JobFailure {
    List<Column> columns = new ArrayList<>();
    for (String name : header) {
      Column column =
          ofTable.stream()
              .filter(any -> any.name().equals(name))
              .findFirst()
              .or(
                  () ->
                      ofTable.stream().filter(any -> any.name().equalsIgnoreCase(name)).findFirst())
              .orElseThrow(() -> unknownColumn(name, header.size(), ofTable));
      if (columns.contains(column)) {
        throw new JobFailure("%s has the column %s twice.".formatted(file.name(), name));
      }
      columns.add(column);
    }
    return columns;
  }

  private JobFailure unknownColumn(String name, int fields, List<Column> ofTable) {
    Optional<String> other =
        Stream.of(";", "\t", "|", ",")
            .filter(delimiter -> fields == 1 && name.contains(delimiter))
            .findFirst();
    if (other.isPresent()) {
      return new JobFailure(
          "The fields of %s seem to be separated by %2$s. Set sql.delimiter to %2$s."
              .formatted(file.name(), other.get().equals("\t") ? "tab" : "'" + other.get() + "'"));
    }
    if (name.indexOf('\0') >= 0) {
      return new JobFailure(
          "%s is not text in %s. Save it as UTF-8, or name its encoding in sql.encoding, such as UTF-16LE."
              .formatted(file.name(), file.encoding()));
    }
    return new JobFailure(
        "%s has the column '%s', and %s has only: %s.%s"
            .formatted(
                file.name(),
                name.substring(0, Math.min(name.length(), 100)),
                table,
                ofTable.stream()
                    .limit(MAX_NAMES)
                    .map(Column::name)
                    .collect(Collectors.joining(", ")),
                file.isParquet() ? "" : " The first line must name the columns."));
  }

  private String target(List<Column> columns) throws SQLException {
    String quote = session.connection.getMetaData().getIdentifierQuoteString().strip();
    return columns.stream()
        .map(
            column ->
                quote
                    + (quote.isEmpty()
                        ? column.name()
                        : column.name().replace(quote, quote + quote))
                    + quote)
        .collect(Collectors.joining(", ", table + " (", ")"));
  }
}
