package dev.headway.jobtracker.properties;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Suggests the name that a request probably meant. */
public final class OptionNameSuggestions {
  private static final int MAX_NAME_LENGTH = 100;
  private static final Pattern SEPARATORS = Pattern.compile("[-_. ]");

  private OptionNameSuggestions() {}

  /** Finds a name that differs only in case and separators. */
  static Optional<String> byCaseAndSeparators(String written, Stream<String> names) {
    String plain = normalise(written);
    return names.filter(name -> normalise(name).equals(plain)).findFirst();
  }

  /** Finds the closest name within a small edit distance. Longer names allow a larger distance. */
  public static Optional<String> byEditDistance(String written, Stream<String> names) {
    if (written.length() > MAX_NAME_LENGTH) {
      return Optional.empty();
    }
    // Keys such as db.host and db.port share all but their last part, so only its length counts.
    int length = written.length() - written.lastIndexOf('.') - 1;
    DamerauLevenshteinDistance distance =
        new DamerauLevenshteinDistance(Math.min(3, (length + 2) / 4));
    String plain = normalise(written);
    return names
        .map(name -> Map.entry(name, distance.apply(plain, normalise(name))))
        .filter(near -> near.getValue() >= 0)
        .min(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey);
  }

  private static String normalise(String name) {
    return SEPARATORS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
  }
}
