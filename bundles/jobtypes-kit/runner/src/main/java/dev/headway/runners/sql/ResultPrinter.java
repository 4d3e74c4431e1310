package dev.headway.runners.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Prints the rows of a query to the job's log, with tabs between the values, as they arrive. */
public final class ResultPrinter {
  /** A log is no place for a whole table, and fetching one would hold the job up. */
  public static final int MOST_ROWS = 10_000;

  private final PrintStream out;
  private int rows;

  public ResultPrinter(PrintStream out, List<String> columns) {
    this.out = out;
    print(columns);
  }

  /** Returns false, having printed a note instead of the row, once no more rows are wanted. */
  public boolean add(List<? extends @Nullable Object> row) {
    if (rows == MOST_ROWS) {
      out.println("(The rows after the first " + MOST_ROWS + " are not shown.)");
      return false;
    }
    rows++;
    print(row);
    return true;
  }

  private void print(List<? extends @Nullable Object> values) {
    StringJoiner line = new StringJoiner("\t");
    for (Object value : values) {
      // A lone value, such as a plan, is laid out to be read. Among others it would break the row.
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
