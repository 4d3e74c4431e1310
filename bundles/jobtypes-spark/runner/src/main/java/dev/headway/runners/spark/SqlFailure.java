package dev.headway.runners.spark;

import dev.headway.runners.JobFailure;
import dev.headway.runners.Runner;
import dev.headway.runners.sql.SqlScript;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Builds the error message for a failed statement, with its line in the script. */
final class SqlFailure {
  /**
   * Matches the forms in which Spark reports the position of an error. The line is counted from the
   * start of the statement.
   */
  private static final Pattern POSITION =
      Pattern.compile(";? ?\\(?line (\\d{1,9}),? pos(?:ition)? \\d+[);]?");

  private SqlFailure() {}

  /** Prints Spark's full error, and returns a failure with a one-line summary. */
  static JobFailure of(String script, SqlScript.Statement statement, Throwable thrown) {
    String message = String.valueOf(thrown.getMessage()).trim();
    boolean isAboutTheText = isAnalysis(thrown.getClass());
    if (isAboutTheText) {
      System.err.println(message);
    } else {
      thrown.printStackTrace(System.err);
    }
    Matcher place = POSITION.matcher(message);
    int line = statement.line() + (place.find() ? Integer.parseInt(place.group(1)) - 1 : 0);
    String summary = isAboutTheText ? message.split("\\R", 2)[0] : Runner.describe(thrown);
    return JobFailure.at(
        script, line, POSITION.matcher(summary).replaceFirst("").replaceFirst(";$", ""));
  }

  private static boolean isAnalysis(Class<?> type) {
    Class<?> parent = type.getSuperclass();
    return type.getName().equals("org.apache.spark.sql.AnalysisException")
        || (parent != null && isAnalysis(parent));
  }
}
