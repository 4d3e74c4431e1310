package dev.headway.runners;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Reads and checks the text of a script. A script must be UTF-8, except that its comments may
 * contain any bytes.
 */
public final class ScriptText {
  /**
   * The marker for bytes that are not valid UTF-8. It is a lone surrogate, which no valid input
   * decodes to. The usual U+FFFD would be ambiguous, because a script may really contain it.
   */
  private static final char MALFORMED = '\uD800';

  private ScriptText() {}

  /**
   * Reads a script. It removes a byte order mark, converts line ends to line feeds, and replaces
   * malformed bytes with a marker.
   */
  public static String read(Path file) throws IOException {
    return UTF_8
        .newDecoder()
        .onMalformedInput(CodingErrorAction.REPLACE)
        .replaceWith(String.valueOf(MALFORMED))
        .decode(ByteBuffer.wrap(Files.readAllBytes(file)))
        .toString()
        .replaceFirst("^\uFEFF", "")
        .replaceAll("\r\n?", "\n");
  }

  /**
   * Throws at the first line that has malformed bytes.
   *
   * @param code a part of the script, with the text of its comments removed but their line ends
   *     kept
   */
  public static void requireUtf8(String script, int firstLine, String code) throws JobFailure {
    String[] lines = code.split("\n", -1);
    for (int i = 0; i < lines.length; i++) {
      if (lines[i].codePoints().anyMatch(point -> point == MALFORMED)) {
        throw JobFailure.at(
            script,
            firstLine + i,
            "There are bytes that are not UTF-8 outside a comment. Save the file as UTF-8.");
      }
    }
  }

  /**
   * Returns the text with the markers of malformed bytes replaced by question marks, so that an
   * engine can read it.
   */
  public static String wellFormed(String text) {
    return new String(text.getBytes(UTF_8), UTF_8);
  }

  /** Replaces the text of a comment with spaces, and keeps its line ends. */
  public static String blankOut(String comment) {
    return comment.replaceAll("[^\n]+", " ");
  }
}
