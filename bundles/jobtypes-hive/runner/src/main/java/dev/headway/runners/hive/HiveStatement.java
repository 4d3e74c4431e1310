package dev.headway.runners.hive;

import dev.headway.runners.JobFailure;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One statement of a Hive script, with the file and the line where it starts. */
final class HiveStatement {
  private static final Pattern MESSAGE_PREFIXES =
      Pattern.compile(
          "^(?:(?:[a-z\\d]+\\.)+\\w+Exception: |Error while (?:compiling|processing) statement: |FAILED: )+");
  private static final Pattern CAUSE = Pattern.compile("(?m)^Caused by: (.*)");
  private static final Pattern POSITION = Pattern.compile("\\b[Ll]ine (\\d{1,6}):-?\\d+ ");

  private final String script;
  private final int line;
  private final String text;

  HiveStatement(String script, int line, String text) {
    this.script = script;
    this.line = line;
    this.text = text;
  }

  String text() {
    return text;
  }

  /** Returns the statement's location and its first line, for the job's log. */
  String heading() {
    String[] lines = text.split("\n", 2);
    return locationPrefix(line) + lines[0].trim() + (lines.length > 1 ? " ..." : "");
  }

  /**
   * Returns a copy whose location is the given number of lines further down, for reporting an error
   * on that line.
   */
  HiveStatement withLineOffset(int count) {
    return new HiveStatement(script, line + count, text);
  }

  JobFailure failure(String why) {
    return new JobFailure(locationPrefix(line) + why);
  }

  /**
   * Converts Hive's error to a job failure. Hive counts lines from the start of the statement, so
   * its line number is converted to a line of the file.
   */
  JobFailure failure(SQLException error) {
    String message = String.valueOf(error.getMessage()).trim();
    String why = MESSAGE_PREFIXES.matcher(message.split("\\R", 2)[0]).replaceFirst("");
    // Spark records this one column for a table that it cannot describe to Hive.
    if (why.endsWith("(possible column names are: col)")) {
      why += ". If Spark created the table, only Spark can use it. " + SparkTable.HOW_TO_SHARE;
    }
    // When a task fails, the message is the task's stack trace, whose last cause is the root cause.
    Matcher cause = CAUSE.matcher(message);
    String root = null;
    while (cause.find()) {
      root = cause.group(1);
    }
    if (root != null) {
      return failure(root);
    }
    Matcher position = POSITION.matcher(why);
    if (!position.find()) {
      return failure(why);
    }
    int inStatement = Math.max(1, Integer.parseInt(position.group(1)));
    return new JobFailure(locationPrefix(line + inStatement - 1) + position.replaceFirst(""));
  }

  private String locationPrefix(int number) {
    return script + ", line " + number + ": ";
  }
}
