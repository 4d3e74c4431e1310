package dev.headway.runners.jdbc;

import dev.headway.runners.JobFailure;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes the result of a query to a CSV or Parquet file, without holding it in memory. */
record ResultExport(
    JdbcSession session,
    BoundScript.Step step,
    DataFile file,
    Formulas formulas,
    Path scratch,
    PrintStream out) {
  /** What happens to text in CSV that a spreadsheet would run. */
  enum Formulas {
    REFUSE,
    ESCAPE,
    KEEP
  }

  private static final Pattern WHOLE_NUMBER = Pattern.compile("-?\\d++");

  private record Written(List<Column> columns, long rows) {}

  /** Returns the number of rows. */
  long writeTo(Path path) throws SQLException, IOException, JobFailure {
    DataFile target = file.at(path);
    if (!target.isParquet() && formulas != Formulas.KEEP) {
      return writeFiltered(target);
    }
    if (session.kind == DatabaseKind.DUCKDB) {
      checked(session.describe(step.sql()));
      return new DuckDbFiles(session).copy(step.sql(), target);
    }
    if (!target.isParquet()) {
      return writeCsv(target).rows();
    }
    DataFile staged = file.staged(scratch, "export.csv");
    Written written = writeCsv(staged);
    try (DuckDbFiles converter = DuckDbFiles.converter(scratch, out)) {
      long converted =
          converter.copy(
              BoundSql.plain(
                  DuckDbFiles.stagedQuery(
                      staged, measured(converter, staged, written.columns()), true)),
              target);
      if (converted != written.rows()) {
        throw new JobFailure(
            "%s would have %d rows instead of %d."
                .formatted(file.name(), converted, written.rows()));
      }
      return converted;
    } catch (SQLException e) {
      throw step.statement()
          .failure(
              "A value does not fit its column's type in Parquet. Cast the column in the query. "
                  + DuckDbFiles.conversionError(e, written.columns()));
    } finally {
      Files.deleteIfExists(staged.path());
    }
  }

  private long writeFiltered(DataFile target) throws SQLException, IOException, JobFailure {
    try (FormulaFilter filter =
        new FormulaFilter(target.create(), target, formulas == Formulas.ESCAPE)) {
      Written written = writeCsv(target, filter);
      Optional<FormulaFilter.Position> formula = filter.firstFormula();
      if (formula.isPresent()) {
        throw step.statement()
            .failure(
                "%s has text in the column %s that a spreadsheet would run as a formula. If people open %s, set sql.formulas to escape. If only programs read it, set that to keep."
                    .formatted(
                        formula.get().row() == 0 ? "The header" : "Row " + formula.get().row(),
                        written.columns().get(formula.get().column()).name(),
                        file.name()));
      }
      return written.rows();
    }
  }

  /** Gives each decimal a type that holds its values, because DuckDB would round them. */
  private List<Column> measured(DuckDbFiles converter, DataFile staged, List<Column> columns)
      throws SQLException, IOException, JobFailure {
    List<Column> measured = new ArrayList<>();
    for (Column column : columns) {
      if (!column.needsMeasuring()) {
        measured.add(column);
        continue;
      }
      DuckDbFiles.Digits digits =
          converter.digits(DuckDbFiles.stagedQuery(staged, columns, false), column);
      if (digits.whole() + digits.fraction() > Column.MAX_DIGITS) {
        throw step.statement()
            .failure(
                "The column %s needs more than the %d digits that a decimal has in Parquet. Round it, or cast it to double precision or text."
                    .formatted(column.name(), Column.MAX_DIGITS));
      }
      measured.add(column.fitted(digits.whole(), digits.fraction()));
    }
    return measured;
  }

  private Written writeCsv(DataFile target) throws SQLException, IOException, JobFailure {
    try (OutputStream sink = target.create()) {
      return writeCsv(target, sink);
    }
  }

  private Written writeCsv(DataFile format, OutputStream sink)
      throws SQLException, IOException, JobFailure {
    if (session.kind == DatabaseKind.DUCKDB) {
      return copyFromDuckDb(format, sink);
    }
    // COPY takes no parameters.
    if (session.hasPostgresCopy() && step.sql().values().isEmpty()) {
      List<Column> columns =
          checked(session.describe(BoundSql.forPostgresDriver(step.statement())));
      try {
        return new Written(
            columns, new PostgresCopy(session).export(step.sql().text(), format, sink));
      } catch (SQLException e) {
        throw step.statement().failure(e, PostgresCopy.EXPORT_PREFIX.length());
      }
    }
    return session.execute(
        step.sql(),
        (statement, hasRows) -> {
          if (!hasRows) {
            throw notAQuery();
          }
          try (ResultSet rows = statement.getResultSet()) {
            CsvRowWriter writer = new CsvRowWriter(sink, format.delimiter(), format.nullMarker());
            Written written = writeRows(rows, writer);
            writer.flush();
            return written;
          }
        });
  }

  /** DuckDB writes only to a file. */
  private Written copyFromDuckDb(DataFile format, OutputStream sink)
      throws SQLException, IOException, JobFailure {
    List<Column> columns = checked(session.describe(step.sql()));
    DataFile staged = format.uncompressedAt(scratch.resolve("export.csv"));
    try {
      long rows = new DuckDbFiles(session).copy(step.sql(), staged);
      Files.copy(staged.path(), sink);
      return new Written(columns, rows);
    } finally {
      Files.deleteIfExists(staged.path());
    }
  }

  private Written writeRows(ResultSet rows, CsvRowWriter sink) throws SQLException, JobFailure {
    // SQLite knows the type of an expression only from a row.
    boolean hasRow = rows.next();
    List<Column> columns = checked(Column.of(rows.getMetaData(), session.kind));
    sink.write(columns.stream().map(Column::name).toArray(String[]::new));
    long count = 0;
    for (; hasRow; hasRow = rows.next(), count++) {
      session.refuseIfKilled();
      @Nullable String[] row = Column.read(columns, rows, session.kind);
      if (session.kind == DatabaseKind.SQLITE && file.isParquet()) {
        refuseFractions(columns, row);
      }
      sink.write(row);
    }
    return new Written(columns, count);
  }

  /** SQLite keeps a fraction in a column of whole numbers, and the conversion would round it. */
  private void refuseFractions(List<Column> columns, @Nullable String[] row) throws JobFailure {
    for (int i = 0; i < row.length; i++) {
      String value = row[i];
      if (value != null
          && columns.get(i).type() == ColumnType.BIGINT
          && !WHOLE_NUMBER.matcher(value).matches()) {
        throw step.statement()
            .failure(
                "The column %s has whole numbers and other values, and a Parquet column has one type. Cast it in the query."
                    .formatted(columns.get(i).name()));
      }
    }
  }

  private List<Column> checked(List<Column> columns) throws JobFailure {
    if (columns.isEmpty()) {
      throw notAQuery();
    }
    Set<String> names = new HashSet<>();
    for (Column column : columns) {
      if (!names.add(column.name().toLowerCase(Locale.ROOT))) {
        throw step.statement()
            .failure(
                "Two columns are named %s, so a reader of the file could not tell them apart. Rename one with AS."
                    .formatted(column.name()));
      }
    }
    return columns;
  }

  private JobFailure notAQuery() {
    return step.statement()
        .failure("sql.export writes the result of the last statement, which is not a query.");
  }
}
