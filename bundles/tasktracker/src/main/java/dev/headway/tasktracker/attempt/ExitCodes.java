package dev.headway.tasktracker.attempt;

/** What the exit code of a shell's command says. */
final class ExitCodes {
  /** A shell gives a process that a signal ended the exit code of this plus the signal's number. */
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
          case 137 -> ", which usually means that it was killed, perhaps for want of memory.";
          default -> ".";
        };
  }
}
