package dev.headway.project.substitution;

import java.util.LinkedHashSet;
import java.util.Set;

/** The syntax of {@code ${name}}. */
public final class PropertyReferences {
  private PropertyReferences() {}

  /**
   * Returns the names that a value refers to. For {@code ${a${b}}} that is only b, because the
   * outer name depends on it.
   */
  public static Set<String> in(String value) {
    if (!value.contains("${")) {
      return Set.of();
    }
    Set<String> names = new LinkedHashSet<>();
    for (int end = value.indexOf('}'); end >= 0; end = value.indexOf('}', end + 1)) {
      int start = startOfName(value, end);
      if (start >= 0) {
        names.add(value.substring(start, end));
      }
    }
    return names;
  }

  public static boolean isName(String text) {
    return !text.isEmpty() && text.chars().allMatch(unit -> isNameCharacter((char) unit));
  }

  /**
   * Returns where the name starts if a closing brace at {@code end} would close a reference, or
   * else -1.
   */
  static int startOfName(CharSequence text, int end) {
    int start = end;
    while (start > 0 && isNameCharacter(text.charAt(start - 1))) {
      start--;
    }
    return start < end
            && start >= 2
            && text.charAt(start - 1) == '{'
            && text.charAt(start - 2) == '$'
        ? start
        : -1;
  }

  private static boolean isNameCharacter(char character) {
    return Character.isLetterOrDigit(character) || character == '_' || character == '.';
  }
}
