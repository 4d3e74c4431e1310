package dev.headway.runners.hive;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tracks the Hive variables that the job's properties and the statements so far have set. */
final class HiveVariables {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{([^}$ ]+)}");

  /**
   * The form of a variable's name. Other text between the braces is assumed to be meant for a shell
   * or a template.
   */
  private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_.:-]*");

  private static final Pattern NAMESPACE = Pattern.compile("(?:hivevar|hiveconf|system|env):");
  private static final Pattern SET = Pattern.compile("(?is)set\\s+([^=]*[^=\\s])\\s*=\\s*(.*)");

  /** Hive's default limit on how deeply variables may refer to other variables. */
  private static final int MAX_DEPTH = 40;

  private final Map<String, String> values;

  /** Starts with the job's variables, by their full names, such as {@code hivevar:day}. */
  HiveVariables(Map<String, String> values) {
    this.values = new HashMap<>(values);
  }

  /**
   * Returns whether a statement sets a user variable, as opposed to a Hive setting. Only later
   * statements read such a variable.
   */
  static boolean isAssignment(String statement) {
    Matcher set = SET.matcher(statement);
    return set.matches() && (set.group(1).startsWith("hivevar:") || !set.group(1).contains("."));
  }

  /** Records the variable that a statement sets, if it is a {@code set} statement. */
  void recordAssignment(String statement) {
    Matcher set = SET.matcher(statement);
    if (set.matches()) {
      values.put(fullName(substitute(set.group(1)), "hiveconf:"), substitute(set.group(2)));
    }
  }

  String substitute(String text) {
    String result = text;
    for (int depth = 0; depth < MAX_DEPTH; depth++) {
      String next = substituteOnce(result);
      if (next.equals(result)) {
        break;
      }
      result = next;
    }
    return result;
  }

  private String substituteOnce(String text) {
    Matcher reference = REFERENCE.matcher(text);
    StringBuffer result = new StringBuffer();
    while (reference.find()) {
      String value =
          values.getOrDefault(fullName(reference.group(1), "hivevar:"), reference.group());
      reference.appendReplacement(result, Matcher.quoteReplacement(value));
    }
    return reference.appendTail(result).toString();
  }

  /**
   * Returns the names, as written, of the variables that the text refers to and that have no known
   * value.
   */
  List<String> unsetIn(String text) {
    List<String> names = new ArrayList<>();
    if (!"false".equalsIgnoreCase(values.get("hiveconf:hive.variable.substitute"))) {
      Matcher reference = REFERENCE.matcher(substitute(text));
      while (reference.find()) {
        if (NAME.matcher(reference.group(1)).matches()) {
          names.add(reference.group(1));
        }
      }
    }
    return names;
  }

  /** Returns the error message for a script that uses a variable with no value. */
  static String unsetMessage(String name) {
    String fullName = fullName(name, "hivevar:");
    String remedy =
        fullName.startsWith("system:")
            ? "Set it in the script"
            : "Give the job the property " + fullName.replaceFirst(":", ".");
    return "${"
        + name
        + "} has no value. "
        + remedy
        + ". If it is meant as text, write $\\{"
        + name
        + "}.";
  }

  /**
   * Returns whether the site could have set the variable outside any script: in the environment, a
   * system property or Hive's configuration.
   */
  static boolean mayBeSetBySite(String name) {
    return name.matches("(?:env|system):.*|hiveconf:.*\\..*");
  }

  private static String fullName(String name, String usualNamespace) {
    return NAMESPACE.matcher(name).lookingAt() ? name : usualNamespace + name;
  }
}
