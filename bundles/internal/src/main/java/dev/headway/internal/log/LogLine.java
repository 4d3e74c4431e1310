package dev.headway.internal.log;

import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One line of a log, in Azkaban's layout: {@code dd-MM-yyyy HH:mm:ss zone source LEVEL - text}. */
public record LogLine(Level level, String text) {
  /** The last line of a job that has no commands. */
  public static final LogLine NOTHING_TO_RUN = new LogLine(Level.DEBUG, "Nothing to run.");

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("dd-MM-yyyy HH:mm:ss z", Locale.US);
  private static final Pattern LAYOUT =
      Pattern.compile("\\S+ \\S+ \\S+ .*? (DEBUG|INFO|WARN|ERROR) - (.*)", Pattern.DOTALL);

  /**
   * In a job's log, INFO marks what the job printed, and the other levels mark Headway's own
   * messages.
   */
  public enum Level {
    DEBUG,
    INFO,
    WARN,
    ERROR
  }

  /** Returns the time and the source, which precede the level in a line. */
  public static String prefix(ZonedDateTime time, String source) {
    return TIME.format(time) + " " + source + " ";
  }

  /**
   * Parses a line, which is given without its line end. A line in another layout is treated as
   * INFO.
   */
  public static LogLine parse(String line) {
    Matcher parts = LAYOUT.matcher(line);
    return parts.matches()
        ? new LogLine(Level.valueOf(parts.group(1)), parts.group(2))
        : new LogLine(Level.INFO, line);
  }

  /**
   * Appends this line to a log. If the text has several lines, each gets the prefix and the level.
   */
  public void appendTo(StringBuilder log, String prefix) {
    String start = prefix + level + " - ";
    log.append(start).append(text.replace("\n", "\n" + start)).append('\n');
  }
}
