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
 * The configuration of this process.
 *
 * <p>The command line registers this as an OSGi service once for each role that the process has. A
 * component that belongs to a role references the service with that role's filter, such as {@link
 * #WORKER}, and is therefore active only while the process has the role.
 *
 * <p>The methods that read a typed value throw {@link RefusedException} if the value is malformed.
 * They treat a blank value as not set.
 *
 * @param home the folder that holds the site's configuration and its drop-in bundles
 * @param state the folder that holds the store and the worker's files. It is either the home or a
 *     temporary folder
 * @param durable false if the state is discarded when the process exits, so that it need not be
 *     synced to disk
 * @param clock the current time, in the server's time zone. It ignores short jumps of the system
 *     clock
 * @param values the contents of the settings file, overridden by the options on the command line
 */
public record Settings(
    Path home, Path state, boolean durable, Clock clock, Map<String, String> values) {
  /** The name of the service property that holds the role. */
  public static final String ROLE = "headway.role";

  /** The filter for the role that runs the JobTracker. */
  public static final String TRACKER = "(" + ROLE + "=tracker)";

  /** The filter for the role that runs a worker. */
  public static final String WORKER = "(" + ROLE + "=worker)";

  /** The filter for the role that serves the APIs and the console. */
  public static final String WEB = "(" + ROLE + "=web)";

  /**
   * The filter for the role that fires schedules. It is registered after the web role, so that
   * every user directory has started before a schedule fires.
   */
  public static final String TICKS = "(" + ROLE + "=ticks)";

  /** Selects the settings of a local run, which has a JobTracker but no APIs and no schedules. */
  public static final String LOCAL_RUN = "(" + ROLE + "=local-run)";

  /**
   * The filter for a process whose store is SQLite. A server has either this role or {@link
   * #POSTGRESQL} from its start, but it has the tracker and web roles only while it is the leader.
   */
  public static final String SQLITE = "(" + ROLE + "=sqlite)";

  /** The filter for a process whose store is PostgreSQL. */
  public static final String POSTGRESQL = "(" + ROLE + "=postgresql)";

  /** The filter for a process that has a store of either kind. */
  public static final String STORE = "(|" + SQLITE + POSTGRESQL + ")";

  /** The filter for the role that listens on a server's HTTP port. */
  public static final String HTTP = "(" + ROLE + "=http)";

  /**
   * The filter for the role that connects a worker to a JobTracker which may be in another process.
   */
  public static final String REMOTE = "(" + ROLE + "=remote)";

  /** The filter for the role that serves the HTTP port of a standalone worker. */
  public static final String STATUS_PAGE = "(" + ROLE + "=status)";

  private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,100}) ?([kmg]?)b?");

  private static final BigInteger MAX_NUMBER = BigInteger.TEN.pow(18).subtract(BigInteger.ONE);

  public Settings {
    values = Map.copyOf(values);
  }

  /** Returns a value without surrounding whitespace, or empty if it is missing or blank. */
  public Optional<String> text(String key) {
    return Optional.ofNullable(values.get(key)).map(String::strip).filter(text -> !text.isEmpty());
  }

  /**
   * Returns a non-negative whole number, or {@code otherwise} if the key is not set. A value that
   * is too large for an int is read as {@link Integer#MAX_VALUE}.
   */
  public int number(String key, int otherwise) {
    return (int) Math.min(Integer.MAX_VALUE, largeNumber(key, otherwise));
  }

  /**
   * Returns a non-negative whole number, or {@code otherwise} if the key is not set. A value of
   * more than 18 digits is read as the largest number of 18 digits.
   */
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

  /**
   * Returns the number shifted left. The result is capped, so that adding a time or a size to it
   * cannot overflow.
   */
  private static long scaled(String digits, int shift) {
    return new BigInteger(digits).shiftLeft(shift).min(MAX_NUMBER).longValueExact();
  }

  /** Returns a value of true or false, in any case, or {@code otherwise} if the key is not set. */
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

  /**
   * Returns a value in the form that {@link Durations} reads, or {@code otherwise} if the key is
   * not set.
   */
  public Duration duration(String key, Duration otherwise) {
    return read(key, "a duration such as 90s or 10m", Durations::parse).orElse(otherwise);
  }

  /**
   * Returns a value in the form that {@link #parseSize} reads, or {@code otherwise} if the key is
   * not set.
   */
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

  /**
   * Parses a size into bytes. A size is a whole number with an optional unit of k, m or g, which
   * are powers of 1024. Returns empty if the text is not a size.
   */
  public static Optional<Long> parseSize(String text) {
    Matcher size = SIZE.matcher(text);
    if (!size.matches()) {
      return Optional.empty();
    }
    String unit = size.group(2).toLowerCase(Locale.ROOT);
    return Optional.of(scaled(size.group(1), unit.isEmpty() ? 0 : 10 * ("kmg".indexOf(unit) + 1)));
  }

  /** Formats a number of bytes in the largest unit that needs no fraction, such as {@code 64M}. */
  public static String formatSize(long bytes) {
    int unit = Math.min(3, Long.numberOfTrailingZeros(bytes) / 10);
    return (bytes >> (10 * unit)) + List.of("", "K", "M", "G").get(unit);
  }
}
