package dev.headway.internal.secret;

import java.util.Map;
import java.util.Optional;

/**
 * A job's outputs are stored as one map. Besides the values that the job wrote, the map holds
 * metadata about them, under keys that start with {@code headway.output.}.
 */
public final class JobOutputs {
  private static final String METADATA = "headway.output.";
  private static final String NULL = METADATA + "null.";

  private static final String DATA = METADATA + "data.";

  private JobOutputs() {}

  /**
   * The key of the entry which says that an output is data from outside, such as a database's row.
   * Such an output is never substituted, and reaches only the jobs that refer to it, so that it
   * cannot act as one of their settings.
   */
  public static String dataMarker(String key) {
    return DATA + key;
  }

  /** If the key is a data marker, returns the key of the output that it marks. */
  public static Optional<String> markedAsData(String key) {
    return key.startsWith(DATA) ? Optional.of(key.substring(DATA.length())) : Optional.empty();
  }

  /**
   * The key of the property which says that a name is both an output that is data and a key of the
   * project. Its value is where the key is set.
   */
  public static String clashMarker(String key) {
    return METADATA + "clash." + key;
  }

  /** The key of the entry which says that the job wrote null for an output. */
  public static String nullMarker(String key) {
    return NULL + key;
  }

  /** If the key is a null marker, returns the key of the output that it marks. */
  public static Optional<String> markedAsNull(String key) {
    return key.startsWith(NULL) ? Optional.of(key.substring(NULL.length())) : Optional.empty();
  }

  public static boolean isMetadata(String key) {
    return key.startsWith(METADATA);
  }

  /** Returns the outputs for display: masked, sorted by key and without metadata. */
  public static Map<String, String> shown(Map<String, String> outputs, Masks masks) {
    Map<String, String> shown = masks.apply(outputs);
    shown.keySet().removeIf(JobOutputs::isMetadata);
    return shown;
  }
}
