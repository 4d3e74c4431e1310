package dev.headway.store.database;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Builds a WHERE clause from conditions. Values are always bound as parameters, never included in
 * the SQL text.
 */
public final class WhereClause {
  private final StringJoiner sql = new StringJoiner(" AND ", " WHERE ", "");
  private final List<Object> values = new ArrayList<>();

  public WhereClause and(String condition, Object value) {
    sql.add(condition);
    values.add(value);
    return this;
  }

  public void andIn(String column, Collection<?> choices) {
    sql.add(
        choices.isEmpty()
            ? "FALSE"
            : column + " IN (" + String.join(", ", Collections.nCopies(choices.size(), "?")) + ")");
    values.addAll(choices);
  }

  public String sql() {
    return sql.toString();
  }

  /** Returns the clause's values, followed by the given values for the rest of the statement. */
  public Object[] values(Object... rest) {
    return Stream.concat(values.stream(), Arrays.stream(rest)).toArray();
  }
}
