package dev.headway.tasktracker.os;

/** Quotes text for a POSIX shell. */
public final class ShellWords {
  private ShellWords() {}

  public static String quoted(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }
}
