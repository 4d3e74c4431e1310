package dev.headway.internal.secret;

import java.util.Map;
import java.util.Optional;

/**
 * A job's outputs are stored as one map. Beside what the job wrote, it holds entries that describe
 * those values, under keys that start with {@code headway.output.}.
 */
public final class JobOutputs {
  private static final String METADATA = "headway.output.";
  private static final String NULL = METADATA + "null.";

  private JobOutputs() {}

  /** The key of the entry which says that the job wrote null for an output. */
  public static String nullMarker(String key) {
    return NULL + key;
  }

  /** The output that an entry marks as null, if it is such an entry. */
  public static Optional<String> markedAsNull(String key) {
    return key.startsWith(NULL) ? Optional.of(key.substring(NULL.length())) : Optional.empty();
  }

  public static boolean isMetadata(String key) {
    return key.startsWith(METADATA);
  }

  /** As they may be shown, by key. */
  public static Map<String, String> shown(Map<String, String> outputs, Masks masks) {
    Map<String, String> shown = masks.apply(outputs);
    shown.keySet().removeIf(JobOutputs::isMetadata);
    return shown;
  }
}
