package dev.headway.runners.spark.catalog;

import dev.headway.runners.calendar.TimeConvention;
import java.time.Instant;
import java.util.Map;
import java.util.TimeZone;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;

/**
 * Fails a task at an early date or timestamp of one column, if Hive has or would get another value.
 */
public final class EarlyTimeCheck extends ColumnCheck {
  private static final long serialVersionUID = 1;

  EarlyTimeCheck(Access access, String table, String column) {
    super(access, table, column);
  }

  /** Is called for a date on which the calendars differ. Returns false, or throws. */
  public static boolean date(EarlyTimeCheck check) {
    return check.refuseIf(check.shiftsDates(), "a date before October 1582");
  }

  /** Is called for a timestamp on which conventions can differ. Returns false, or throws. */
  public static boolean timestamp(EarlyTimeCheck check, long micros) {
    return check.refuseIf(
        check.shifts(DateTimeUtils.microsToInstant(micros)), "a timestamp before 1900");
  }

  /** Both releases of Hive write Avro's dates in the Julian calendar. */
  private boolean shiftsDates() {
    if (access == Access.AVRO_READ || access == Access.AVRO_WRITE || isSparksOwnFile()) {
      return false;
    }
    return !TimeConvention.ofDates(schema(), metadata()).hasSameCalendarAs(parquetReader());
  }

  private boolean shifts(Instant time) {
    TimeZone zone = TimeZone.getDefault();
    switch (access) {
      case AVRO_READ:
        return TimeConvention.HIVE_4.differsAt(time, TimeConvention.HIVE_2, zone);
      case AVRO_WRITE:
        // Hive converts such a value through the Gregorian calendar, and turns the year 1 into 2.
        return TimeConvention.HIVE_2.differsAt(time, TimeConvention.ISO, zone);
      default:
        return !isSparksOwnFile()
            && TimeConvention.ofTimestamps(schema(), metadata())
                .differsAt(time, parquetReader(), zone);
    }
  }

  private TimeConvention parquetReader() {
    return access == Access.PARQUET_WITH_SPARKS_READER ? TimeConvention.ISO : TimeConvention.HIVE_2;
  }

  /** Spark's reader takes the convention of such a file from its metadata. */
  private boolean isSparksOwnFile() {
    return access == Access.PARQUET_WITH_SPARKS_READER
        && metadata().containsKey("org.apache.spark.version");
  }

  private String schema() {
    return footer().getSchema().getName();
  }

  private Map<String, String> metadata() {
    return footer().getKeyValueMetaData();
  }

  private boolean refuseIf(boolean isShifted, String value) {
    if (!isShifted) {
      return false;
    }
    throw new UnsupportedOperationException(
        access == Access.AVRO_WRITE
            ? String.format(
                "Spark cannot write %s to %s, because Hive would read another time. Use a table that is STORED AS ORC.",
                value, this)
            : String.format(
                "Spark would shift %s in %s, whose file was written with another calendar. Copy the table with Hive to one that is STORED AS ORC.",
                value, this));
  }
}
