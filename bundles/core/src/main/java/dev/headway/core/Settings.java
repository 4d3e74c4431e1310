package dev.headway.core;

import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How this process is set up. The command line publishes it as a service once for each role that
 * the process plays, and a component joins a role by referring to it with that role's filter.
 *
 * @param home where the site's configuration and drop-ins are
 * @param state where the store and the worker's files are: the home, or a temporary folder
 * @param durable false if the state is thrown away at exit, and need not be synced to disk
 * @param clock the time, in the server's zone. It does not follow a short jump of the machine's
 * @param values the settings file, overlaid with the command line's options
 */
public record Settings(
    Path home, Path state, boolean durable, Clock clock, Map<String, String> values) {
  /** The service property that names the role. */
  public static final String ROLE = "headway.role";

  public static final String TRACKER = "(" + ROLE + "=tracker)";
  public static final String WORKER = "(" + ROLE + "=worker)";
  public static final String WEB = "(" + ROLE + "=web)";

  /** Follows the web's role, so every directory of users has started before a schedule fires. */
  public static final String TICKS = "(" + ROLE + "=ticks)";

  /**
   * A server has one of these two from its start, and the tracker's and the web's only while it
   * leads.
   */
  public static final String SQLITE = "(" + ROLE + "=sqlite)";

  public static final String POSTGRESQL = "(" + ROLE + "=postgresql)";
  public static final String STORE = "(|" + SQLITE + POSTGRESQL + ")";

  /** A server's port. */
  public static final String DOOR = "(" + ROLE + "=door)";

  /** A worker's way to a JobTracker that may be in another process. */
  public static final String REMOTE = "(" + ROLE + "=remote)";

  /** The port of a worker that is on its own. */
  public static final String STATUS_PAGE = "(" + ROLE + "=status)";

  private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,100}) ?([kmg]?)b?");

  private static final BigInteger LARGEST = BigInteger.TEN.pow(18).subtract(BigInteger.ONE);

  public Settings {
    values = Map.copyOf(values);
  }

  public Optional<String> text(String key) {
    return Optional.ofNullable(values.get(key)).map(String::strip).filter(text -> !text.isEmpty());
  }

  /** A count. One too large for an int counts as the largest. */
  public int number(String key, int otherwise) {
    return (int) Math.min(Integer.MAX_VALUE, largeNumber(key, otherwise));
  }

  /** One of over 18 digits counts as the largest of 18. */
  public long largeNumber(String key, long otherwise) {
    return read(
            key,
            "a whole number",
            text ->
                Optional.of(text)
                    .filter(any -> text.matches("\\d+"))
                    .map(digits -> scaled(digits, 0)))
        .orElse(otherwise);
  }

  /** Bounded so that adding a time or a size to it cannot overflow. */
  private static long scaled(String digits, int shift) {
    return new BigInteger(digits).shiftLeft(shift).min(LARGEST).longValueExact();
  }

  public boolean flag(String key, boolean otherwise) {
    return read(
            key,
            "true or false",
            text ->
                text.matches("(?i)true|false")
                    ? Optional.of(Boolean.parseBoolean(text))
                    : Optional.empty())
        .orElse(otherwise);
  }

  public Duration duration(String key, Duration otherwise) {
    return read(key, "a duration such as 90s or 10m", Durations::parse).orElse(otherwise);
  }

  public long bytes(String key, long otherwise) {
    return read(key, "a size such as 512k, 64m or 10g", Settings::parseSize).orElse(otherwise);
  }

  private <T> Optional<T> read(String key, String expected, Function<String, Optional<T>> parser) {
    return text(key)
        .map(
            text ->
                parser
                    .apply(text)
                    .orElseThrow(
                        () ->
                            RefusedException.invalid(
                                "The setting %s must be %s, not '%s'."
                                    .formatted(key, expected, text))));
  }

  /** A whole number of bytes, or of k, m or g. */
  public static Optional<Long> parseSize(String text) {
    Matcher size = SIZE.matcher(text);
    if (!size.matches()) {
      return Optional.empty();
    }
    String unit = size.group(2).toLowerCase(Locale.ROOT);
    return Optional.of(scaled(size.group(1), unit.isEmpty() ? 0 : 10 * ("kmg".indexOf(unit) + 1)));
  }

  /** In the largest unit that needs no fraction. */
  public static String formatSize(long bytes) {
    int unit = Math.min(3, Long.numberOfTrailingZeros(bytes) / 10);
    return (bytes >> (10 * unit)) + List.of("", "K", "M", "G").get(unit);
  }
}
