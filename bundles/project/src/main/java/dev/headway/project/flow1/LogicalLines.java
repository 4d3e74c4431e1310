package dev.headway.project.flow1;

import static dev.headway.project.text.MessageText.count;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.headway.project.archive.SourceFile;
import dev.headway.project.finding.Findings;
import dev.headway.project.limit.LimitException;
import dev.headway.project.limit.ProjectSizeLimits;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Prefixes each key of a properties file with its line number, so that {@code a=1} on line 7
 * becomes {@code 7|a=1}. The JDK's parser reports no line numbers, and this way it still decides
 * all keys, values and the encoding. The characters that structure lines are ASCII in every
 * encoding that it reads.
 */
final class LogicalLines {
  /** A key and its value as they were written, with the lines that continue them. */
  @SuppressWarnings("ArrayRecordComponent") // The array is read once and never compared.
  record Line(byte[] bytes, boolean precedesIndentedLine) {}

  private static final char SEPARATOR = '|';

  private final byte[] text;
  private final SourceFile file;
  private final Findings findings;
  private final ByteArrayOutputStream numbered;

  /** Where each key's text starts and ends, and where the next line starts, by its first line. */
  private final Map<Integer, int[]> ranges = new HashMap<>();

  LogicalLines(byte[] text, SourceFile file, Findings findings) {
    this.text = text;
    this.file = file;
    this.findings = findings;
    this.numbered = new ByteArrayOutputStream(text.length + 32);
  }

  /** The key that starts on a line, once {@link #number} has found it. */
  Line startingAt(int line) {
    int[] range = requireNonNull(ranges.get(line));
    return new Line(Arrays.copyOfRange(text, range[0], range[1]), isIndented(range[2]));
  }

  static int lineOf(String numberedKey) {
    return Integer.parseInt(numberedKey, 0, numberedKey.indexOf(SEPARATOR), 10);
  }

  static String keyOf(String numberedKey) {
    return numberedKey.substring(numberedKey.indexOf(SEPARATOR) + 1);
  }

  byte[] number() {
    boolean continued = false;
    int keys = 0;
    int[] range = new int[3];
    int start = 0;
    for (int line = 1; start < text.length; line++) {
      int first = skipBlanks(start);
      int end = endOfLine(first);
      start = end + (at(end) == '\r' && at(end + 1) == '\n' ? 2 : 1);
      if (!continued) {
        if (holdsNoKey(first, end)) {
          continue;
        }
        if (++keys > ProjectSizeLimits.KEYS_IN_A_FILE) {
          throw new LimitException(
              file.line(line),
              String.format(
                  "The file sets more than %s keys, which is the limit. If it is data, give it"
                      + " another suffix.",
                  count(ProjectSizeLimits.KEYS_IN_A_FILE)));
        }
        numbered.writeBytes(Integer.toString(line).getBytes(ISO_8859_1));
        numbered.write(SEPARATOR);
        range = new int[] {first, end, start};
        ranges.put(line, range);
      }
      range[1] = end;
      range[2] = start;
      continued = copyLine(first, end, line);
    }
    return numbered.toByteArray();
  }

  private boolean holdsNoKey(int first, int end) {
    return first == end
        || text[first] == '#'
        || text[first] == '!'
        || (text[first] == '\\' && first + 1 == end);
  }

  /** Copies one line, and returns whether the next continues it. */
  private boolean copyLine(int first, int end, int line) {
    int copied = first;
    int index = first;
    while (index < end) {
      if (text[index++] != '\\') {
        continue;
      }
      if (at(index) == 'u' && !isUnicodeEscape(index)) {
        findings.error(
            file.line(line),
            "A backslash before 'u' starts a Unicode escape, which needs four hexadecimal"
                + " digits. For a plain backslash, as in a Windows path, write two.");
        // Doubling the backslash lets the rest of the file be read and checked.
        numbered.write(text, copied, index - copied);
        copied = index - 1;
      }
      index++;
    }
    numbered.write(text, copied, end - copied);
    numbered.write('\n');
    return index > end;
  }

  private boolean isUnicodeEscape(int letter) {
    for (int digit = 1; digit <= 4; digit++) {
      if (Character.digit(at(letter + digit), 16) < 0) {
        return false;
      }
    }
    return true;
  }

  private boolean isIndented(int lineStart) {
    int first = skipBlanks(lineStart);
    return first > lineStart && first < endOfLine(first);
  }

  private int skipBlanks(int from) {
    int index = from;
    while (at(index) == ' ' || at(index) == '\t' || at(index) == '\f') {
      index++;
    }
    return index;
  }

  private int endOfLine(int from) {
    int index = from;
    while (index < text.length && text[index] != '\n' && text[index] != '\r') {
      index++;
    }
    return index;
  }

  private int at(int index) {
    return index < text.length ? text[index] : -1;
  }
}
