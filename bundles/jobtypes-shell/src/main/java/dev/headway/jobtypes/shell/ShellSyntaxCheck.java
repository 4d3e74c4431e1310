package dev.headway.jobtypes.shell;

import dev.headway.core.project.Finding;
import dev.headway.core.project.Property;
import dev.headway.jobtypes.kit.CommandLine;
import dev.headway.jobtypes.kit.EffectiveJobProperties;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds shell syntax in one command that will run without a shell. It is an error if the author
 * cannot have meant the program to receive it as text, and otherwise a warning.
 */
final class ShellSyntaxCheck {
  private static final Set<String> BUILT_INS =
      Set.of(
          "cd", "pushd", "export", "source", ".", "set", "unset", "alias", "eval", "exec", "exit",
          "for", "if", "while");

  /** Programs that pass their arguments to a shell, or that have operators of their own. */
  private static final Set<String> PROGRAMS_WITH_OPERATORS =
      Set.of("ssh", "rsh", "watch", "parallel", "expr", "test", "[");

  private static final Pattern ASSIGNMENT = Pattern.compile("[A-Za-z_]\\w*+=");
  private static final Pattern QUOTED = Pattern.compile("'[^']*+'?|\"[^\"]*+\"?");

  /** Matches the innermost parentheses. Outside quotes, they belong to an expression. */
  private static final Pattern PARENTHESES = Pattern.compile("\\([^()]*+\\)");

  private static final int MAX_DEPTH = 12;

  /**
   * Matches an operator that is followed by what a shell would expect: a program, a file or the end
   * of the line.
   */
  private static final Pattern OPERATOR_IN_USE =
      Pattern.compile(
          "(?<= )(?:&&|\\|\\||\\|)(?= *+[\\w./$])|(?<=\\w)(?:&&|;)(?= ++[\\w./$])|(?<= );(?= ++[\\w./$])"
              + "|(?<= )[12&]?>>?(?=&[12]| *+[\\w./$~])|(?<= )<(?= ++[\\w./$~])|(?<= )&$");

  private static final Pattern FIND_ACTION = Pattern.compile("( -(?:exec|ok)(?:dir)? [^;]*+);");
  private static final Pattern TYPOGRAPHY = Pattern.compile("(?<=[ =])([“‘]|(?<= )[–—](?=[-a-z]))");
  private static final Pattern VARIABLE = Pattern.compile("\\$([A-Za-z_]\\w*+)");
  private static final Pattern SUBSTITUTION =
      Pattern.compile(
          "\\$\\((?!(?:new|logical|size|empty|true|false|not)\\b)[a-z./][^()]*+\\)|(?<= )~/");
  private static final Pattern SET_BY_HEADWAY =
      Pattern.compile("HOME|PWD|JOB_NAME|JOB_PROP_FILE|JOB_OUTPUT_PROP_FILE|HEADWAY_\\w+");

  private final String key;
  private final Property command;
  private final EffectiveJobProperties job;
  private final List<String> arguments;

  /** The command, with each quoted part replaced by an underscore. */
  private final String unquoted;

  ShellSyntaxCheck(String key, Property command, EffectiveJobProperties job) {
    this.key = key;
    this.command = command;
    this.job = job;
    this.arguments = CommandLine.split(command.value().strip()).arguments();
    this.unquoted = QUOTED.matcher(command.value().strip()).replaceAll("_");
  }

  Optional<Finding> find() {
    if (arguments.isEmpty()) {
      return Optional.empty();
    }
    return builtIn()
        .or(this::lineBreak)
        .or(() -> passesToAShell() ? Optional.empty() : operator().or(this::expansion))
        .or(this::typography);
  }

  private Optional<Finding> builtIn() {
    String program = arguments.get(0);
    boolean isAssignment = ASSIGNMENT.matcher(program).lookingAt();
    if (!isAssignment && !BUILT_INS.contains(program)) {
      return Optional.empty();
    }
    return error(
        "'%s' starts with '%s', which is shell syntax and not a program, and a command runs without a shell. %s"
            .formatted(
                key,
                isAssignment ? program.split("=", 2)[0] + "=" : program,
                isAssignment || program.equals("export")
                    ? "Set the variable with env.NAME, or use type shell."
                    : program.equals("cd")
                        ? "Set working.dir, or use type shell."
                        : "Use type shell."));
  }

  private Optional<Finding> lineBreak() {
    return withoutExpressions().contains("\n") && !passesToAShell()
        ? error(
            "'%s' has several lines, but is one command, in which a line break separates nothing. Use type shell, or number the commands: command.1, command.2."
                .formatted(key))
        : Optional.empty();
  }

  private boolean passesToAShell() {
    return arguments.stream()
        .limit(arguments.get(0).matches("(.*/)?(sudo|sshpass|timeout|env|nice)") ? 6 : 1)
        .anyMatch(
            word -> PROGRAMS_WITH_OPERATORS.contains(word.substring(word.lastIndexOf('/') + 1)));
  }

  private Optional<Finding> operator() {
    String words = FIND_ACTION.matcher(withoutExpressions()).replaceAll("$1");
    Matcher inUse = OPERATOR_IN_USE.matcher(words);
    // An operator followed by a number, as in '--where n > 5', is a comparison and not a
    // redirection.
    if (inUse.find() && !words.substring(inUse.start()).matches("[<>] *\\d+(?: .*)?")) {
      return error(
          new CommandLine(arguments, Optional.of(inUse.group()))
              .operatorWarning(key)
              .orElseThrow());
    }
    return CommandLine.split(words)
        .operatorWarning(key)
        .map(warning -> Finding.warning(command.origin(), warning));
  }

  private Optional<Finding> expansion() {
    // 'sh -c' expands its next argument itself, whether or not it is quoted.
    if (arguments.contains("-c")
        && arguments.stream().anyMatch(word -> word.matches("(.*/)?(ba|da|k|z)?sh|su"))) {
      return Optional.empty();
    }
    if (arguments.get(0).equals("rm") && withoutExpressions().contains("*")) {
      return error(plainTextMessage("*"));
    }
    Optional<MatchResult> variable =
        VARIABLE.matcher(withoutSingleQuoted()).results().filter(this::isSet).findFirst();
    if (variable.isPresent()) {
      String name = variable.get().group(1);
      String message =
          plainTextMessage("$" + name)
              + (job.get(name) != null ? " For the property, write ${%s}.".formatted(name) : "");
      // This is only a warning inside double quotes, where it may be the program's own variable, as
      // in Perl or Pig. The same goes for a command that only prints.
      return unquoted.contains("$" + name) && !onlyPrints()
          ? error(message)
          : Optional.of(Finding.warning(command.origin(), message));
    }
    return SUBSTITUTION
        .matcher(withoutSingleQuoted())
        .results()
        .findFirst()
        .map(found -> Finding.warning(command.origin(), plainTextMessage(found.group())));
  }

  /**
   * Finds typographic quotes and dashes, which word processors and chat programs substitute for the
   * plain characters.
   */
  private Optional<Finding> typography() {
    if (onlyPrints()) {
      return Optional.empty();
    }
    Matcher found = TYPOGRAPHY.matcher(unquoted);
    return found.find()
        ? error(
            "'%s' has the typographic character %s, which is plain text to a program. Write ', \" or - instead, or put the text in quotes."
                .formatted(key, found.group(1)))
        : Optional.empty();
  }

  private boolean onlyPrints() {
    return arguments.get(0).equals("echo") || arguments.get(0).equals("printf");
  }

  private boolean isSet(MatchResult variable) {
    String name = variable.group(1);
    return job.get("env." + name) != null
        || job.get(name) != null
        || SET_BY_HEADWAY.matcher(name).matches();
  }

  private String withoutSingleQuoted() {
    return QUOTED
        .matcher(command.value())
        .replaceAll(part -> part.group().startsWith("'") ? "_" : "$0");
  }

  /**
   * Returns the unquoted command without its expressions. An expression may contain operators of
   * its own, and it is evaluated before the command is split.
   */
  private String withoutExpressions() {
    String rest = unquoted;
    for (int depth = 0; depth < MAX_DEPTH && rest.contains("("); depth++) {
      rest = PARENTHESES.matcher(rest).replaceAll("_");
    }
    return rest;
  }

  private String plainTextMessage(String found) {
    return "'%s' in '%s' reaches the program as plain text, because no shell reads a command. Use type shell, or put it in single quotes if text is what you meant."
        .formatted(found, key);
  }

  private Optional<Finding> error(String message) {
    return Optional.of(Finding.error(command.origin(), message));
  }
}
