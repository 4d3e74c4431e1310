package dev.headway.cli.local;

import dev.headway.core.run.Status;
import java.io.PrintWriter;
import picocli.CommandLine.Help.Ansi;

/** Standard output. On a terminal it has colours, and a status line below all the others. */
public final class Terminal {
  private static final String ERASE_LINE = "\r\033[K";
  private static final String NO_WRAP = "\033[?7l";
  private static final String WRAP = "\033[?7h";

  /** The few styles in use, by their ANSI codes. */
  enum Style {
    DIM(2),
    RED(31),
    GREEN(32),
    YELLOW(33),
    CYAN(36);

    private final int code;

    Style(int code) {
      this.code = code;
    }

    static Style of(Status status) {
      return switch (status) {
        case SUCCEEDED -> GREEN;
        case FAILED, KILLED -> RED;
        default -> YELLOW;
      };
    }
  }

  private final PrintWriter out;
  private final boolean hasColours;
  private final boolean hasStatusLine;
  private String status = "";

  Terminal(PrintWriter out, boolean hasColours, boolean hasStatusLine) {
    this.out = out;
    this.hasColours = hasColours;
    this.hasStatusLine = hasStatusLine;
  }

  @SuppressWarnings("SystemConsoleNull") // On Java 17 and 25, the console is null for a pipe.
  public static Terminal of(PrintWriter out) {
    boolean isTerminal = System.console() != null && !"dumb".equals(System.getenv("TERM"));
    return new Terminal(out, Ansi.AUTO.enabled(), isTerminal);
  }

  String paint(Style style, String text) {
    return hasColours ? "\033[" + style.code + "m" + text + "\033[0m" : text;
  }

  public void line(String text) {
    eraseStatus();
    out.println(text);
  }

  /**
   * Flushes the output, and draws the status line below it. A long status is truncated, not
   * wrapped.
   */
  void flush(String newStatus) {
    if (hasStatusLine && !newStatus.equals(status)) {
      eraseStatus();
      out.print(NO_WRAP + paint(Style.DIM, newStatus) + WRAP);
      status = newStatus;
    }
    out.flush();
  }

  private void eraseStatus() {
    if (!status.isEmpty()) {
      out.print(ERASE_LINE);
      status = "";
    }
  }
}
