package dev.headway.cli.options;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.RefusedException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.ListIterator;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.input.BOMInputStream;

/**
 * A file of secrets, as lines of the form {@code NAME=value}. A value has no escapes, because a
 * password can contain any character. No message quotes the file's text.
 */
public record SecretsFile(Path path) {

  private static final int MAX_BYTES = 4 << 20;
  private static final String UNCLOSED =
      "The value starts with a quote, but does not end with it. Close the quote, and put any comment on a line of its own.";
  private static final Pattern ASSIGNMENT =
      Pattern.compile(
          "\\h*(?:export\\h+)?(?:secret\\.)?([\\w.]{1,128})\\h*=\\h*(.*)", Pattern.DOTALL);

  /** Returns the secrets by name. The file may be a pipe. */
  public Map<String, String> read() throws IOException {
    Map<String, String> secrets = new LinkedHashMap<>();
    ListIterator<String> lines = text().lines().toList().listIterator();
    while (lines.hasNext()) {
      int number = lines.nextIndex() + 1;
      String line = lines.next();
      if (line.matches("(?s)\\h*(#.*)?")) {
        continue;
      }
      Matcher assignment = ASSIGNMENT.matcher(line);
      if (!assignment.matches()) {
        throw refusal(
            number,
            "Write NAME=value, with only letters, digits, '_' and '.' in the name. Put quotes around a value of several lines.");
      }
      String value = valueOf(assignment.group(2), lines, number);
      if (value.isBlank()) {
        throw refusal(number, "The value is empty. Give one, or remove the line.");
      }
      if (!secrets.computeIfAbsent(assignment.group(1), any -> value).equals(value)) {
        throw refusal(
            number, "An earlier line gives this name another value. Remove one of the two.");
      }
    }
    return secrets;
  }

  private String valueOf(String start, Iterator<String> following, int number) {
    if (start.matches("(?s)[\u2018\u201C].*[\u2019\u201D]\\h*")) {
      throw refusal(number, "The value is in typographic quotes. Use plain ones, or none.");
    }
    if (!start.startsWith("\"") && !start.startsWith("'")) {
      String value = withoutTrailingSpace(start);
      if (value.matches("(?s).*\\h#.*")) {
        throw refusal(
            number,
            "The '#' could start a comment or be a part of the value. Put a comment on a line of its own, or put quotes around the value.");
      }
      return value;
    }
    String quote = start.substring(0, 1);
    StringBuilder value = new StringBuilder();
    String line = start.substring(1);
    while (!withoutTrailingSpace(line).endsWith(quote)) {
      // With a quote inside the line, the later lines are probably secrets of their own.
      if (line.contains(quote) || !following.hasNext()) {
        throw refusal(number, UNCLOSED);
      }
      value.append(withoutTrailingSpace(line)).append('\n');
      line = following.next();
    }
    String last = withoutTrailingSpace(line);
    if (!value.isEmpty() && last.indexOf(quote) < last.length() - 1) {
      throw refusal(number, UNCLOSED);
    }
    return value.append(last, 0, last.length() - 1).toString();
  }

  private static String withoutTrailingSpace(String text) {
    return text.replaceFirst("(?<!\\h)\\h++$", "");
  }

  private String text() throws IOException {
    if (!Files.isReadable(path) || Files.isDirectory(path)) {
      throw RefusedException.notFound(
          "--secrets-file names %s, which is not a file that you can read.".formatted(path));
    }
    try (InputStream in =
        BOMInputStream.builder().setInputStream(new FileInputStream(path.toFile())).get()) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw RefusedException.invalid(
            "%s is larger than the 4 MB that a secrets file can be.".formatted(path));
      }
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw RefusedException.invalid("%s is not UTF-8 text. Save it as UTF-8.".formatted(path));
    }
  }

  private RefusedException refusal(int line, String advice) {
    return RefusedException.invalid("%s:%d: %s".formatted(path, line, advice));
  }
}
