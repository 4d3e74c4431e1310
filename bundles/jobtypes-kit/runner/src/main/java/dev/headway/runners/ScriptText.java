package dev.headway.runners;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;

/** The text of a script, which is UTF-8 except that its comments may hold any bytes. */
public final class ScriptText {
  /**
   * Stands for bytes that are not UTF-8. No valid input decodes to a lone surrogate, whereas the
   * usual U+FFFD is a character that a script may really hold.
   */
  private static final char MALFORMED = '\uD800';

  private ScriptText() {}

  /** Without a byte order mark or carriage returns, and with malformed bytes marked. */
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
   * Fails at the first malformed bytes.
   *
   * @param code a part of the script, with the text of its comments left out but not their lines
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

  /** For an engine to read: the malformed bytes of a comment become question marks. */
  public static String wellFormed(String text) {
    return new String(text.getBytes(UTF_8), UTF_8);
  }

  /** Only the line ends of a comment. */
  public static String blank(String comment) {
    return comment.replaceAll("[^\n]+", " ");
  }
}
