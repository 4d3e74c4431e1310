package dev.headway.runners.calendar;

import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import java.util.TimeZone;

/**
 * How a program turns a date or a timestamp into the number that a file stores. The conventions
 * agree from 1900 on. An earlier value is shifted if it is read with another one than it was
 * written with.
 */
public enum TimeConvention {
  /** The Julian calendar before October 1582, and a zone's present offset before 1900. */
  HIVE_2,
  /** The Julian calendar before October 1582, and a zone's historical offsets. */
  HIVE_4,
  /** The Gregorian calendar throughout, and a zone's historical offsets. */
  ISO;

  /** The day of the epoch from which all conventions agree on dates. */
  public static final int DATES_AGREE_FROM = (int) LocalDate.of(1582, 10, 15).toEpochDay();

  /** The instant from which all conventions agree on timestamps. */
  public static final Instant TIMESTAMPS_AGREE_FROM = Instant.parse("1900-01-01T00:00:00Z");

  /** The name of the schema in every Parquet file that Hive writes. */
  public static final String HIVE_SCHEMA = "hive_schema";

  private static final Instant GREGORIAN_START = Instant.parse("1582-10-15T00:00:00Z");
  private static final String PROLEPTIC = "writer.date.proleptic";
  private static final String LEGACY = "writer.zone.conversion.legacy";
  private static final String ZONE = "writer.time.zone";

  /** Returns the convention of a Parquet file's dates, from its schema's name and its metadata. */
  public static TimeConvention ofDates(String schema, Map<String, String> metadata) {
    if (statesDates(metadata)) {
      return Boolean.parseBoolean(metadata.get(PROLEPTIC)) ? ISO : HIVE_4;
    }
    return isLegacy(schema, metadata, "org.apache.spark.legacyDateTime") ? HIVE_2 : ISO;
  }

  /** Returns the convention of a Parquet file's INT96 timestamps. */
  public static TimeConvention ofTimestamps(String schema, Map<String, String> metadata) {
    if (statesTimestamps(metadata)) {
      return Boolean.parseBoolean(metadata.get(LEGACY)) ? HIVE_2 : HIVE_4;
    }
    return isLegacy(schema, metadata, "org.apache.spark.legacyINT96") ? HIVE_2 : ISO;
  }

  /** Returns whether Hive 4 takes the convention of dates from this metadata. */
  public static boolean statesDates(Map<String, String> metadata) {
    return metadata.containsKey(PROLEPTIC);
  }

  /** Returns whether Hive 4 takes the convention of timestamps from this metadata. */
  public static boolean statesTimestamps(Map<String, String> metadata) {
    return metadata.containsKey(LEGACY) || metadata.containsKey(ZONE);
  }

  private static boolean isLegacy(String schema, Map<String, String> metadata, String sparkKey) {
    return schema.equals(HIVE_SCHEMA)
        || metadata.containsKey(sparkKey)
        || metadata.getOrDefault("org.apache.spark.version", "").startsWith("2.");
  }

  public boolean hasSameCalendarAs(TimeConvention other) {
    return (this == ISO) == (other == ISO);
  }

  /** Returns whether the two conventions give different times of day or dates for the instant. */
  public boolean differsAt(Instant time, TimeConvention other, TimeZone zone) {
    return (!hasSameCalendarAs(other) && time.isBefore(GREGORIAN_START))
        || ((this == HIVE_2) != (other == HIVE_2)
            && time.isBefore(TIMESTAMPS_AGREE_FROM)
            && zone.getOffset(time.toEpochMilli())
                != zone.toZoneId().getRules().getOffset(time).getTotalSeconds() * 1000);
  }
}
