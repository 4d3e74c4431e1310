package dev.headway.runners;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The outputs of a job whose values come from outside, such as from a database. They are marked as
 * data, so that they are never substituted and change no setting of a later job.
 */
public final class DataOutputs {
  private static final String METADATA = "headway.output.";

  /** The worker accepts a megabyte. */
  private static final int MAX_BYTES = 1_000_000;

  private static final int MAX_OUTPUTS = 2000;
  private static final int MAX_NAME_LENGTH = 200;

  /**
   * The part of the file that is kept for names, so that a value which does not fit can still be
   * written as null.
   */
  private static final int RESERVED_BYTES = 300_000;

  private final JsonObject outputs = new JsonObject();
  private int bytes;

  /**
   * Adds an output, unless one has its name already. Returns false if it does not fit, in which
   * case it is null or left out.
   */
  public boolean add(String name, @Nullable String value) {
    if (outputs.has(name) || name.startsWith(METADATA)) {
      return true;
    }
    int ofName = 2 * size(name) + 50;
    if (outputs.size() >= 2 * MAX_OUTPUTS
        || name.length() > MAX_NAME_LENGTH
        || bytes + ofName > MAX_BYTES) {
      return false;
    }
    int ofValue = value == null ? 0 : size(value);
    boolean fits = value == null || bytes + ofName + ofValue <= MAX_BYTES - RESERVED_BYTES;
    outputs.addProperty(name, fits ? value : null);
    outputs.addProperty(METADATA + "data." + name, "");
    bytes += ofName + (fits ? ofValue : 0);
    return fits;
  }

  private static int size(String text) {
    return new JsonPrimitive(text).toString().getBytes(UTF_8).length;
  }

  public List<String> names() {
    return outputs.keySet().stream()
        .filter(name -> !name.startsWith(METADATA))
        .collect(Collectors.toList());
  }

  public void write(Path file) throws IOException {
    Files.write(file, outputs.toString().getBytes(UTF_8));
  }
}
