package dev.headway.runners.sql;

import dev.headway.runners.JobFailure;
import dev.headway.runners.ScriptText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Splits a Hive or Spark SQL script into statements, at the semicolons outside quotes and comments.
 */
public final class SqlScript {
  /** The SQL dialect. The only difference here is that Spark allows nested block comments. */
  public enum Dialect {
    HIVE,
    SPARK
  }

  /** One statement, without its semicolon and its line comments. */
  public static final class Statement {
    private final String text;
    private final String code;
    private final int line;

    Statement(String text, String code, int line) {
      this.text = text;
      this.code = code;
      this.line = line;
    }

    /**
     * Returns the text with its block comments blanked out too. The number of lines is unchanged.
     */
    public String code() {
      return code;
    }

    public String text() {
      return text;
    }

    /** Returns the line of the script on which the statement starts, from 1. */
    public int line() {
      return line;
    }
  }

  /**
   * Matches the commands in which a slash followed by a star is part of a path, and does not start
   * a comment.
   */
  private static final Pattern TAKES_PATHS =
      Pattern.compile("(?i)(?:dfs|add|list)\\s|set\\s[^=]*=\\S*$|!");

  private final String script;
  private final Dialect dialect;
  private final List<Statement> statements = new ArrayList<>();
  private final StringBuilder current = new StringBuilder();
  private final StringBuilder code = new StringBuilder();
  private int position;
  private int line = 1;
  private int firstLine;

  private SqlScript(String script, Dialect dialect) {
    this.script = script;
    this.dialect = dialect;
  }

  /** Reads and splits a file. {@code name} is the file's name in error messages. */
  public static List<Statement> read(Path file, String name, Dialect dialect)
      throws IOException, JobFailure {
    List<Statement> statements = split(ScriptText.read(file), dialect);
    for (Statement statement : statements) {
      ScriptText.requireUtf8(name, statement.line(), statement.code());
    }
    return statements;
  }

  /** Splits text that {@link ScriptText#read} returned. */
  public static List<Statement> split(String script, Dialect dialect) {
    return new SqlScript(script, dialect).statements();
  }

  private List<Statement> statements() {
    while (position < script.length()) {
      char next = script.charAt(position);
      if (script.startsWith("--", position)) {
        advanceTo(indexOrEnd("\n", position), false);
      } else if (script.startsWith("/*", position) && !TAKES_PATHS.matcher(current).lookingAt()) {
        readBlockComment();
      } else if (next == '\'' || next == '"' || next == '`') {
        advanceTo(endOfQuote(next), true);
      } else if (script.startsWith("\\;", position)) {
        position++;
        advanceTo(position + 1, true);
      } else if (next == ';') {
        position++;
        finish();
      } else {
        advanceTo(position + 1, current.length() > 0 || !Character.isWhitespace(next));
      }
    }
    finish();
    return statements;
  }

  private void readBlockComment() {
    int end = endOfBlockComment();
    if (end < 0) {
      // A comment that is never closed is passed on, so that the engine reports it.
      advanceTo(script.length(), true);
    } else if (current.length() > 0 && !script.startsWith("/*+", position)) {
      // The comment stays in the text, so that the line numbers in the engine's errors remain
      // correct.
      String comment = script.substring(position, end);
      current.append(comment);
      code.append(ScriptText.blankOut(comment));
      advanceTo(end, false);
    } else {
      advanceTo(end, current.length() > 0);
    }
  }

  private int endOfBlockComment() {
    int depth = 1;
    for (int i = position + 2; i < script.length(); i++) {
      if (script.startsWith("*/", i)) {
        i++;
        if (--depth == 0) {
          return i + 1;
        }
      } else if (dialect == Dialect.SPARK
          && script.startsWith("/*", i)
          && !script.startsWith("/*+", i)) {
        i++;
        depth++;
      }
    }
    return -1;
  }

  private int indexOrEnd(String text, int from) {
    int index = script.indexOf(text, from);
    return index < 0 ? script.length() : index;
  }

  private int endOfQuote(char quote) {
    int end = position + 1;
    while (end < script.length() && script.charAt(end) != quote) {
      end += script.charAt(end) == '\\' && quote != '`' ? 2 : 1;
    }
    return end + 1;
  }

  private void advanceTo(int end, boolean keep) {
    if (keep && current.length() == 0) {
      firstLine = line;
    }
    for (; position < Math.min(end, script.length()); position++) {
      char passed = script.charAt(position);
      line += passed == '\n' ? 1 : 0;
      if (keep) {
        current.append(passed);
        code.append(passed);
      }
    }
  }

  private void finish() {
    if (current.length() > 0) {
      statements.add(
          new Statement(
              ScriptText.wellFormed(current.toString().trim()), code.toString().trim(), firstLine));
      current.setLength(0);
      code.setLength(0);
    }
  }
}
