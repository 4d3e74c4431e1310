package dev.headway.runners.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.headway.runners.DataOutputs;
import dev.headway.runners.JobFailure;
import dev.headway.runners.sql.ResultPrinter;
import java.io.PrintStream;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Prints the results of a script's statements, keeps the first row of the last one, and applies
 * {@code sql.expect}.
 */
final class StatementResults {
  private static final int MAX_PRINTED_ROWS = 100;
  private static final int MAX_PRINTED_LENGTH = 1000;

  /** A check has failed with its first row, so counting stops here. */
  private static final long MAX_OFFENDING_ROWS = 100_000;

  private final DatabaseKind kind;
  private final boolean expectsNoRows;
  private final PrintStream out;
  private @Nullable DataOutputs outputs;

  StatementResults(DatabaseKind kind, boolean expectsNoRows, PrintStream out) {
    this.kind = kind;
    this.expectsNoRows = expectsNoRows;
    this.out = out;
  }

  /** Returns the outputs, or empty if no statement has had a result. */
  Optional<DataOutputs> outputs() {
    return Optional.ofNullable(outputs);
  }

  void read(ScriptStatement source, Statement statement, boolean hasRows)
      throws SQLException, JobFailure {
    boolean isResult = hasRows;
    // A call of a procedure can have several results, and a later one can be an error.
    boolean mayHaveMore = kind == DatabaseKind.MARIADB || kind == DatabaseKind.OTHER;
    int changed = isResult ? -1 : statement.getUpdateCount();
    while (isResult || changed != -1) {
      if (isResult) {
        try (ResultSet rows = statement.getResultSet()) {
          readRows(source, rows);
        }
      } else if (changed > 0) {
        out.println(count(changed) + " changed.");
      }
      isResult = mayHaveMore && statement.getMoreResults();
      changed = mayHaveMore && !isResult ? statement.getUpdateCount() : -1;
    }
    for (SQLWarning warning = statement.getWarnings();
        warning != null;
        warning = warning.getNextWarning()) {
      out.println(warning.getMessage());
    }
  }

  /**
   * All rows are fetched, because a database may not run the rest of a query, or find its errors,
   * until they are.
   */
  private void readRows(ScriptStatement source, ResultSet rows) throws SQLException, JobFailure {
    boolean hasRow = rows.next();
    List<Column> columns = Column.of(rows.getMetaData(), kind);
    List<String> names = columns.stream().map(Column::name).toList();
    List<@Nullable String> first =
        hasRow
            ? Arrays.asList(Column.read(columns, rows, kind))
            : Collections.nCopies(columns.size(), null);
    outputs = new DataOutputs();
    for (int i = 0; i < names.size(); i++) {
      if (!outputs.add(names.get(i), columns.get(i).asOutput(first.get(i)))) {
        out.println("The value of " + names.get(i) + " is too large to be an output.");
      }
    }
    long count = 0;
    if (hasRow) {
      ResultPrinter printer = new ResultPrinter(out, names, MAX_PRINTED_ROWS);
      boolean prints = printer.add(shown(first));
      for (count = 1; !(expectsNoRows && count > MAX_OFFENDING_ROWS) && rows.next(); count++) {
        prints = prints && printer.add(shown(Arrays.asList(Column.read(columns, rows, kind))));
      }
    }
    String total =
        expectsNoRows && count > MAX_OFFENDING_ROWS
            ? "more than " + count(MAX_OFFENDING_ROWS)
            : count(count);
    out.println("(" + total + ")");
    if (expectsNoRows && hasRow) {
      List<@Nullable String> values = shown(first);
      throw source.failure(
          "The check expected no rows, and found %s. The first is %s."
              .formatted(
                  total,
                  IntStream.range(0, names.size())
                      .mapToObj(i -> names.get(i) + "=" + requireNonNullElse(values.get(i), "NULL"))
                      .collect(Collectors.joining(", "))));
    }
  }

  private static List<@Nullable String> shown(List<@Nullable String> row) {
    return row.stream()
        .<@Nullable String>map(
            value ->
                value == null || value.length() <= MAX_PRINTED_LENGTH
                    ? value
                    : value.substring(0, MAX_PRINTED_LENGTH) + "...")
        .collect(Collectors.toList());
  }

  static String count(long rows) {
    return String.format(Locale.ROOT, "%,d row%s", rows, rows == 1 ? "" : "s");
  }
}
