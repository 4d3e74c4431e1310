package dev.headway.internal.log;

import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One line of a log, in Azkaban's layout: {@code dd-MM-yyyy HH:mm:ss zone source LEVEL - text}. */
public record LogLine(Level level, String text) {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("dd-MM-yyyy HH:mm:ss z", Locale.US);
  private static final Pattern LAYOUT =
      Pattern.compile("\\S+ \\S+ \\S+ .*? (DEBUG|INFO|WARN|ERROR) - (.*)", Pattern.DOTALL);

  /** In a job's log, INFO is what the job printed; the other levels are Headway's own remarks. */
  public enum Level {
    DEBUG,
    INFO,
    WARN,
    ERROR
  }

  /** What stands before the level in all the lines that a source writes at one time. */
  public static String prefix(ZonedDateTime time, String source) {
    return TIME.format(time) + " " + source + " ";
  }

  /** Reads back a line, given without its line end. */
  public static LogLine parse(String line) {
    Matcher parts = LAYOUT.matcher(line);
    return parts.matches()
        ? new LogLine(Level.valueOf(parts.group(1)), parts.group(2))
        : new LogLine(Level.INFO, line);
  }

  /** Writes the line; or one line for each of its own, if the text has several. */
  public void appendTo(StringBuilder log, String prefix) {
    String start = prefix + level + " - ";
    log.append(start).append(text.replace("\n", "\n" + start)).append('\n');
  }
}
