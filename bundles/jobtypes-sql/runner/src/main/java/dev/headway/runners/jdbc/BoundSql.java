package dev.headway.runners.jdbc;

import dev.headway.runners.JobFailure;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A statement in which each {@code :name} has become a JDBC placeholder.
 *
 * @param values the value of each placeholder, in order
 */
record BoundSql(String text, List<Object> values) {
  /**
   * A colon that follows a value belongs to a cast, a slice or a structure, as in {@code a::date},
   * {@code a[1:n]} and {@code {'k':v}}.
   */
  private static final Pattern PARAMETER =
      Pattern.compile("(?<![:\\w$'\"`)\\]]):([A-Za-z_]\\w*+(?:\\.[A-Za-z_]\\w*+)*+)|\\?");

  private static final Pattern QUOTED_PARAMETER = Pattern.compile("':([\\w.]++)'");
  private static final Pattern DECIMAL = Pattern.compile("-?(?:0|[1-9]\\d*+)\\.\\d++");
  private static final Pattern AFTER_CAST = Pattern.compile("(?i)cast\\s*\\(\\s*$");

  static BoundSql plain(String text) {
    return new BoundSql(text, List.of());
  }

  static BoundSql of(ScriptStatement statement, Map<String, String> parameters, DatabaseKind kind)
      throws JobFailure {
    String text = statement.text();
    String bare = statement.bare();
    refuseQuoted(statement, parameters);
    StringBuilder bound = new StringBuilder();
    List<Object> values = new ArrayList<>();
    int copied = 0;
    for (Matcher found = PARAMETER.matcher(bare); found.find(); ) {
      String name = found.group(1);
      String value = name == null ? null : parameters.get(name);
      if (value != null) {
        values.add(
            kind == DatabaseKind.SQLITE ? forSqlite(statement, found.start(), name, value) : value);
        // The length stays the same, so that positions in the database's errors still fit the
        // script. PostgreSQL's driver adds a digit.
        bound
            .append(text, copied, found.start())
            .append('?')
            .append(" ".repeat(name.length() - (kind == DatabaseKind.POSTGRESQL ? 1 : 0)));
        copied = found.end();
      } else if (name == null && kind == DatabaseKind.POSTGRESQL) {
        // For its driver, two question marks are the operator.
        bound.append(text, copied, found.end()).append('?');
        copied = found.end();
      } else if (kind == DatabaseKind.SQLITE
          || (name != null
              && kind != DatabaseKind.OTHER
              && kind != DatabaseKind.HIVE
              && !isInBrackets(bare, found.start()))) {
        // SQLite would use NULL for it.
        throw statement.failureAt(
            found.start(),
            name == null
                ? "? has no value. Write :NAME, and give the job the property param.NAME."
                : ":%1$s has no value. Give the job the property param.%1$s.".formatted(name));
      }
    }
    return values.isEmpty()
        ? plain(text)
        : new BoundSql(bound.append(text, copied, text.length()).toString(), values);
  }

  /**
   * Returns a statement without parameters in the form in which PostgreSQL's driver can prepare it.
   */
  static BoundSql forPostgresDriver(ScriptStatement statement) {
    StringBuilder text = new StringBuilder(statement.text());
    for (int i = statement.bare().lastIndexOf('?');
        i >= 0;
        i = statement.bare().lastIndexOf('?', i - 1)) {
      text.insert(i, '?');
    }
    return plain(text.toString());
  }

  /** A slice may begin with its colon, as in {@code a[:n]}. */
  private static boolean isInBrackets(String bare, int position) {
    return bare.lastIndexOf('[', position) > bare.lastIndexOf(']', position);
  }

  private static void refuseQuoted(ScriptStatement statement, Map<String, String> parameters)
      throws JobFailure {
    for (Matcher quoted = QUOTED_PARAMETER.matcher(statement.text()); quoted.find(); ) {
      if (parameters.containsKey(quoted.group(1))
          && statement.bare().startsWith("'_", quoted.start())) {
        throw statement.failureAt(
            quoted.start(),
            "%s is text, because it is in quotes. Remove them to use the parameter."
                .formatted(quoted.group()));
      }
    }
  }

  /**
   * In SQLite every number is less than any text, so a number is bound as one, provided that it
   * would read back the same.
   */
  private static Object forSqlite(
      ScriptStatement statement, int position, String name, String value) throws JobFailure {
    if (AFTER_CAST.matcher(statement.bare()).region(Math.max(0, position - 100), position).find()) {
      return value;
    }
    if (value.matches("0|-?[1-9]\\d{0,17}")) {
      return Long.valueOf(value);
    }
    if (!DECIMAL.matcher(value).matches()) {
      return value;
    }
    if (new BigDecimal(value).precision() > 15 || !Double.valueOf(value).toString().equals(value)) {
      throw statement.failureAt(
          position,
          "SQLite needs to know whether :%1$s is a number or text. Write CAST(:%1$s AS REAL) or CAST(:%1$s AS TEXT)."
              .formatted(name));
    }
    return Double.valueOf(value);
  }

  /** Returns this statement inside another. It stays on its own lines. */
  BoundSql within(String before, String after) {
    return new BoundSql(before + text + "\n" + after, values);
  }
}
