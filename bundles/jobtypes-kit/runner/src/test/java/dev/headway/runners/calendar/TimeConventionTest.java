package dev.headway.runners.calendar;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeConventionTest {
  @ParameterizedTest
  @CsvSource({
    "hive_schema,   other,                           a,     HIVE_2, HIVE_2",
    "hive_schema,   writer.time.zone,                UTC,   HIVE_2, HIVE_4",
    "hive_schema,   writer.zone.conversion.legacy,   true,  HIVE_2, HIVE_2",
    "hive_schema,   writer.zone.conversion.legacy,   false, HIVE_2, HIVE_4",
    "hive_schema,   writer.date.proleptic,           true,  ISO,    HIVE_2",
    "hive_schema,   writer.date.proleptic,           false, HIVE_4, HIVE_2",
    "spark_schema,  org.apache.spark.version,        4.1.0, ISO,    ISO",
    "spark_schema,  org.apache.spark.version,        2.4.8, HIVE_2, HIVE_2",
    "spark_schema,  org.apache.spark.legacyDateTime, '',    HIVE_2, ISO",
    "spark_schema,  org.apache.spark.legacyINT96,    '',    ISO,    HIVE_2",
    "duckdb_schema, other,                           a,     ISO,    ISO"
  })
  void aFilesMetadataTellsItsConventions(
      String schema, String key, String value, TimeConvention dates, TimeConvention timestamps) {
    assertThat(TimeConvention.ofDates(schema, Map.of(key, value))).isEqualTo(dates);
    assertThat(TimeConvention.ofTimestamps(schema, Map.of(key, value))).isEqualTo(timestamps);
  }

  @ParameterizedTest
  @CsvSource({
    "ISO,    HIVE_4, 1582-10-14T23:59:59Z, UTC,           true",
    "ISO,    HIVE_4, 1582-10-15T00:00:00Z, Europe/Berlin, false",
    "HIVE_2, HIVE_4, 0001-01-01T00:00:00Z, UTC,           false",
    "HIVE_2, HIVE_4, 1800-01-01T00:00:00Z, Europe/Berlin, true",
    "HIVE_2, ISO,    1899-12-30T00:00:00Z, Europe/Berlin, false",
    "HIVE_2, ISO,    1899-12-30T00:00:00Z, Asia/Shanghai, true",
    "HIVE_2, ISO,    1900-01-01T00:00:00Z, Asia/Shanghai, false",
    "HIVE_2, HIVE_2, 0001-01-01T00:00:00Z, Europe/Berlin, false"
  })
  void conventionsDifferOnlyForEarlyTimes(
      TimeConvention one, TimeConvention other, Instant time, String zone, boolean differ) {
    assertThat(one.differsAt(time, other, TimeZone.getTimeZone(zone))).isEqualTo(differ);
    assertThat(other.differsAt(time, one, TimeZone.getTimeZone(zone))).isEqualTo(differ);
  }
}
