package dev.headway.jobtracker.properties;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Suggests the name that a request probably meant. */
public final class NearMisses {
  private static final int LONGEST_NAME = 100;
  private static final Pattern SEPARATORS = Pattern.compile("[-_. ]");

  private NearMisses() {}

  /** Finds a name that differs only in case and separators. */
  static Optional<String> inStyle(String written, Stream<String> names) {
    String plain = plain(written);
    return names.filter(name -> plain(name).equals(plain)).findFirst();
  }

  /** Finds the closest name within a small edit distance. Longer names allow a larger distance. */
  public static Optional<String> inSpelling(String written, Stream<String> names) {
    if (written.length() > LONGEST_NAME) {
      return Optional.empty();
    }
    // Keys such as db.host and db.port share all but their last part, so only its length counts.
    int length = written.length() - written.lastIndexOf('.') - 1;
    DamerauLevenshteinDistance distance =
        new DamerauLevenshteinDistance(Math.min(3, (length + 2) / 4));
    String plain = plain(written);
    return names
        .map(name -> Map.entry(name, distance.apply(plain, plain(name))))
        .filter(near -> near.getValue() >= 0)
        .min(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey);
  }

  private static String plain(String name) {
    return SEPARATORS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
  }
}
