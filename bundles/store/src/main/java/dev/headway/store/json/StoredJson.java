package dev.headway.store.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.reflect.TypeToken;
import dev.headway.internal.project.ResolvedProperty;
import dev.headway.internal.project.ResolvedPropertyAdapter;
import dev.headway.internal.run.MailOptions;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.Sla;
import dev.headway.internal.worker.AttemptDetails;
import java.io.BufferedWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the JSON that is stored in the database. The names of the records' components
 * are part of the stored format.
 */
public final class StoredJson {
  private static final Gson GSON =
      new GsonBuilder()
          .disableHtmlEscaping()
          .registerTypeAdapter(ResolvedProperty.class, new ResolvedPropertyAdapter())
          .create();
  private static final TypeToken<Map<String, String>> TEXT_MAP = new TypeToken<>() {};

  private static final TypeToken<Map<Integer, Map<String, String>>> CARRIED = new TypeToken<>() {};

  private static final ReusableGzip GZIP = ReusableGzip.create();

  private StoredJson() {}

  public static String write(Object record) {
    return GSON.toJson(record);
  }

  public static <T> T read(String json, Class<T> type) {
    return GSON.fromJson(json, type);
  }

  /**
   * Reads run options. Options stored by an older release may lack the mail and SLA fields, which
   * get their defaults.
   */
  public static RunOptions options(String json) {
    RunOptions options = GSON.fromJson(json, RunOptions.class);
    return options
        .withMail(requireNonNullElse(options.mail(), MailOptions.DEFAULT))
        .withSla(requireNonNullElse(options.sla(), Sla.NONE));
  }

  public static @Nullable String ofOutputs(Map<String, String> outputs) {
    return outputs.isEmpty() ? null : GSON.toJson(outputs, TEXT_MAP.getType());
  }

  public static Map<String, String> textMap(@Nullable String json) {
    return json == null ? Map.of() : GSON.fromJson(json, TEXT_MAP);
  }

  public static @Nullable String ofDetails(AttemptDetails details) {
    return details.equals(AttemptDetails.NONE) ? null : GSON.toJson(details);
  }

  public static AttemptDetails details(@Nullable String json) {
    return json == null ? AttemptDetails.NONE : GSON.fromJson(json, AttemptDetails.class);
  }

  public static byte[] compress(Object record) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Writer out =
        new BufferedWriter(new OutputStreamWriter(new GZIPOutputStream(bytes), UTF_8))) {
      GSON.toJson(record, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Is like {@link #compress}, but much faster for a record whose JSON fits in memory. */
  public static byte[] compressSmall(Object record) {
    StringBuilder json = new StringBuilder(8192);
    GSON.toJson(record, json);
    return GZIP.compress(json.toString().getBytes(UTF_8));
  }

  public static <T> T decompress(byte[] bytes, Class<T> type) {
    try (Reader in =
        new InputStreamReader(new GZIPInputStream(new ByteArrayInputStream(bytes)), UTF_8)) {
      return GSON.fromJson(in, type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String ofCarried(Map<Integer, Map<String, String>> outputs) {
    return GSON.toJson(outputs, CARRIED.getType());
  }

  public static Map<Integer, Map<String, String>> carried(String json) {
    return GSON.fromJson(json, CARRIED);
  }
}
