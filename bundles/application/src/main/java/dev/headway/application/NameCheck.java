package dev.headway.application;

import dev.headway.core.RefusedException;

/** Validates the names and other short texts that the services store. */
final class NameCheck {
  private static final int LONGEST_NAME = 128;

  private NameCheck() {}

  static String check(String what, String name) {
    if (name.isBlank()
        || name.length() > LONGEST_NAME
        || !name.equals(name.strip())
        || name.chars().anyMatch(Character::isISOControl)) {
      throw RefusedException.invalid(
          "%s is 1 to %d characters on one line, with no space at either end."
              .formatted(what, LONGEST_NAME));
    }
    return name;
  }

  static void checkLength(String what, String text, int longest) {
    if (text.length() > longest) {
      throw RefusedException.invalid("%s can be up to %d characters.".formatted(what, longest));
    }
  }
}
