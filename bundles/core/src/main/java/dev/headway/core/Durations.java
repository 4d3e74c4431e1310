package dev.headway.core;

import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses and formats durations in the short form that settings and job properties use, such as
 * {@code 500ms}, {@code 90s}, {@code 1h30m} and {@code 2d}.
 */
public final class Durations {
  /**
   * One number with its unit. The number of digits is limited so that a duration in milliseconds
   * fits in a long.
   */
  private static final Pattern PART =
      Pattern.compile("(\\d{1,9}|\\d{10,15}(?= ?m?s)) ?(ms|s|m|h|d) ?");

  private Durations() {}

  /**
   * Parses a duration. Returns empty unless the whole text is a duration. A number without a unit
   * is not accepted.
   */
  public static Optional<Duration> parse(String text) {
    Matcher part = PART.matcher(text.strip());
    Duration total = Duration.ZERO;
    do {
      if (!part.lookingAt()) {
        return Optional.empty();
      }
      total = total.plus(unit(part.group(2)).multipliedBy(Long.parseLong(part.group(1))));
      part.region(part.end(), part.regionEnd());
    } while (part.regionStart() < part.regionEnd());
    return Optional.of(total);
  }

  /** Formats a duration in the form that {@link #parse} reads, using only its two largest units. */
  public static String format(Duration duration) {
    if (duration.toHours() > 0) {
      return pair(duration.toHours() + "h", duration.toMinutesPart(), "m");
    }
    if (duration.toMinutes() > 0) {
      return pair(duration.toMinutes() + "m", duration.toSecondsPart(), "s");
    }
    if (duration.toSeconds() > 0) {
      return pair(duration.toSeconds() + "s", duration.toMillisPart(), "ms");
    }
    return duration.toMillis() + "ms";
  }

  private static String pair(String larger, int smaller, String unit) {
    return smaller == 0 ? larger : larger + smaller + unit;
  }

  private static Duration unit(String name) {
    return switch (name) {
      case "ms" -> Duration.ofMillis(1);
      case "s" -> Duration.ofSeconds(1);
      case "m" -> Duration.ofMinutes(1);
      case "h" -> Duration.ofHours(1);
      default -> Duration.ofDays(1);
    };
  }
}
