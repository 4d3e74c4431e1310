package dev.headway.runners.jdbc;

import dev.headway.runners.JobFailure;
import java.sql.SQLException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One statement of a script, which turns the database's errors into failures that name the script's
 * line.
 *
 * @param bare the text with its quotes and comments masked
 */
record ScriptStatement(String script, int line, String text, String bare) {
  /** How PostgreSQL gives the character of an error. It counts from 1. */
  private static final Pattern CHARACTER = Pattern.compile("(?m)^\\s*Position: (\\d{1,9})$");

  /** How DuckDB, MariaDB and Trino give the line of an error within its statement. */
  private static final Pattern LINE =
      Pattern.compile("(?s)\\s*\\nLINE (\\d{1,9}):.*| at line (\\d{1,9})$|^line (\\d{1,9}):\\d+: ");

  private static final Pattern PREFIX =
      Pattern.compile(
          "^(?:(?:java\\.[\\w.]+Exception|ERROR|Error executing query|Query failed \\(#\\w+\\)): |\\(conn=\\d+\\) |\\[SQLITE_\\w+\\] )+");
  private static final Pattern NEEDS_AUTOCOMMIT =
      Pattern.compile("(?i)(?:inside|within) a transaction|only supports writes using autocommit");
  private static final int MAX_HEADING_LENGTH = 200;

  boolean startsWith(Pattern words) {
    return words.matcher(bare).lookingAt();
  }

  /** Returns the statement's location and its first line, for the job's log. */
  String heading() {
    String first = text.lines().findFirst().orElse("").strip();
    String shown = first.substring(0, Math.min(first.length(), MAX_HEADING_LENGTH));
    return "%s, line %d: %s%s"
        .formatted(script, line, shown, shown.length() < text.length() ? "..." : "");
  }

  JobFailure failure(String why) {
    return JobFailure.at(script, line, why);
  }

  JobFailure failureAt(int position, String why) {
    return JobFailure.at(
        script,
        line
            + (int)
                text.substring(0, Math.max(0, Math.min(position, text.length())))
                    .chars()
                    .filter(unit -> unit == '\n')
                    .count(),
        why);
  }

  /**
   * Converts the database's error.
   *
   * @param offset how many characters were sent before the statement's own text
   */
  JobFailure failure(SQLException error, int offset) {
    String message = describe(error);
    Matcher character = CHARACTER.matcher(message);
    if (character.find()) {
      return failureAt(
          Integer.parseInt(character.group(1)) - 1 - offset, character.replaceFirst(""));
    }
    Matcher inStatement = LINE.matcher(message);
    if (!inStatement.find()) {
      return failure(message);
    }
    String number =
        Stream.of(inStatement.group(1), inStatement.group(2), inStatement.group(3))
            .filter(Objects::nonNull)
            .findFirst()
            .orElseThrow();
    return JobFailure.at(
        script,
        line + (int) Math.min(text.lines().count(), Math.max(1, Integer.parseInt(number))) - 1,
        inStatement.replaceFirst(""));
  }

  /** Returns an error's message without the words that only name its source. */
  static String describe(SQLException error) {
    SQLException cause =
        error instanceof java.sql.BatchUpdateException && error.getNextException() != null
            ? error.getNextException()
            : error;
    String message = PREFIX.matcher(String.valueOf(cause.getMessage()).strip()).replaceFirst("");
    return NEEDS_AUTOCOMMIT.matcher(message).find()
        ? message + ". Set sql.transaction to false."
        : message;
  }
}
