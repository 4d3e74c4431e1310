package dev.headway.runners.jdbc;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column of a result or of a table. */
record Column(String name, ColumnType type, int precision, int scale) {
  static final int MAX_DIGITS = 38;

  /** The scale that Spark gives a decimal without one. */
  private static final int USUAL_SCALE = 18;

  static List<Column> of(@Nullable ResultSetMetaData result, DatabaseKind kind)
      throws SQLException {
    List<Column> columns = new ArrayList<>();
    for (int i = 1; result != null && i <= result.getColumnCount(); i++) {
      ColumnType type = ColumnType.of(result, i, kind);
      boolean isFixed = type == ColumnType.DECIMAL && kind != DatabaseKind.SQLITE;
      columns.add(
          new Column(
              result.getColumnLabel(i),
              type,
              isFixed ? result.getPrecision(i) : 0,
              isFixed ? result.getScale(i) : 0));
    }
    return columns;
  }

  /** Returns the current row as text. */
  static @Nullable String[] read(List<Column> columns, ResultSet rows, DatabaseKind kind)
      throws SQLException {
    @Nullable String[] row = new String[columns.size()];
    for (int i = 0; i < row.length; i++) {
      if (kind == DatabaseKind.SQLITE) {
        // Each value has its own type there, and getString would round a fraction to 15 digits.
        row[i] = text(rows.getObject(i + 1));
      } else {
        ColumnType type = columns.get(i).type;
        row[i] =
            type == ColumnType.BINARY
                ? text(rows.getBytes(i + 1))
                : kind == DatabaseKind.MARIADB && type == ColumnType.BOOLEAN
                    ? text(rows.getObject(i + 1))
                    : rows.getString(i + 1);
      }
    }
    return row;
  }

  private static @Nullable String text(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return ColumnType.HEX_PREFIX + HexFormat.of().formatHex(bytes);
    }
    return value == null ? null : value.toString();
  }

  /** Returns the type that the column has in a Parquet file, in DuckDB's words. */
  String parquetType() {
    return switch (type) {
      case TEXT, NESTED -> "VARCHAR";
      case BINARY -> "BLOB";
      case DECIMAL -> "DECIMAL(%d, %d)".formatted(precision, scale);
      default -> type.name();
    };
  }

  /** Returns whether this is a decimal whose own precision and scale Parquet does not have. */
  boolean needsMeasuring() {
    return type == ColumnType.DECIMAL
        && (precision < 1 || precision > MAX_DIGITS || scale < 0 || scale > precision);
  }

  /**
   * Returns this column with a scale that holds its values exactly. It is the usual one if
   * possible, so that the files of different runs agree.
   */
  Column fitted(int wholeDigits, int fractionDigits) {
    int usual = precision > MAX_DIGITS ? Math.min(scale, USUAL_SCALE) : USUAL_SCALE;
    return new Column(
        name,
        type,
        MAX_DIGITS,
        Math.max(fractionDigits, Math.min(usual, MAX_DIGITS - wholeDigits)));
  }

  /** Returns a value as a job's output. PostgreSQL abbreviates true and false. */
  @Nullable String asOutput(@Nullable String text) {
    return type == ColumnType.BOOLEAN && text != null && text.matches("[tf]")
        ? String.valueOf(text.equals("t"))
        : text;
  }
}
