package dev.headway.project.check;

import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.jobtype.PropertyDescription;
import dev.headway.project.keys.KnownKeys;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Finds the known key of which an unknown key is probably a misspelling. */
final class MisspeltKeyFinder {
  private static final int MAX_CACHED_RESULTS = 10_000;
  private static final int MAX_KEY_LENGTH = 60;
  private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\d]");
  private static final Pattern NUMBERED_COMMAND = Pattern.compile("command0*([1-9]\\d*)");
  private static final Pattern CALLBACK =
      Pattern.compile(
          "job\\.notification\\.(started|success|failure|completed)\\.\\d+\\.(url|method|body|headers)");

  /** Synonyms of known keys, in lower case and without punctuation. */
  private static final Map<String, String> SYNONYMS =
      Map.ofEntries(
          Map.entry("dependency", "dependencies"),
          Map.entry("dependence", "dependencies"),
          Map.entry("dependson", "dependencies"),
          Map.entry("dependon", "dependencies"),
          Map.entry("depends", "dependencies"),
          Map.entry("retry", "retries"),
          Map.entry("retrys", "retries"),
          Map.entry("retrydelay", "retry.backoff"),
          Map.entry("retriesbackoff", "retry.backoff"),
          Map.entry("succeedonfailure", "job.succeed.on.failure"),
          Map.entry("failedemails", "failure.emails"),
          Map.entry("failemails", "failure.emails"),
          Map.entry("workingdirectory", "working.dir"));

  private final DamerauLevenshteinDistance distance = new DamerauLevenshteinDistance(2);

  /** The keys that every job can have, by their spelling without punctuation. */
  private final Map<String, String> commonKeys = new LinkedHashMap<>();

  private final Map<String, Map<String, String>> byType = new HashMap<>();
  private final Map<List<String>, Optional<String>> results = new HashMap<>();

  MisspeltKeyFinder(Collection<JobTypeDescription> jobTypes) {
    List<String> common = new ArrayList<>(KnownKeys.CONTROLS);
    common.addAll(KnownKeys.prefixed());
    common.forEach(key -> commonKeys.put(normalise(key), key));
    for (JobTypeDescription type : jobTypes) {
      Map<String, String> keys = new LinkedHashMap<>(commonKeys);
      // A misspelling of a required key is reported by the check for missing keys.
      type.properties().stream()
          .filter(property -> !property.required() && !property.key().matches(".*\\.([A-Z]+|\\d+)"))
          .map(PropertyDescription::key)
          .forEach(key -> keys.put(normalise(key), key));
      byType.put(type.name(), keys);
    }
  }

  Optional<String> intendedKey(String key, String type) {
    if (results.size() > MAX_CACHED_RESULTS) {
      results.clear();
    }
    return key.length() > MAX_KEY_LENGTH
        ? Optional.empty()
        : results.computeIfAbsent(
            List.of(key, type),
            unused ->
                nearest(key, byType.getOrDefault(type, commonKeys))
                    .filter(intended -> !intended.equals(key)));
  }

  private Optional<String> nearest(String key, Map<String, String> keys) {
    if (key.startsWith("job.notification.")) {
      return CALLBACK.matcher(key).matches()
          ? Optional.empty()
          : Optional.of(
              "job.notification.<started|success|failure|completed>.<n>.<url|method|body|headers>");
    }
    String plain = normalise(key);
    Matcher command = NUMBERED_COMMAND.matcher(plain);
    if (command.matches()) {
      // A key such as command.01 is reported elsewhere, as a command that follows a gap in the
      // numbers.
      return key.matches("command\\.\\d+")
          ? Optional.empty()
          : Optional.of("command." + command.group(1));
    }
    return Optional.ofNullable(keys.getOrDefault(plain, SYNONYMS.get(plain)))
        .or(
            () ->
                keys.entrySet().stream()
                    .filter(known -> isMisspelling(plain, known.getKey()))
                    .map(Map.Entry::getValue)
                    .findFirst());
  }

  /**
   * The first letters must match, so that an ordinary key such as 'partition' is not taken for a
   * misspelling.
   */
  private boolean isMisspelling(String written, String known) {
    int maxEdits = known.length() >= 12 ? 2 : known.length() >= 7 ? 1 : 0;
    if (Math.abs(written.length() - known.length()) > maxEdits
        || !written.regionMatches(0, known, 0, 1)) {
      return false;
    }
    int edits = distance.apply(written, known);
    return edits >= 0 && edits <= maxEdits;
  }

  private static String normalise(String key) {
    return PUNCTUATION.matcher(key).replaceAll("").toLowerCase(Locale.ROOT);
  }
}
