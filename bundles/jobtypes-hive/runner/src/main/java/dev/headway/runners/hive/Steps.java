package dev.headway.runners.hive;

import dev.headway.runners.JobFailure;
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

/** Reads a script as Hive's command line would: {@code source} and {@code quit} are its work. */
final class Steps {
  private static final Pattern SOURCE = Pattern.compile("(?is)source\\s+(.+)");
  private static final Pattern QUIT = Pattern.compile("(?i)!?(?:quit|exit)");

  /** Beeline's commands end with their line, and one of them runs another file. */
  private static final Pattern MAY_SET_VARIABLES = Pattern.compile("(?is)!run\\b.*|!.*\n.*");

  private final Variables variables;
  private final boolean isForCommandLine;
  private final List<Step> steps = new ArrayList<>();
  private final Map<String, Step> unset = new LinkedHashMap<>();
  private final Set<Path> open = new HashSet<>();
  private boolean hasQuit;
  private boolean hasSeenEveryStatement = true;

  private Steps(Map<String, String> variables, boolean isForCommandLine) {
    this.variables = new Variables(variables);
    this.isForCommandLine = isForCommandLine;
  }

  /** For running through JDBC. */
  static Steps read(Path file, String name, Map<String, String> variables)
      throws IOException, JobFailure {
    Steps reader = new Steps(variables, false);
    reader.add(file, name);
    return reader;
  }

  /**
   * For checking what Hive's own command line will run. It passes over commands for the shell, and
   * files that are not there, which such a command may yet make.
   *
   * @param startUpFiles those that the command line runs first
   */
  static Steps readForCommandLine(
      List<Path> startUpFiles, Path file, String name, Map<String, String> variables)
      throws IOException, JobFailure {
    Steps reader = new Steps(variables, true);
    for (Path startUp : startUpFiles) {
      reader.add(startUp, startUp.toString());
    }
    reader.unset.clear();
    reader.add(file, name);
    return reader;
  }

  List<Step> list() {
    return steps;
  }

  /**
   * The variables that are used before the job or the script sets them, and where that first is.
   */
  Map<String, Step> unsetVariables() {
    return unset;
  }

  private void add(Path file, String name) throws IOException, JobFailure {
    open.add(file.toRealPath());
    for (SqlScript.Statement statement : SqlScript.read(file, name, SqlScript.Dialect.HIVE)) {
      Step step = new Step(name, statement.line(), statement.text());
      Matcher source = SOURCE.matcher(statement.code());
      hasQuit |= QUIT.matcher(statement.code()).matches();
      if (hasQuit) {
        break;
      } else if (source.matches()) {
        addSourced(step, variables.substitute(source.group(1)));
      } else if (!step.text().startsWith("!")) {
        noteUnsetVariables(step, statement.code());
        variables.follow(step.text());
        steps.add(step);
      } else if (isForCommandLine) {
        hasSeenEveryStatement &= !MAY_SET_VARIABLES.matcher(step.text()).matches();
      } else {
        throw step.failure(
            "A command that starts with ! needs Hive's own command line. Run it in a job of type shell.");
      }
    }
    open.remove(file.toRealPath());
  }

  private void addSourced(Step step, String name) throws IOException, JobFailure {
    File file = new File(name);
    if (!file.isFile() && isForCommandLine) {
      hasSeenEveryStatement = false;
    } else if (!file.isFile()) {
      throw step.failure("'source' names " + name + ", which is not a file.");
    } else if (open.contains(file.toPath().toRealPath())) {
      throw step.failure("'source' names " + name + ", which is being read already.");
    } else {
      add(file.toPath(), name);
    }
  }

  private void noteUnsetVariables(Step step, String code) {
    // Hive substitutes in a value again when it is used, by when more may have been set.
    if (!hasSeenEveryStatement || Variables.isAssignment(code)) {
      return;
    }
    String[] lines = code.split("\n", -1);
    for (int i = 0; i < lines.length; i++) {
      for (String variable : variables.unsetIn(lines[i])) {
        unset.putIfAbsent(variable, step.linesFurther(i));
      }
    }
  }
}
