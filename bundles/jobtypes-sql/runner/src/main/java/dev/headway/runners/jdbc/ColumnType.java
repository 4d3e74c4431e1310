package dev.headway.runners.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.HexFormat;
import java.util.Locale;

/**
 * The types that an export or an import tells apart. A value passes between a database and a file
 * as text.
 */
enum ColumnType {
  TEXT,
  /** MariaDB uses this type for flags too. */
  TINYINT,
  INTEGER,
  BIGINT,
  DECIMAL,
  REAL,
  DOUBLE,
  BOOLEAN,
  DATE,
  TIME,
  TIMESTAMP,
  TIMESTAMPTZ,
  BINARY,
  /** A list, a structure or a map of DuckDB. */
  NESTED;

  /** How binary values start in a file, as in PostgreSQL. */
  static final String HEX_PREFIX = "\\x";

  private static final DateTimeFormatter WITH_OFFSET =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .parseLenient()
          .appendOffset("+HH", "Z")
          .toFormatter(Locale.ROOT);

  /** Drivers give some types a code that fits only roughly, so the name is looked at first. */
  static ColumnType of(ResultSetMetaData result, int column, DatabaseKind kind)
      throws SQLException {
    String name = requireNonNullElse(result.getColumnTypeName(column), "").toLowerCase(Locale.ROOT);
    if (kind == DatabaseKind.DUCKDB && name.matches("(?s)(?:struct|map|union)\\(.*|.*]")) {
      return NESTED;
    }
    if (name.matches("timestamptz|timestamp.* with time zone")) {
      return TIMESTAMPTZ;
    }
    if (name.matches("money|timetz|time.* with time zone")
        || (name.equals("bit")
            && (kind == DatabaseKind.POSTGRESQL || kind == DatabaseKind.DUCKDB))) {
      return TEXT;
    }
    if (kind == DatabaseKind.MARIADB && name.matches("tinyint|boolean")) {
      return TINYINT;
    }
    if (name.matches("bigint unsigned|u?hugeint|ubigint")) {
      return DECIMAL;
    }
    if (name.matches("uinteger|usmallint|utinyint|int(?:eger)? unsigned")) {
      return BIGINT;
    }
    // Each of SQLite's whole numbers and fractions has 64 bits.
    return switch (result.getColumnType(column)) {
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER ->
          kind == DatabaseKind.SQLITE ? BIGINT : INTEGER;
      case Types.BIGINT -> BIGINT;
      case Types.DECIMAL, Types.NUMERIC -> DECIMAL;
      case Types.REAL -> kind == DatabaseKind.SQLITE ? DOUBLE : REAL;
      case Types.FLOAT, Types.DOUBLE -> DOUBLE;
      case Types.BOOLEAN -> BOOLEAN;
      case Types.BIT ->
          kind == DatabaseKind.MARIADB && result.getPrecision(column) > 1 ? BINARY : BOOLEAN;
      case Types.DATE -> kind == DatabaseKind.SQLITE && name.equals("datetime") ? TIMESTAMP : DATE;
      case Types.TIME -> TIME;
      case Types.TIMESTAMP -> TIMESTAMP;
      case Types.TIMESTAMP_WITH_TIMEZONE -> TIMESTAMPTZ;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> BINARY;
      default -> TEXT;
    };
  }

  /**
   * Converts a file's text to the value that JDBC takes. Some databases would round or keep a value
   * that does not fit, so it is checked here.
   *
   * @throws IllegalArgumentException with a phrase that says what the text should be
   */
  Object parse(String text) {
    String value = text.strip();
    try {
      return switch (this) {
        case TEXT, NESTED -> text;
        case TINYINT -> value.matches("-?\\d+") ? Long.valueOf(value) : flag(value);
        case INTEGER, BIGINT ->
            value.indexOf('.') < 0 ? Long.parseLong(value) : decimal(value).longValueExact();
        case DECIMAL -> decimal(value);
        case REAL, DOUBLE -> fraction(value);
        case BOOLEAN -> flag(value);
        case DATE -> LocalDate.parse(value);
        case TIME -> LocalTime.parse(value);
        case TIMESTAMP -> localTime(value);
        case TIMESTAMPTZ -> OffsetDateTime.parse(value.replace(' ', 'T'), WITH_OFFSET);
        case BINARY ->
            value.startsWith(HEX_PREFIX)
                ? HexFormat.of().parseHex(value.substring(HEX_PREFIX.length()))
                : text.getBytes(UTF_8);
      };
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw new IllegalArgumentException(expected(), e);
    }
  }

  /** The exponent is limited, because converting 1e999999999 takes minutes. */
  private static BigDecimal decimal(String value) {
    BigDecimal number = new BigDecimal(value);
    if (Math.abs(number.scale()) > 1000) {
      throw new IllegalArgumentException();
    }
    return number;
  }

  /** Java would also read 5d and 5f as numbers. */
  private static double fraction(String value) {
    if (!value.isEmpty() && Character.isLetter(value.charAt(value.length() - 1))) {
      return switch (value.toLowerCase(Locale.ROOT)) {
        case "nan" -> Double.NaN;
        case "inf", "infinity" -> Double.POSITIVE_INFINITY;
        case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
        default -> throw new IllegalArgumentException();
      };
    }
    return Double.parseDouble(value);
  }

  private static boolean flag(String value) {
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "t", "true", "y", "yes", "1" -> true;
      case "f", "false", "n", "no", "0" -> false;
      default -> throw new IllegalArgumentException();
    };
  }

  private static LocalDateTime localTime(String value) {
    return value.length() == "2026-03-07".length()
        ? LocalDate.parse(value).atStartOfDay()
        : LocalDateTime.parse(value.replace(' ', 'T'));
  }

  private String expected() {
    return switch (this) {
      case TINYINT, INTEGER, BIGINT -> "a whole number";
      case DECIMAL, REAL, DOUBLE -> "a number such as 12.5";
      case BOOLEAN -> "true or false";
      case DATE -> "a date such as 2026-03-07";
      case TIME -> "a time such as 04:00:00";
      case TIMESTAMP -> "a time such as 2026-03-07 04:00:00, with no zone";
      case TIMESTAMPTZ -> "a time such as 2026-03-07 04:00:00+01";
      case BINARY, TEXT, NESTED -> "hexadecimal";
    };
  }
}
