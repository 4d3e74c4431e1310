package dev.headway.project.parameter;

import com.google.re2j.PatternSyntaxException;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The pattern of a string parameter. It is matched with RE2, whose time is linear in the value,
 * because a project's author writes the pattern and the server's own threads match it.
 */
final class ParameterPattern {

  private static final int MAX_LENGTH = 1000;

  /** RE2 expands counted repetitions, so nested ones multiply the size of the compiled pattern. */
  private static final int MAX_EXPANSION = 20_000;

  private static final Pattern REPETITION = Pattern.compile("(\\))?\\{(?:\\d*,)?(\\d{1,4}),?}");

  private ParameterPattern() {}

  /** Returns why the pattern cannot be used, as a phrase that follows "which". */
  static Optional<String> faultIn(String pattern) {
    if (pattern.length() > MAX_LENGTH || expansion(pattern) > MAX_EXPANSION) {
      return Optional.of("is too long, or repeats too much. Simplify it.");
    }
    try {
      com.google.re2j.Pattern.compile(pattern);
      return Optional.empty();
    } catch (PatternSyntaxException invalid) {
      return Optional.of(
          "is not a regular expression of RE2 (%s). Write one such as '[a-z]+', with no lookaround and no back reference."
              .formatted(invalid.getDescription()));
    }
  }

  /** Returns an upper bound, which assumes that all the repeated groups are nested. */
  private static double expansion(String pattern) {
    double ofGroups = 1;
    double ofSingles = pattern.length();
    for (MatchResult repetition : REPETITION.matcher(pattern).results().toList()) {
      int count = Math.max(1, Integer.parseInt(repetition.group(2)));
      if (repetition.group(1) == null) {
        ofSingles += count;
      } else {
        ofGroups *= count;
      }
    }
    return ofGroups * ofSingles;
  }

  static boolean matches(String pattern, String value) {
    return com.google.re2j.Pattern.matches(pattern, value);
  }
}
