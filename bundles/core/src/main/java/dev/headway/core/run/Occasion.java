package dev.headway.core.run;

import dev.headway.core.Times;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Why a run was started, and the time that it stands for. Retries and reruns keep it.
 *
 * @param originId that of its schedule or its backfill, or -1
 * @param logicalTime the tick that it is for, whenever it really runs
 * @param intervalStart with its end, the data that it covers: from the tick before, up to this one
 */
public record Occasion(
    Source source,
    long originId,
    long logicalTime,
    long intervalStart,
    long intervalEnd,
    String zone) {
  public static final String TIME = "headway.logical.time";
  public static final String ZONE = "headway.logical.zone";

  /** Present in a run whose jobs are to take the logical time for the present. */
  public static final String IS_PRESENT = "headway.logical.is.present";

  /** What started a run. */
  public enum Source {
    MANUAL,
    SCHEDULE,
    /** A tick that waited for data. */
    EVENT,
    /** A tick that had been missed. */
    CATCH_UP,
    BACKFILL
  }

  /** For a flow with no schedule. Its interval is the last whole day. */
  public static Occasion manual(long time, ZoneId zone) {
    LocalDate day = Instant.ofEpochMilli(time).atZone(zone).toLocalDate();
    return new Occasion(
        Source.MANUAL,
        -1,
        time,
        day.minusDays(1).atStartOfDay(zone).toInstant().toEpochMilli(),
        day.atStartOfDay(zone).toInstant().toEpochMilli(),
        zone.getId());
  }

  /** Whether it makes up for a run that should have been in the past. */
  public boolean isBelated() {
    return source == Source.CATCH_UP || source == Source.BACKFILL;
  }

  /** What jobs and conditions are told of it. */
  public Map<String, String> properties() {
    ZoneId place = ZoneId.of(zone);
    String time = Times.format(logicalTime, place);
    Map<String, String> properties = new HashMap<>();
    Map.of(
            TIME,
            time,
            "headway.logical.date",
            time.substring(0, 10),
            ZONE,
            zone,
            "headway.interval.start",
            Times.format(intervalStart, place),
            "headway.interval.end",
            Times.format(intervalEnd, place))
        .forEach(
            (key, value) -> {
              properties.put(key, value);
              properties.put("env." + key.toUpperCase(Locale.ROOT).replace('.', '_'), value);
            });
    if (isBelated()) {
      properties.put(IS_PRESENT, "true");
    }
    return properties;
  }
}
