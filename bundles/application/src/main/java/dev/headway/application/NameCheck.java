package dev.headway.application;

import dev.headway.core.RefusedException;

/** Validates the names and other short texts that the services store. */
final class NameCheck {
  private static final int MAX_NAME_LENGTH = 128;

  private NameCheck() {}

  static String check(String subject, String name) {
    if (name.isBlank()
        || name.length() > MAX_NAME_LENGTH
        || !name.equals(name.strip())
        || name.chars().anyMatch(Character::isISOControl)) {
      throw RefusedException.invalid(
          "%s is 1 to %d characters on one line, with no space at either end."
              .formatted(subject, MAX_NAME_LENGTH));
    }
    return name;
  }

  static void checkLength(String subject, String text, int maxLength) {
    if (text.length() > maxLength) {
      throw RefusedException.invalid(
          "%s can be up to %d characters.".formatted(subject, maxLength));
    }
  }
}
