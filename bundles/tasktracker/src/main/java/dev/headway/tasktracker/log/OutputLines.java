package dev.headway.tasktracker.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.internal.log.LogLine;
import dev.headway.internal.secret.Masks;
import java.util.Arrays;
import java.util.function.Consumer;

/** Splits a range of a job's raw output into log lines. */
public final class OutputLines {
  /**
   * A longer line is split, so that neither the worker nor a viewer has to hold all of it in
   * memory.
   */
  static final int MAX_LINE = 64 * 1024;

  /**
   * The prefix of a line that Headway itself writes to a job's output, as {@code supervisor.sh}
   * does.
   */
  static final String HEADWAY_LINE_PREFIX = "\036headway ";

  private final byte[] bytes;
  private final boolean isLast;
  private final Masks masks;
  private int position;

  /**
   * Starts at the given offset. If {@code isLast} is true, no more output will follow, so a last
   * line without a line end counts as complete.
   */
  OutputLines(byte[] bytes, int start, boolean isLast, Masks masks) {
    this.bytes = bytes;
    this.position = start;
    this.isLast = isLast;
    this.masks = masks;
  }

  /** Returns the raw output for one of Headway's own log lines. */
  public static String headwayLine(LogLine.Level level, String text) {
    return HEADWAY_LINE_PREFIX + level + " " + text + "\n";
  }

  /** Returns the offset of the first byte that has not been converted to lines yet. */
  int position() {
    return position;
  }

  /**
   * Passes the next line to the consumer, and returns false if there is no complete line. A
   * carriage return, as a progress bar prints it, also ends a line.
   */
  boolean next(Consumer<LogLine> log) {
    int limit = Math.min(bytes.length, position + MAX_LINE);
    int end = position;
    while (end < limit && bytes[end] != '\n' && bytes[end] != '\r') {
      end++;
    }
    int next;
    if (end == bytes.length || (bytes[end] == '\r' && end + 1 == bytes.length)) {
      // The rest of the line, or the LF after this CR, may not have been written yet.
      if (!isLast || position == bytes.length) {
        return false;
      }
      next = bytes.length;
    } else if (bytes[end] == '\r') {
      next = bytes[end + 1] == '\n' ? end + 2 : end + 1;
    } else if (bytes[end] == '\n') {
      next = end + 1;
    } else {
      end = splitPoint(end);
      next = end;
    }
    String line = new String(bytes, position, end - position, UTF_8);
    if (!JvmWarnings.matches(line)) {
      emit(masks.apply(line), log);
    } else if (JvmWarnings.endsWithEmptyLine(line) && next < bytes.length && bytes[next] == '\n') {
      next++;
    }
    position = next;
    return true;
  }

  private int splitPoint(int limit) {
    int cut = limit;
    while (cut > limit - 3 && (bytes[cut] & 0xC0) == 0x80) {
      cut--;
    }
    return outsideSecrets(cut);
  }

  /**
   * Moves the split point of a long line back if it would fall inside a secret, which could then
   * not be masked.
   */
  private int outsideSecrets(int cut) {
    for (String value : masks.values()) {
      byte[] secret = value.getBytes(UTF_8);
      for (int before = Math.min(secret.length, cut - position) - 1; before > 0; before--) {
        if (Arrays.equals(bytes, cut - before, cut, secret, 0, before)) {
          return cut - before;
        }
      }
    }
    return cut;
  }

  private static void emit(String text, Consumer<LogLine> log) {
    int prefixStart = text.indexOf(HEADWAY_LINE_PREFIX);
    if (prefixStart >= 0) {
      for (LogLine.Level level : LogLine.Level.values()) {
        String start = HEADWAY_LINE_PREFIX + level + " ";
        if (text.startsWith(start, prefixStart)) {
          // The previous command's last line may have had no line end.
          if (prefixStart > 0) {
            log.accept(new LogLine(LogLine.Level.INFO, text.substring(0, prefixStart)));
          }
          log.accept(new LogLine(level, text.substring(prefixStart + start.length())));
          return;
        }
      }
    }
    log.accept(new LogLine(LogLine.Level.INFO, text));
  }
}
