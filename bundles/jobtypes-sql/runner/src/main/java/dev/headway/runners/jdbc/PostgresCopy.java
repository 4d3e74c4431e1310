package dev.headway.runners.jdbc;

import dev.headway.runners.JobFailure;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.PGCopyOutputStream;

/**
 * Moves rows with PostgreSQL's COPY, which is several times as fast as statements. This class is
 * loaded only together with PostgreSQL's own driver.
 */
record PostgresCopy(JdbcSession session) {
  static final String EXPORT_PREFIX = "COPY (";

  /**
   * The forms of times that need no closer look. PostgreSQL would guess the month of 03.04.2026,
   * and drop a time of day or a zone that its column does not have.
   */
  private static final Map<ColumnType, Pattern> TIME_FORMS =
      new EnumMap<>(
          Map.of(
              ColumnType.DATE, timeForm(""),
              ColumnType.TIMESTAMP, timeForm("(?:[ T][\\d:.]++)?"),
              ColumnType.TIMESTAMPTZ, timeForm(".*")));

  private static final Pattern COPY_LINE = Pattern.compile("\\s*Where: COPY [^,]*, line (\\d+)");

  /** Writes the result of a query that has no parameters, and returns the number of its rows. */
  long export(String query, DataFile format, OutputStream out)
      throws SQLException, IOException, JobFailure {
    PGConnection connection = session.connection.unwrap(PGConnection.class);
    String copy =
        EXPORT_PREFIX
            + query
            + "\n) TO STDOUT (FORMAT csv, HEADER true, DELIMITER %s, NULL %s)"
                .formatted(
                    literal(String.valueOf(format.delimiter())), literal(format.nullMarker()));
    return session.cancellably(
        connection::cancelQuery, () -> connection.getCopyAPI().copyOut(copy, out));
  }

  private static String literal(String text) {
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }

  void load(String target, List<Column> columns, CsvRowReader source)
      throws SQLException, IOException, JobFailure {
    PGConnection connection = session.connection.unwrap(PGConnection.class);
    CopyIn copy = connection.getCopyAPI().copyIn("COPY " + target + " FROM STDIN (FORMAT csv)");
    try {
      session.cancellably(connection::cancelQuery, () -> send(source, columns, copy));
    } catch (UncheckedIOException e) {
      throw byRow(
          e.getCause() != null && e.getCause().getCause() instanceof SQLException cause
              ? cause
              : new SQLException(e.getMessage(), e));
    } catch (SQLException e) {
      throw byRow(e);
    } finally {
      if (copy.isActive()) {
        copy.cancelCopy();
      }
    }
  }

  /** The stream is not closed after a failure, because closing it would complete the copy. */
  private long send(CsvRowReader source, List<Column> columns, CopyIn copy)
      throws SQLException, IOException, JobFailure {
    PGCopyOutputStream out = new PGCopyOutputStream(copy);
    CsvRowWriter sink = new CsvRowWriter(out, ',', "");
    for (@Nullable String[] row = source.next(); row != null; row = source.next()) {
      session.refuseIfKilled();
      for (int i = 0; i < row.length; i++) {
        String text = row[i];
        if (text != null && couldChange(columns.get(i), text)) {
          source.parse(columns.get(i), text);
        }
      }
      sink.write(row);
    }
    sink.flush();
    return out.endCopy();
  }

  /**
   * The server counts the rows that it got, which leaves out the header and the empty lines of the
   * file.
   */
  private static SQLException byRow(SQLException error) {
    return new SQLException(
        COPY_LINE.matcher(String.valueOf(error.getMessage())).replaceFirst(", in row $1"), error);
  }

  /** Most values are left to PostgreSQL to check, because parsing each would double the time. */
  private static boolean couldChange(Column column, String text) {
    if (column.type() == ColumnType.DECIMAL && column.precision() > 0) {
      int point = text.indexOf('.');
      return (point >= 0 && text.length() - point - 1 > column.scale())
          || text.indexOf('e') >= 0
          || text.indexOf('E') >= 0;
    }
    Pattern form = TIME_FORMS.get(column.type());
    return form != null && !form.matcher(text).matches();
  }

  private static Pattern timeForm(String afterDate) {
    return Pattern.compile("\\d{4,}+-\\d\\d-\\d\\d" + afterDate + "(?: BC)?|-?infinity");
  }
}
