package dev.headway.internal.trigger;

import java.util.OptionalLong;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The times that a {@link Timing} means. They ignore its start and end, unless they say otherwise.
 */
@ProviderType
public interface Timetable {
  /** A service that reads timings. */
  @ProviderType
  interface Reader {
    /** Refuses one that is malformed, by the name of the field at fault. */
    Timetable read(Timing timing);

    /**
     * Refuses a new cron expression that has no plain meaning. A stored one only has to be read.
     */
    void check(String cron);

    /**
     * Likewise, for one that was written for Azkaban. It also refuses one that Quartz 2.2.1 would
     * fire at other times, and names both readings.
     */
    void checkAgainstQuartz(String cron);
  }

  /** The first tick after a time. */
  OptionalLong after(long time);

  /**
   * The last tick before a time; or, if there is none, the same time a day earlier. So no interval
   * is empty.
   */
  long before(long time);

  /** The first tick after a time that is within the timing's start and end. */
  OptionalLong next(long time);
}
