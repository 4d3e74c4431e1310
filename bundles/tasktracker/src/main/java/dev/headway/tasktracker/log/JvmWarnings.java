package dev.headway.tasktracker.log;

import java.util.regex.Pattern;

/**
 * Recognises a JVM's warnings about the JDK features that libraries use, which say nothing about
 * the job. They are filtered because no option silences all of them, and because a site's own
 * scripts start JVMs that Headway cannot pass options to.
 */
final class JvmWarnings {
  private static final String START = "WARNING: ";

  private static final String END_OF_RESTRICTED =
      "Restricted methods will be blocked in a future release unless native access is enabled";

  private static final String METHOD = "(?:java|javax|jdk|sun)\\.[\\w.]+::\\w+";

  private static final Pattern WARNING =
      Pattern.compile(
          String.join(
              "|",
              "Using incubator modules: jdk\\.incubator\\.[\\w., ]+",
              "package [\\w.]+ not in (?:java|jdk)\\.[\\w.]+",
              "A (?:restricted|terminally deprecated) method in [\\w.]+ has been called",
              METHOD + " has been called by .+",
              "Use --enable-native-access=\\S+ to avoid a warning for callers in this module",
              END_OF_RESTRICTED,
              "System::setSecurityManager has been called by .+",
              "Please consider reporting this to the maintainers of (?:class )?[\\w.$/]+",
              "(?:" + METHOD + "|System::setSecurityManager) will be removed in a future release"));

  private JvmWarnings() {}

  static boolean matches(String line) {
    return line.startsWith(START)
        && WARNING.matcher(line).region(START.length(), line.length()).matches();
  }

  /** Returns whether the JVM prints an empty line after this warning. */
  static boolean endsWithEmptyLine(String line) {
    return line.equals(START + END_OF_RESTRICTED);
  }
}
