package dev.headway.runners.sql;

import dev.headway.runners.JobFailure;
import dev.headway.runners.ScriptText;
import dev.headway.runners.sql.SqlDialect.Feature;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits an SQL script into statements, at the semicolons outside quotes, comments and the bodies
 * of routines.
 */
public final class SqlScript {
  /** One statement, without its semicolon and its line comments. */
  public static final class Statement {
    private final String text;
    private final String code;
    private final String bare;
    private final int line;

    Statement(String text, String code, String bare, int line) {
      this.bare = bare;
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

    /**
     * Returns the text with the same length, but with spaces for its comments and underscores
     * inside its quotes.
     */
    public String bare() {
      return bare;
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

  private static final Pattern DOLLAR_QUOTE =
      Pattern.compile("\\$(?:[\\p{L}_][\\p{L}\\p{N}_]*)?\\$");

  private static final Pattern DELIMITER =
      Pattern.compile("(?i)delimiter[ \\t]+(\\S+)[ \\t]*(?=\n|$)");

  private static final Pattern ROUTINE =
      Pattern.compile(
          "(?i)create\\s+(?:(?:or\\s+replace|temp|temporary|aggregate|definer\\s*=\\s*\\S+)\\s+)*(?:trigger|function|procedure|event)\\b|begin\\s+not\\s+atomic");

  /**
   * Matches the words that open a block, and in group 1 those that close one. END IF and the like
   * close nothing that is counted.
   */
  private static final Pattern BLOCK_WORD =
      Pattern.compile(
          "(?i)(?<![.\\w])(?:begin|case|(end(?:\\s+case)?)(?!\\s+(?:if|loop|while|repeat|for)\\b))\\b");

  private final String script;
  private final SqlDialect dialect;
  private final List<Statement> statements = new ArrayList<>();
  private final StringBuilder current = new StringBuilder();
  private final StringBuilder code = new StringBuilder();
  private final StringBuilder bare = new StringBuilder();
  private String delimiter = ";";
  private int position;
  private int line = 1;
  private int firstLine;

  private SqlScript(String script, SqlDialect dialect) {
    this.script = script;
    this.dialect = dialect;
  }

  /** Reads and splits a file. {@code name} is the file's name in error messages. */
  public static List<Statement> read(Path file, String name, SqlDialect dialect)
      throws IOException, JobFailure {
    return checked(split(ScriptText.read(file), dialect), name);
  }

  private static List<Statement> checked(List<Statement> statements, String name)
      throws JobFailure {
    for (Statement statement : statements) {
      ScriptText.requireUtf8(name, statement.line(), statement.code());
    }
    return statements;
  }

  /** Reads a file as one statement, for a database in whose blocks the semicolons must stay. */
  public static List<Statement> readWhole(Path file, String name) throws IOException, JobFailure {
    SqlScript script = new SqlScript(ScriptText.read(file), SqlDialect.STANDARD);
    // No text that has been read contains a carriage return.
    script.delimiter = "\r";
    return checked(script.statements(), name);
  }

  /** Splits text that {@link ScriptText#read} returned. */
  public static List<Statement> split(String script, SqlDialect dialect) {
    return new SqlScript(script, dialect).statements();
  }

  private List<Statement> statements() {
    while (position < script.length()) {
      char next = script.charAt(position);
      if (startsLineComment()) {
        advanceTo(indexOrEnd("\n", position), false);
      } else if (script.startsWith("/*", position)
          && !(dialect.has(Feature.HIVE_COMMANDS) && TAKES_PATHS.matcher(current).lookingAt())) {
        readBlockComment();
      } else if (script.startsWith(delimiter, position)
          && !(delimiter.equals(";") && isInsideRoutine())) {
        position += delimiter.length();
        finish();
      } else if (dialect.has(Feature.HIVE_COMMANDS) && script.startsWith("\\;", position)) {
        position++;
        advanceTo(position + 1, true);
      } else if (!readQuote(next) && !readDelimiter()) {
        advanceTo(position + 1, current.length() > 0 || !Character.isWhitespace(next));
      }
    }
    finish();
    return statements;
  }

  private boolean startsLineComment() {
    if (!dialect.has(Feature.MYSQL_SYNTAX)) {
      return script.startsWith("--", position);
    }
    // In MySQL, 1--1 is a subtraction.
    return script.charAt(position) == '#'
        || (script.startsWith("--", position)
            && (position + 2 == script.length()
                || Character.isWhitespace(script.charAt(position + 2))));
  }

  private boolean isInsideRoutine() {
    if (!dialect.has(Feature.ROUTINES) || !ROUTINE.matcher(bare).lookingAt()) {
      return false;
    }
    int depth = 0;
    for (Matcher word = BLOCK_WORD.matcher(bare); word.find(); ) {
      depth += word.group(1) == null ? 1 : -1;
    }
    return depth > 0;
  }

  /**
   * Reads the command with which MySQL's client changes the end of statements. Returns false if
   * none starts here.
   */
  private boolean readDelimiter() {
    if (!dialect.has(Feature.MYSQL_SYNTAX) || current.length() > 0) {
      return false;
    }
    Matcher command = DELIMITER.matcher(script).region(position, script.length());
    if (!command.lookingAt()) {
      return false;
    }
    delimiter = command.group(1);
    advanceTo(command.end(), false);
    return true;
  }

  /** Reads a string or a quoted name. Returns false if none starts here. */
  private boolean readQuote(char first) {
    int end = endOfQuote(first);
    if (end < 0) {
      return false;
    }
    int start = bare.length();
    advanceTo(end, true);
    for (int i = start + 1; i < bare.length() - 1; i++) {
      bare.setCharAt(i, '_');
    }
    return true;
  }

  private void readBlockComment() {
    int end = endOfBlockComment();
    if (end < 0
        || (dialect.has(Feature.MYSQL_SYNTAX)
            && (script.startsWith("/*!", position) || script.startsWith("/*M!", position)))) {
      // A comment that is never closed is passed on, so that the engine reports it. So is one that
      // MySQL executes.
      advanceTo(end < 0 ? script.length() : end, true);
    } else if (current.length() > 0
        && !(dialect.has(Feature.HIVE_COMMANDS) && script.startsWith("/*+", position))) {
      // The comment stays in the text, so that the line numbers in the engine's errors remain
      // correct.
      String comment = script.substring(position, end);
      current.append(comment);
      code.append(ScriptText.blankOut(comment));
      comment.chars().forEach(unit -> bare.append(' '));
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
      } else if (dialect.has(Feature.NESTED_COMMENTS)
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

  /** Returns the position after the string or quoted name that starts here, or -1 if none does. */
  private int endOfQuote(char quote) {
    if (quote == '[' && dialect.has(Feature.BRACKETED_NAMES)) {
      return indexOrEnd("]", position) + 1;
    }
    if (quote == '$' && dialect.has(Feature.POSTGRESQL_STRINGS) && !isInWord(position - 1)) {
      Matcher tag = DOLLAR_QUOTE.matcher(script).region(position, script.length());
      return tag.lookingAt() ? indexOrEnd(tag.group(), tag.end()) + tag.group().length() : -1;
    }
    if (quote != '\'' && quote != '"' && quote != '`') {
      return -1;
    }
    boolean hasEscapes =
        dialect.has(Feature.BACKSLASH_ESCAPES)
            ? quote != '`'
            : dialect.has(Feature.POSTGRESQL_STRINGS)
                && quote == '\''
                && script.regionMatches(true, position - 1, "e", 0, 1)
                && !isInWord(position - 2);
    int end = position + 1;
    while (end < script.length()
        && (script.charAt(end) != quote
            || (end + 1 < script.length() && script.charAt(end + 1) == quote))) {
      end += script.charAt(end) == quote || (script.charAt(end) == '\\' && hasEscapes) ? 2 : 1;
    }
    return end + 1;
  }

  private boolean isInWord(int index) {
    return index >= 0 && Character.isJavaIdentifierPart(script.charAt(index));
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
        bare.append(passed);
      }
    }
  }

  private void finish() {
    if (current.length() > 0) {
      statements.add(
          new Statement(
              ScriptText.wellFormed(current.toString().trim()),
              code.toString().trim(),
              bare.substring(0, current.toString().trim().length()),
              firstLine));
      current.setLength(0);
      code.setLength(0);
      bare.setLength(0);
    }
  }
}
