package dev.headway.application;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.RefusedException;
import dev.headway.internal.log.LogLine;
import dev.headway.internal.log.LogPage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Finds lines in a log. It first looks for literal words in the bytes, because a regular expression
 * is too slow for a gigabyte.
 *
 * @param words in lower case, with one character for each byte. A line must contain one of them
 * @param lineFilter decides whether a line that contains one of the words is a match
 */
public record LineSearch(List<String> words, Predicate<String> lineFilter) {
  private static final int MAX_TEXT_LENGTH = 1000;
  private static final int MAX_EXCERPT_LENGTH = 300;
  private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]*m");
  private static final Pattern ERROR =
      Pattern.compile(
          "\\b(?:ERROR|FATAL|SEVERE|FAILED)\\b|(?:Error|Exception)(?::|$)|^Exception in|^Traceback \\(|"
              + "\\b(?:error|fatal):|No such file or directory$|: (?:command )?not found$|Permission denied$");

  /**
   * Finds error lines: those that Headway logs at level ERROR, and those with the words that
   * programs commonly use for errors.
   */
  public static final LineSearch ERRORS =
      new LineSearch(
          List.of(
              "error",
              "exception",
              "fatal",
              "severe",
              "failed",
              "traceback",
              "no such file",
              "not found",
              "denied"),
          LineSearch::isError);

  /** A matching line, and the byte offset at which it starts. */
  public record Match(long offset, String excerpt) {}

  record Result(List<Match> matches, long next) {}

  /** Returns a search for literal text. It ignores the case of the letters A to Z. */
  public static LineSearch of(String text) {
    if (text.isEmpty() || text.length() > MAX_TEXT_LENGTH || text.contains("\n")) {
      throw RefusedException.invalid(
          "'text' must be one line of 1 to %d characters.".formatted(MAX_TEXT_LENGTH));
    }
    return new LineSearch(List.of(toLowerAscii(text.getBytes(UTF_8))), line -> true);
  }

  private static boolean isError(String text) {
    LogLine line = LogLine.parse(COLOUR.matcher(text).replaceAll(""));
    return line.level() == LogLine.Level.ERROR
        || (line.level() == LogLine.Level.INFO && ERROR.matcher(line.text()).find());
  }

  private static String toLowerAscii(byte[] bytes) {
    byte[] lower = bytes.clone();
    for (int i = 0; i < lower.length; i++) {
      if (lower[i] >= 'A' && lower[i] <= 'Z') {
        lower[i] = (byte) (lower[i] + 'a' - 'A');
      }
    }
    return new String(lower, ISO_8859_1);
  }

  /** Searches one page. An incomplete last line is left for the next page. */
  Result searchPage(LogPage page, int maxMatches) {
    byte[] bytes = page.text().getBytes(UTF_8);
    String text = toLowerAscii(bytes);
    int wholeLines = text.lastIndexOf('\n') + 1;
    int end =
        wholeLines == 0 || page.offset() + bytes.length >= page.size() ? bytes.length : wholeLines;
    boolean[] prefixTable = buildPrefixTable();
    List<Match> matches = new ArrayList<>();
    int position = 0;
    while (matches.size() < maxMatches) {
      int hit = firstWord(text, prefixTable, position, end);
      if (hit == end) {
        return new Result(matches, page.offset() + end);
      }
      int start = text.lastIndexOf('\n', hit) + 1;
      int lineEnd = text.indexOf('\n', hit) < 0 ? end : text.indexOf('\n', hit);
      String line = new String(bytes, start, lineEnd - start, UTF_8);
      if (lineFilter.test(line)) {
        matches.add(
            new Match(page.offset() + start, StringUtils.abbreviate(line, MAX_EXCERPT_LENGTH)));
      }
      position = Math.min(lineEnd + 1, end);
    }
    return new Result(matches, page.offset() + position);
  }

  /**
   * Returns a table that says, for each pair of bytes, whether any word begins with that pair. It
   * lets a single pass look for all the words.
   */
  private boolean[] buildPrefixTable() {
    boolean[] pairs = new boolean[1 << 16];
    for (String word : words) {
      int first = word.charAt(0) << 8;
      if (word.length() == 1) {
        Arrays.fill(pairs, first, first + 256, true);
      } else {
        pairs[first | word.charAt(1)] = true;
      }
    }
    return pairs;
  }

  private int firstWord(String text, boolean[] prefixTable, int from, int end) {
    int pair = from < end ? text.charAt(from) : 0;
    for (int index = from; index < end; index++) {
      pair = (pair << 8 & 0xFFFF) | (index + 1 < end ? text.charAt(index + 1) : 0);
      if (prefixTable[pair] && hasWordAt(text, index)) {
        return index;
      }
    }
    return end;
  }

  private boolean hasWordAt(String text, int index) {
    for (String word : words) {
      if (text.startsWith(word, index)) {
        return true;
      }
    }
    return false;
  }
}
