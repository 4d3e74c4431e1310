package dev.headway.internal.project;

import dev.headway.core.Durations;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Parses a job's retry properties. Uploads and runs both use it, so an upload accepts exactly what
 * a run understands.
 */
public final class RetryKeys {
  public static final String COUNT = "retries";
  public static final String BACKOFF = "retry.backoff";
  public static final String FACTOR = "retry.backoff.factor";
  public static final String MAX_BACKOFF = "retry.backoff.max";

  /** Long enough for any real delay, and short enough that adding it to a time cannot overflow. */
  private static final Pattern WHOLE_NUMBER = Pattern.compile("\\+?\\d{1,15}");

  private RetryKeys() {}

  /** How many attempts may follow the first. Empty unless the text is a whole number. */
  public static Optional<Integer> count(String text) {
    return wholeNumber(text).map(number -> (int) Math.min(Integer.MAX_VALUE, number));
  }

  /** A duration such as {@code 5m}, or as in Azkaban a plain number of milliseconds. */
  public static Optional<Duration> backoff(String text) {
    return wholeNumber(text).map(Duration::ofMillis).or(() -> Durations.parse(text));
  }

  /** A number from 1 to 1000, which may have a decimal point. */
  public static Optional<Double> factor(String text) {
    return Optional.of(text.strip())
        .filter(number -> number.matches("\\d{1,4}(\\.\\d{1,9})?"))
        .map(Double::valueOf)
        .filter(factor -> factor >= 1 && factor <= 1000);
  }

  private static Optional<Long> wholeNumber(String text) {
    return Optional.of(text.strip()).filter(WHOLE_NUMBER.asMatchPredicate()).map(Long::valueOf);
  }
}
