package dev.headway.bench.programs;

/**
 * The smallest program that runs a query on Spark. It uses reflection, so that the build does not
 * depend on Spark.
 */
public final class SparkQuery {
  private SparkQuery() {}

  public static void main(String[] arguments) throws ReflectiveOperationException {
    Object builder =
        Class.forName("org.apache.spark.sql.SparkSession").getMethod("builder").invoke(null);
    Object session = builder.getClass().getMethod("getOrCreate").invoke(builder);
    Object result = session.getClass().getMethod("sql", String.class).invoke(session, arguments[0]);
    System.out.println(result.getClass().getMethod("collectAsList").invoke(result));
    session.getClass().getMethod("stop").invoke(session);
  }
}
