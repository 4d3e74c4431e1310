package dev.headway.tasktracker.attempt;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.internal.secret.JobOutputs;
import dev.headway.tasktracker.launch.FileView;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the JSON object that a job writes to {@code JOB_OUTPUT_PROP_FILE} for the jobs that depend
 * on it.
 */
final class JobOutputReader {
  /**
   * The size is limited because outputs are stored with the run, and copied into the properties of
   * every dependent job.
   */
  private static final int MAX_BYTES = 1 << 20;

  private static final Pattern POSITION = Pattern.compile("line \\d+ column \\d+");

  private JobOutputReader() {}

  /**
   * Returns the job's outputs. Any error fails the job, because otherwise a dependent job would
   * silently run with the flow's default values.
   */
  static Map<String, String> read(Path file, Supplier<FileView> view)
      throws InvalidJobException, IOException {
    long size = file.toFile().length();
    if (size == 0) {
      return Map.of();
    }
    if (size > MAX_BYTES) {
      throw invalidOutputs("are %d bytes long, and the limit is 1 MB.".formatted(size));
    }
    String text;
    try (InputStream in =
        Files.isSymbolicLink(file)
            ? view.get().open(file)
            : Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS)) {
      text = UTF_8.newDecoder().decode(ByteBuffer.wrap(in.readNBytes(MAX_BYTES))).toString();
    } catch (AccessDeniedException e) {
      throw invalidOutputs("are in a file that the job may not read.");
    } catch (CharacterCodingException e) {
      throw invalidOutputs("are not UTF-8 text.");
    }
    return text.isBlank() ? Map.of() : parse(text);
  }

  private static Map<String, String> parse(String text) throws InvalidJobException {
    Map<String, String> outputs = new HashMap<>();
    JsonReader json = new JsonReader(new StringReader(text));
    json.setStrictness(Strictness.STRICT);
    String place = "";
    try {
      json.beginObject();
      while (json.hasNext()) {
        String key = json.nextName();
        place = ", in the value of '%s'".formatted(key.substring(0, Math.min(key.length(), 100)));
        put(key, JsonParser.parseReader(json), outputs);
        place = "";
      }
      json.endObject();
      place = ", after the object's end";
      // In strict mode this throws unless the text ends here.
      var unused = json.peek();
      return outputs;
    } catch (IOException | JsonParseException | IllegalStateException e) {
      Matcher position = POSITION.matcher(json.toString());
      throw invalidOutputs(
          "are not one JSON object: there is an error near %s%s. Write them as in {\"rows\": 120, \"mode\": \"full\"}."
              .formatted(position.find() ? position.group() : "the start", place));
    }
  }

  private static void put(String key, JsonElement value, Map<String, String> outputs) {
    if (value.isJsonNull()) {
      outputs.put(JobOutputs.nullMarker(key), "");
    } else {
      outputs.put(key, value.isJsonPrimitive() ? value.getAsString() : value.toString());
    }
  }

  private static InvalidJobException invalidOutputs(String predicate) {
    return new InvalidJobException("Its outputs, in JOB_OUTPUT_PROP_FILE, " + predicate);
  }
}
