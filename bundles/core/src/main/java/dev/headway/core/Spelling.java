package dev.headway.core;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Finds the name that somebody probably meant. The work that one instance does is bounded. */
public final class Spelling {
  private static final int LONGEST_NAME = 100;
  private static final Pattern SEPARATORS = Pattern.compile("[-_. ]");

  private long stepsLeft = 20_000_000;

  /** Whether two names are the same but for case and separators. */
  public static boolean differOnlyInStyle(String first, String second) {
    return SEPARATORS
        .matcher(first)
        .replaceAll("")
        .equalsIgnoreCase(SEPARATORS.matcher(second).replaceAll(""));
  }

  /** The closest of the names, ignoring case. Of equally close ones, the first in sort order. */
  public Optional<String> nearest(String written, Iterable<String> names) {
    if (written.length() > LONGEST_NAME) {
      return Optional.empty();
    }
    String wanted = written.toLowerCase(Locale.ROOT);
    int fewestEdits = Math.min(3, (wanted.length() + 2) / 4);
    DamerauLevenshteinDistance distance = new DamerauLevenshteinDistance(fewestEdits);
    String best = null;
    for (String name : names) {
      if (--stepsLeft < 0) {
        break;
      }
      if (Math.abs(name.length() - wanted.length()) > fewestEdits || name.equals(written)) {
        continue;
      }
      stepsLeft -= name.length();
      int edits = distance.apply(wanted, name.toLowerCase(Locale.ROOT));
      boolean winsTie = edits == fewestEdits && (best == null || name.compareTo(best) < 0);
      if (edits >= 0 && (edits < fewestEdits || winsTie)) {
        best = name;
        fewestEdits = edits;
      }
    }
    return Optional.ofNullable(best);
  }
}
