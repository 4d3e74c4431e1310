package dev.headway.runners.spark;

import dev.headway.runners.JobFailure;
import dev.headway.runners.Runner;
import dev.headway.runners.sql.SqlScript;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Words the failure of a statement, with its place in the script. */
final class SqlFailure {
  /** How Spark says where in a statement the fault is. Each counts from the statement's start. */
  private static final Pattern PLACE =
      Pattern.compile(";? ?\\(?line (\\d{1,9}),? pos(?:ition)? \\d+[);]?");

  private SqlFailure() {}

  /** Prints the whole of what Spark said, and returns the gist. */
  static JobFailure of(String script, SqlScript.Statement statement, Throwable thrown) {
    String message = String.valueOf(thrown.getMessage()).trim();
    boolean isAboutTheText = isAnalysis(thrown.getClass());
    if (isAboutTheText) {
      System.err.println(message);
    } else {
      thrown.printStackTrace(System.err);
    }
    Matcher place = PLACE.matcher(message);
    int line = statement.line() + (place.find() ? Integer.parseInt(place.group(1)) - 1 : 0);
    String gist = isAboutTheText ? message.split("\\R", 2)[0] : Runner.describe(thrown);
    return JobFailure.at(script, line, PLACE.matcher(gist).replaceFirst("").replaceFirst(";$", ""));
  }

  private static boolean isAnalysis(Class<?> type) {
    Class<?> parent = type.getSuperclass();
    return type.getName().equals("org.apache.spark.sql.AnalysisException")
        || (parent != null && isAnalysis(parent));
  }
}
