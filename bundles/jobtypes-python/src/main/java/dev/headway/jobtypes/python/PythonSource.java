package dev.headway.jobtypes.python;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.Alternatives;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The code that a job runs.
 *
 * @param key the property that gave it
 */
record PythonSource(String key, Path file, InlineMetadata metadata) {
  static final String SCRIPT = "script";
  static final String FILE = "file";
  static final List<String> KEYS = List.of(SCRIPT, FILE);

  /** The file is read inside the worker, whose memory a job must not be able to fill. */
  private static final int MAX_BYTES = 8 << 20;

  private static final Pattern FILE_NAME = Pattern.compile("[\\w./-]+\\.py(?: [^\\n(=]*)?");
  private static final Pattern ENCODING_DECLARATION =
      Pattern.compile("\\A((?:.*\\R)??\\h*#.*?coding[:=]\\h*)[-\\w.]+");

  static PythonSource of(TaskContext task) throws InvalidJobException, IOException {
    return Alternatives.choose(task, KEYS).equals(SCRIPT) ? ofScript(task) : ofFile(task);
  }

  /** Checks the text of a script, and returns its metadata. */
  static InlineMetadata checkScript(String script) throws InvalidJobException {
    if (FILE_NAME.matcher(script.strip()).matches()) {
      throw new InvalidJobException(
          "'script' holds Python code, but this is the name of a file. Use 'file' and 'args'.");
    }
    return InlineMetadata.of("'script'", script);
  }

  private static PythonSource ofScript(TaskContext task) throws InvalidJobException, IOException {
    String script = task.properties().getOrDefault(SCRIPT, "");
    InlineMetadata metadata = checkScript(script);
    // The text is written as UTF-8, whatever the file from which it was pasted declared.
    Path file =
        Files.writeString(
            task.scratchDirectory().resolve("script.py"),
            ENCODING_DECLARATION.matcher(script).replaceFirst("$1utf-8"));
    return new PythonSource(SCRIPT, file, metadata);
  }

  private static PythonSource ofFile(TaskContext task) throws InvalidJobException, IOException {
    String name = task.property(FILE).orElseThrow();
    Path file = task.workingDirectory().resolve(name.replace('\0', ' '));
    if (!Files.isRegularFile(file)) {
      throw new InvalidJobException(
          "'file' names %s, which is not a file.%s"
              .formatted(name, name.contains(".py ") ? " Put the arguments in 'args'." : ""));
    }
    byte[] bytes;
    try (InputStream in = task.open(file)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    } catch (AccessDeniedException e) {
      throw new InvalidJobException("'file' names %s, which the job may not read.".formatted(name));
    }
    if (bytes.length > MAX_BYTES) {
      throw new InvalidJobException(
          "'file' names %s, which is larger than 8 MB. Import it from a smaller file."
              .formatted(name));
    }
    String text = new String(bytes, UTF_8);
    if (text.indexOf('\0') >= 0) {
      throw new InvalidJobException(
          "'file' names %s, which is UTF-16 or is not text. Save it as UTF-8.".formatted(name));
    }
    return new PythonSource(FILE, file, InlineMetadata.of(name, text));
  }
}
