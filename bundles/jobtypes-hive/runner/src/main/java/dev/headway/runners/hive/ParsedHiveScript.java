package dev.headway.runners.hive;

import dev.headway.runners.JobFailure;
import dev.headway.runners.sql.SqlDialect;
import dev.headway.runners.sql.SqlScript;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The statements of a Hive script. This class handles {@code source} and {@code quit} itself,
 * because Hive's command line implements them and the JDBC driver does not.
 */
final class ParsedHiveScript {
  private static final Pattern SOURCE = Pattern.compile("(?is)source\\s+(.+)");
  private static final Pattern QUIT = Pattern.compile("(?i)!?(?:quit|exit)");

  /**
   * Matches the Beeline commands that could set variables unnoticed. Such a command ends at the end
   * of its line, so statements may follow it, and {@code !run} runs another file.
   */
  private static final Pattern MAY_SET_VARIABLES = Pattern.compile("(?is)!run\\b.*|!.*\n.*");

  private final HiveVariables variables;
  private final boolean isForCommandLine;
  private final List<HiveStatement> statements = new ArrayList<>();
  private final List<String> substituted = new ArrayList<>();
  private final Map<String, HiveStatement> unset = new LinkedHashMap<>();
  private final Set<Path> openFiles = new HashSet<>();
  private boolean hasQuit;
  private boolean hasSeenEveryStatement = true;

  private ParsedHiveScript(Map<String, String> variables, boolean isForCommandLine) {
    this.variables = new HiveVariables(variables);
    this.isForCommandLine = isForCommandLine;
  }

  /** Reads a script that will be run through JDBC. */
  static ParsedHiveScript read(Path file, String name, Map<String, String> variables)
      throws IOException, JobFailure {
    ParsedHiveScript reader = new ParsedHiveScript(variables, false);
    reader.add(file, name);
    return reader;
  }

  /**
   * Reads a script that Hive's own command line will run, in order to check it. Shell commands are
   * skipped. So are sourced files that do not exist, because a shell command may create them.
   *
   * @param startUpFiles the files that the command line runs before the script
   */
  static ParsedHiveScript readForCommandLine(
      List<Path> startUpFiles, Path file, String name, Map<String, String> variables)
      throws IOException, JobFailure {
    ParsedHiveScript reader = new ParsedHiveScript(variables, true);
    for (Path startUp : startUpFiles) {
      reader.add(startUp, startUp.toString());
    }
    reader.unset.clear();
    reader.add(file, name);
    return reader;
  }

  /** Returns the statements without their comments, and with the known variables substituted. */
  List<String> substituted() {
    return substituted;
  }

  List<HiveStatement> statements() {
    return statements;
  }

  /**
   * Returns the variables that are used before the job or the script sets them, each with its first
   * use.
   */
  Map<String, HiveStatement> unsetVariables() {
    return unset;
  }

  private void add(Path file, String name) throws IOException, JobFailure {
    openFiles.add(file.toRealPath());
    for (SqlScript.Statement statement : SqlScript.read(file, name, SqlDialect.HIVE)) {
      HiveStatement hiveStatement = new HiveStatement(name, statement.line(), statement.text());
      Matcher source = SOURCE.matcher(statement.code());
      hasQuit |= QUIT.matcher(statement.code()).matches();
      if (hasQuit) {
        break;
      } else if (source.matches()) {
        addSourced(hiveStatement, variables.substitute(source.group(1)));
      } else if (!hiveStatement.text().startsWith("!")) {
        recordUnsetVariables(hiveStatement, statement.code());
        variables.recordAssignment(hiveStatement.text());
        statements.add(hiveStatement);
        substituted.add(variables.substitute(statement.code()));
      } else if (isForCommandLine) {
        hasSeenEveryStatement &= !MAY_SET_VARIABLES.matcher(hiveStatement.text()).matches();
      } else {
        throw hiveStatement.failure(
            "A command that starts with ! needs Hive's own command line. Run it in a job of type shell.");
      }
    }
    openFiles.remove(file.toRealPath());
  }

  private void addSourced(HiveStatement hiveStatement, String name) throws IOException, JobFailure {
    File file = new File(name);
    if (!file.isFile() && isForCommandLine) {
      hasSeenEveryStatement = false;
    } else if (!file.isFile()) {
      throw hiveStatement.failure("'source' names " + name + ", which is not a file.");
    } else if (openFiles.contains(file.toPath().toRealPath())) {
      throw hiveStatement.failure("'source' names " + name + ", which is being read already.");
    } else {
      add(file.toPath(), name);
    }
  }

  private void recordUnsetVariables(HiveStatement hiveStatement, String code) {
    // Assignments are not checked. Hive substitutes a variable's value again when it is used, and
    // by then more variables may have been set.
    if (!hasSeenEveryStatement || HiveVariables.isAssignment(code)) {
      return;
    }
    String[] lines = code.split("\n", -1);
    for (int i = 0; i < lines.length; i++) {
      for (String variable : variables.unsetIn(lines[i])) {
        unset.putIfAbsent(variable, hiveStatement.withLineOffset(i));
      }
    }
  }
}
