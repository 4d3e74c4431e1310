package dev.headway.runners.hive.scan;

import dev.headway.runners.calendar.TimeConvention;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.JulianFields;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Finds the dates and timestamps of one Parquet file that a reader would shift. */
final class ParquetTimes implements AutoCloseable {
  private static final long JULIAN_DAY_OF_EPOCH =
      LocalDate.ofEpochDay(0).getLong(JulianFields.JULIAN_DAY);

  private final ParquetFileReader reader;
  private final FileMetaData footer;
  private final MessageType schema;
  private final Map<String, String> metadata;

  ParquetTimes(FileStatus file, Configuration settings) throws IOException {
    this.reader = ParquetFileReader.open(HadoopInputFile.fromStatus(file, settings));
    this.footer = reader.getFileMetaData();
    this.schema = footer.getSchema();
    this.metadata = footer.getKeyValueMetaData();
  }

  /**
   * Returns whether Hive would shift a date in the column.
   *
   * @param assumed the convention that Hive uses for a file which does not state its own
   */
  boolean hasShiftedDate(String name, TimeConvention assumed) throws IOException {
    if (TimeConvention.statesDates(metadata)
        || TimeConvention.ofDates(schema.getName(), metadata).hasSameCalendarAs(assumed)) {
      return false;
    }
    for (ColumnDescriptor column : schema.getColumns()) {
      if (column.getPath()[0].equalsIgnoreCase(name)
          && LogicalTypeAnnotation.dateType()
              .equals(column.getPrimitiveType().getLogicalTypeAnnotation())
          && mayHaveEarlyDate(column)
          && anyValue(column, value -> value.getInteger() < TimeConvention.DATES_AGREE_FROM)) {
        return true;
      }
    }
    return false;
  }

  private boolean mayHaveEarlyDate(ColumnDescriptor column) {
    return reader.getRowGroups().stream()
        .map(group -> group.getColumns().get(schema.getColumns().indexOf(column)).getStatistics())
        .anyMatch(ParquetTimes::mayHaveEarlyDate);
  }

  private static boolean mayHaveEarlyDate(Statistics<?> statistics) {
    return !statistics.hasNonNullValue()
        || (Integer) statistics.genericGetMin() < TimeConvention.DATES_AGREE_FROM;
  }

  /** INT96 has no statistics, so this reads the values. Hive reads other timestamps exactly. */
  boolean hasShiftedTimestamp(String name, TimeConvention assumed) throws IOException {
    TimeConvention written = TimeConvention.ofTimestamps(schema.getName(), metadata);
    if (TimeConvention.statesTimestamps(metadata) || written == assumed) {
      return false;
    }
    TimeZone zone = TimeZone.getDefault();
    for (ColumnDescriptor column : schema.getColumns()) {
      if (column.getPath()[0].equalsIgnoreCase(name)
          && column.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.INT96
          && anyValue(column, value -> written.differsAt(instant(value), assumed, zone))) {
        return true;
      }
    }
    return false;
  }

  private static Instant instant(ColumnReader value) {
    NanoTime time = NanoTime.fromBinary(value.getBinary());
    return Instant.ofEpochSecond(
        TimeUnit.DAYS.toSeconds(time.getJulianDay() - JULIAN_DAY_OF_EPOCH),
        time.getTimeOfDayNanos());
  }

  private boolean anyValue(ColumnDescriptor column, Predicate<ColumnReader> test)
      throws IOException {
    reader.setRequestedSchema(new MessageType("one", schema.getType(column.getPath()[0])));
    for (int group = 0; group < reader.getRowGroups().size(); group++) {
      if (reader.getRowGroups().get(group).getRowCount() == 0) {
        continue;
      }
      PageReadStore pages = reader.readRowGroup(group);
      long count = pages.getPageReader(column).getTotalValueCount();
      ColumnReader values =
          new ColumnReadStoreImpl(
                  pages,
                  new DummyRecordConverter(schema).getRootConverter(),
                  schema,
                  footer.getCreatedBy())
              .getColumnReader(column);
      for (long i = 0; i < count; i++, values.consume()) {
        if (values.getCurrentDefinitionLevel() == column.getMaxDefinitionLevel()
            && test.test(values)) {
          return true;
        }
      }
    }
    return false;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
