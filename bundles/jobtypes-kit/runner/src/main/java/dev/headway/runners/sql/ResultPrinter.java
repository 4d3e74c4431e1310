package dev.headway.runners.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Prints the rows of a query to the job's log, with tabs between the values, as they arrive. */
public final class ResultPrinter {
  /**
   * The maximum number of rows to print. A whole table would flood the log, and fetching it would
   * delay the job.
   */
  public static final int MAX_ROWS = 10_000;

  private final PrintStream out;
  private final int maxRows;
  private int rows;

  public ResultPrinter(PrintStream out, List<String> columns) {
    this(out, columns, MAX_ROWS);
  }

  public ResultPrinter(PrintStream out, List<String> columns, int maxRows) {
    this.maxRows = maxRows;
    this.out = out;
    print(columns);
  }

  /**
   * Prints a row and returns true. Once the limit is reached, it prints a note instead and returns
   * false.
   */
  public boolean add(List<? extends @Nullable Object> row) {
    if (rows == maxRows) {
      out.println("(The rows after the first " + maxRows + " are not shown.)");
      return false;
    }
    rows++;
    print(row);
    return true;
  }

  private void print(List<? extends @Nullable Object> values) {
    StringJoiner line = new StringJoiner("\t");
    for (Object value : values) {
      // A single column, such as a query plan, keeps its tabs and line breaks. With several columns
      // they are escaped, because they would break the row.
      line.add(values.size() == 1 ? text(value) : escaped(text(value)));
    }
    out.println(line);
  }

  private static String text(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    }
    return value instanceof byte[] ? new String((byte[]) value, UTF_8) : value.toString();
  }

  private static String escaped(String text) {
    return text.replace("\t", "\\t").replace("\n", "\\n").replace("\r", "\\r");
  }
}
