package dev.headway.runners.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Writes the properties that a job's class generated to the job's output file, from which dependent
 * jobs get them.
 */
final class JobOutputWriter {
  private JobOutputWriter() {}

  static void write(@Nullable Object generated, Path file)
      throws IOException, ReflectiveOperationException {
    if (generated == null) {
      return;
    }
    Map<?, ?> properties =
        (Map<?, ?>)
            (generated instanceof Map
                ? generated
                : generated.getClass().getMethod("toProperties").invoke(generated));
    StringJoiner json = new StringJoiner(",", "{", "}");
    properties.forEach((key, value) -> json.add(quoted(key) + ":" + quoted(value)));
    Files.write(file, json.toString().getBytes(UTF_8));
  }

  /**
   * Quotes a JSON string. No JSON library is used, because it could conflict with one in the user's
   * jar.
   */
  private static String quoted(Object value) {
    StringBuilder text = new StringBuilder("\"");
    String.valueOf(value)
        .chars()
        .forEach(
            c ->
                text.append(
                    c < ' ' || c == '"' || c == '\\'
                        ? String.format("\\u%04x", c)
                        : String.valueOf((char) c)));
    return text.append('"').toString();
  }
}
