package dev.headway.runners.jdbc;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Types;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Binds a job's parameters, which are text, so that no database changes their values without an
 * error.
 */
final class ParameterBinder {
  private static final Pattern FRACTION =
      Pattern.compile("\\s*[-+]?(?:\\d*\\.\\d+|\\d+\\.?(?=[eE]))(?:[eE][-+]?\\d{1,3})?\\s*");
  private static final Pattern DUCKDB_NUMBER =
      Pattern.compile("U?(?:TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|DECIMAL.*");

  /** MariaDB's codes for a value that it has converted only in part, or not at all. */
  private static final Set<Integer> CONVERSION_WARNINGS = Set.of(1292, 1366, 1411, 1525);

  private ParameterBinder() {}

  static void bind(PreparedStatement statement, List<Object> values, DatabaseKind kind)
      throws SQLException {
    for (int i = 1; i <= values.size(); i++) {
      Object value = values.get(i - 1);
      switch (kind) {
        // With no type, the server gives the value the type that its place needs.
        case POSTGRESQL -> statement.setObject(i, value, Types.OTHER);
        case DUCKDB -> statement.setObject(i, forDuckDb(statement, i, value.toString()));
        default -> statement.setObject(i, value);
      }
    }
  }

  /**
   * DuckDB would round the text of a fraction to the type beside it, so that {@code quantity *
   * '0.19'} is 0.
   */
  private static Object forDuckDb(PreparedStatement statement, int position, String value)
      throws SQLException {
    if (!FRACTION.matcher(value).matches()) {
      return value;
    }
    BigDecimal number = new BigDecimal(value.strip());
    String type = statement.getParameterMetaData().getParameterTypeName(position);
    boolean isUnknown = type.equals("INVALID");
    if (number.scale() <= 0 || !(isUnknown || DUCKDB_NUMBER.matcher(type).matches())) {
      return value;
    }
    if (Math.max(number.precision(), number.scale()) > Column.MAX_DIGITS
        || (isUnknown && !number.toPlainString().equals(value))) {
      throw new SQLException(
          "DuckDB needs to know what kind of value '%s' is. Write CAST(:NAME AS DOUBLE) or CAST(:NAME AS TEXT)."
              .formatted(value));
    }
    return number;
  }

  /**
   * MariaDB only warns when it reads the parameter '7abc' as 7, or a date that it cannot parse as
   * none.
   */
  static void refuseIfMisread(SQLWarning warning, List<Object> values, DatabaseKind kind)
      throws SQLException {
    String message = String.valueOf(warning.getMessage());
    // The message quotes only the start of a long value.
    if (kind == DatabaseKind.MARIADB
        && CONVERSION_WARNINGS.contains(warning.getErrorCode())
        && values.stream()
            .map(value -> "'" + value + "'")
            .anyMatch(
                quoted -> message.contains(quoted.substring(0, Math.min(quoted.length(), 30))))) {
      throw new SQLException("A parameter does not fit its place. " + message);
    }
  }
}
