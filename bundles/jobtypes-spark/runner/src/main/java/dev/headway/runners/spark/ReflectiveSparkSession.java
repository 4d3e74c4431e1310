package dev.headway.runners.spark;

import dev.headway.runners.JobFailure;
import dev.headway.runners.sql.ResultPrinter;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Wraps a {@code SparkSession}. It is called through reflection, so that one jar works with every
 * version of Spark and Scala.
 */
final class ReflectiveSparkSession implements AutoCloseable {
  private final Object session;
  private final Object settings;

  private final boolean ownsContext;

  private ReflectiveSparkSession(Object session, boolean ownsContext)
      throws ReflectiveOperationException {
    this.ownsContext = ownsContext;
    this.session = session;
    this.settings = call(session, "conf");
  }

  static ReflectiveSparkSession open() throws ReflectiveOperationException {
    Object builder =
        Class.forName("org.apache.spark.sql.SparkSession").getMethod("builder").invoke(null);
    return new ReflectiveSparkSession(call(builder, "getOrCreate"), true);
  }

  /** Wraps a session whose context stays open after it. */
  static ReflectiveSparkSession borrow(Object session) throws ReflectiveOperationException {
    return new ReflectiveSparkSession(session, false);
  }

  void set(String key, String value) throws ReflectiveOperationException {
    settings.getClass().getMethod("set", String.class, String.class).invoke(settings, key, value);
  }

  @Nullable String get(String key) throws ReflectiveOperationException {
    Object option = call(settings, "getOption", String.class, key);
    return (Boolean) call(option, "isEmpty") ? null : (String) call(option, "get");
  }

  /** Runs a statement, and prints its rows if it is of a kind that has any. */
  void print(String statement, Map<String, String> parameters, PrintStream out)
      throws ReflectiveOperationException, JobFailure {
    Object result = sql(statement, parameters);
    String[] columns = (String[]) call(result, "columns");
    if (columns.length == 0) {
      return;
    }
    // Fetch one row more than the limit, so that the printer can report that rows were omitted.
    List<?> rows =
        (List<?>)
            call(
                asText(result, columns.length),
                "takeAsList",
                int.class,
                ResultPrinter.MAX_ROWS + 1);
    ResultPrinter printer = new ResultPrinter(out, Arrays.asList(columns));
    Method cell = Class.forName("org.apache.spark.sql.Row").getMethod("get", int.class);
    for (Object row : rows) {
      List<@Nullable Object> values = new ArrayList<>();
      for (int i = 0; i < columns.length; i++) {
        values.add(cell.invoke(row, i));
      }
      printer.add(values);
    }
  }

  /**
   * Returns whether a table's files are in the warehouse, rather than at an explicit location or in
   * another catalog.
   */
  boolean isInWarehouse(String table) throws ReflectiveOperationException {
    Object description = call(session, "sql", String.class, "DESCRIBE TABLE EXTENDED " + table);
    Method cell = Class.forName("org.apache.spark.sql.Row").getMethod("get", int.class);
    String warehouse = get("spark.sql.warehouse.dir") + "/";
    for (Object row : (List<?>) call(description, "collectAsList")) {
      if ("Location".equals(cell.invoke(row, 0))
          && String.valueOf(cell.invoke(row, 1)).startsWith(warehouse)) {
        return true;
      }
    }
    return false;
  }

  private Object sql(String statement, Map<String, String> parameters)
      throws ReflectiveOperationException, JobFailure {
    if (parameters.isEmpty()) {
      return call(session, "sql", String.class, statement);
    }
    try {
      return session
          .getClass()
          .getMethod("sql", String.class, Map.class)
          .invoke(session, statement, parameters);
    } catch (NoSuchMethodException e) {
      throw new JobFailure(
          "Parameters need Spark 3.4 or later, and this is "
              + call(session, "version")
              + ". Use hivevar properties instead.");
    }
  }

  /**
   * Casts every column to a string, because Spark's own formatting uses the session's time zone and
   * has no Scala class names. The columns are renamed first, because two may have the same name.
   */
  private static Object asText(Object result, int columns) throws ReflectiveOperationException {
    String[] names = new String[columns];
    String[] casts = new String[columns];
    for (int i = 0; i < columns; i++) {
      names[i] = "c" + i;
      casts[i] = "CAST(c" + i + " AS STRING)";
    }
    return call(call(result, "toDF", String[].class, names), "selectExpr", String[].class, casts);
  }

  @Override
  public void close() throws ReflectiveOperationException {
    if (ownsContext) {
      session.getClass().getMethod("stop").invoke(session);
    }
  }

  private static Object call(Object target, String method) throws ReflectiveOperationException {
    return target.getClass().getMethod(method).invoke(target);
  }

  private static Object call(Object target, String method, Class<?> type, Object argument)
      throws ReflectiveOperationException {
    return target.getClass().getMethod(method, type).invoke(target, argument);
  }
}
