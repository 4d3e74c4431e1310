package dev.headway.internal.trigger;

import java.util.OptionalLong;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The tick times of a {@link Timing}. The methods ignore the timing's start and end, unless they
 * say otherwise.
 */
@ProviderType
public interface Timetable {
  /** A service that reads timings. */
  @ProviderType
  interface Reader {
    /** Parses a timing. Refuses a malformed one with a message that names the invalid field. */
    Timetable read(Timing timing);

    /**
     * Refuses a new cron expression whose meaning is unclear. Stored expressions are only parsed,
     * and do not get this check.
     */
    void check(String cron);

    /**
     * Like {@link #check}, for an expression that was written for Azkaban. It also refuses one that
     * Quartz 2.2.1 would fire at other times, and describes both interpretations.
     */
    void checkAgainstQuartz(String cron);
  }

  /** The first tick after a time. */
  OptionalLong after(long time);

  /**
   * Returns the last tick before a time. If there is none, returns the same time a day earlier, so
   * that no interval is empty.
   */
  long before(long time);

  /** The first tick after a time that is within the timing's start and end. */
  OptionalLong next(long time);
}
