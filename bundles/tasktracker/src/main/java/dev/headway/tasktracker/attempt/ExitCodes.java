package dev.headway.tasktracker.attempt;

/** Interprets the exit code of a command that a shell ran. */
final class ExitCodes {
  /** For a process that a signal ended, a shell reports this value plus the signal's number. */
  private static final int SIGNAL_BASE = 128;

  private static final int LAST_SIGNAL = 64;

  private ExitCodes() {}

  static boolean isSignal(int code) {
    return code > SIGNAL_BASE && code <= SIGNAL_BASE + LAST_SIGNAL;
  }

  static String explain(int code) {
    return "Exit code "
        + code
        + switch (code) {
          case 126 -> ", which usually means that a program is not executable.";
          case 127 ->
              ", which usually means that a program or a script's interpreter was not found.";
          case 137 -> ", which usually means that it was killed, perhaps because memory ran out.";
          default -> ".";
        };
  }
}
