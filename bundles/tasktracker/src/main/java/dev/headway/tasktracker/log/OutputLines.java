package dev.headway.tasktracker.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.internal.log.LogLine;
import dev.headway.internal.secret.Masks;
import java.util.Arrays;
import java.util.function.Consumer;

/** Cuts a stretch of a job's raw output into the lines of its log. */
public final class OutputLines {
  /** A longer line is folded, so that neither the worker nor a viewer has to hold it whole. */
  static final int LONGEST_LINE = 64 * 1024;

  /** How {@code supervisor.sh} starts a remark of Headway's. */
  static final String REMARK = "\036headway ";

  private final byte[] bytes;
  private final boolean isLast;
  private final Masks masks;
  private int position;

  /**
   * With {@code isLast}, no more output follows, so an unfinished line is as long as it will get.
   */
  OutputLines(byte[] bytes, int start, boolean isLast, Masks masks) {
    this.bytes = bytes;
    this.position = start;
    this.isLast = isLast;
    this.masks = masks;
  }

  /** The raw output for one line of Headway's own. */
  public static String remark(LogLine.Level level, String text) {
    return REMARK + level + " " + text + "\n";
  }

  /** How many of the bytes have been turned into lines. */
  int position() {
    return position;
  }

  /** Passes on the next line, unless there is no whole one. A progress bar's CR ends a line too. */
  boolean next(Consumer<LogLine> log) {
    int limit = Math.min(bytes.length, position + LONGEST_LINE);
    int end = position;
    while (end < limit && bytes[end] != '\n' && bytes[end] != '\r') {
      end++;
    }
    int next;
    if (end == bytes.length || (bytes[end] == '\r' && end + 1 == bytes.length)) {
      // The rest of the line, or the LF that belongs to this CR, may be yet to come.
      if (!isLast || position == bytes.length) {
        return false;
      }
      next = bytes.length;
    } else if (bytes[end] == '\r') {
      next = bytes[end + 1] == '\n' ? end + 2 : end + 1;
    } else if (bytes[end] == '\n') {
      next = end + 1;
    } else {
      end = fold(end);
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

  private int fold(int limit) {
    int cut = limit;
    while (cut > limit - 3 && (bytes[cut] & 0xC0) == 0x80) {
      cut--;
    }
    return outsideSecrets(cut);
  }

  /** Moves a cut in a long line back, if need be, so that it does not fall inside a secret. */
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
    int remark = text.indexOf(REMARK);
    if (remark >= 0) {
      for (LogLine.Level level : LogLine.Level.values()) {
        String start = REMARK + level + " ";
        if (text.startsWith(start, remark)) {
          // The command before it may not have ended its last line.
          if (remark > 0) {
            log.accept(new LogLine(LogLine.Level.INFO, text.substring(0, remark)));
          }
          log.accept(new LogLine(level, text.substring(remark + start.length())));
          return;
        }
      }
    }
    log.accept(new LogLine(LogLine.Level.INFO, text));
  }
}
