package dev.headway.cli.report;

import dev.headway.core.Durations;
import dev.headway.core.project.Location;
import dev.headway.internal.project.AzkabanDifference;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Formats counts, lists and durations for the command line's messages. */
public final class TextFormat {
  private static final int MAX_NAMES = 10;
  private static final int MAX_PLACES = 100;

  private static final int MAX_LINE_LENGTH = 100;

  private TextFormat() {}

  /** Replaces the control characters of a user's text, which a terminal would act on. */
  public static String printable(String text) {
    return text.replaceAll("[\\p{Cc}&&[^\\t]]", "\uFFFD");
  }

  /** Returns the start of a user's text, as one printable line. */
  public static String oneLine(String text) {
    String line = printable(text.strip().replaceAll("\\s+", " "));
    return line.length() > MAX_LINE_LENGTH ? line.substring(0, MAX_LINE_LENGTH) + "..." : line;
  }

  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  public static String list(Collection<String> names) {
    return list(names, MAX_NAMES);
  }

  /** The first few names, and how many more there are. */
  public static String list(Collection<String> names, int max) {
    String first = names.stream().limit(max).collect(Collectors.joining(", "));
    return names.size() > max ? first + " and " + (names.size() - max) + " more" : first;
  }

  /** Formats a duration, with a precision that suits its length. */
  public static String elapsed(long millis) {
    return millis < 1000 || millis >= 60_000
        ? Durations.format(Duration.ofMillis(millis))
        : String.format(Locale.ROOT, "%.1fs", millis / 1000.0);
  }

  /**
   * Formats a difference from Azkaban with its first place in front, in the form that editors turn
   * into a link.
   */
  public static String difference(AzkabanDifference difference) {
    List<String> places = difference.places().stream().map(Location::toString).toList();
    return places.get(0)
        + ": differs from Azkaban: "
        + difference.description()
        + (places.size() > 1
            ? " Also at " + list(places.subList(1, places.size()), MAX_PLACES) + "."
            : "");
  }
}
