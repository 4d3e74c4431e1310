package dev.headway.runners.hive.scan;

import dev.headway.runners.calendar.TimeConvention;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.hive.metastore.api.FieldSchema;

/**
 * A setting from which Hive takes the convention of early values, for all the Parquet files of a
 * statement that do not state their own.
 */
public enum ConventionSetting {
  DATES(
      "date",
      "hive.parquet.date.proleptic.gregorian.default",
      TimeConvention.ISO,
      TimeConvention.HIVE_2),
  TIMESTAMPS(
      "timestamp",
      "hive.parquet.timestamp.legacy.conversion.enabled",
      TimeConvention.HIVE_2,
      TimeConvention.HIVE_4);

  private final String type;
  private final String key;
  private final TimeConvention ifTrue;
  private final TimeConvention ifFalse;

  ConventionSetting(String type, String key, TimeConvention ifTrue, TimeConvention ifFalse) {
    this.type = type;
    this.key = key;
    this.ifTrue = ifTrue;
    this.ifFalse = ifFalse;
  }

  /** Gives the setting a value with which nothing is shifted, or returns why there is none. */
  public Optional<String> choose(List<TableScan> scans, Configuration settings) throws IOException {
    // False comes first, because the legacy conversion makes Hive read timestamps five times
    // slower.
    Optional<String> shifted = firstShifted(scans, false);
    settings.setBoolean(key, shifted.isPresent());
    Optional<String> otherwise = shifted.isPresent() ? firstShifted(scans, true) : Optional.empty();
    if (!otherwise.isPresent()) {
      return Optional.empty();
    }
    return Optional.of(
        String.format(
            "Hive would shift an early %s in %s, whose Parquet files were written with another calendar. Copy the table with Spark to one that is STORED AS ORC.",
            type,
            shifted.equals(otherwise)
                ? shifted.get()
                : shifted.get() + " or in " + otherwise.get()));
  }

  /** Returns the first column, with its table, that has a value which the setting would shift. */
  private Optional<String> firstShifted(List<TableScan> scans, boolean value) throws IOException {
    TimeConvention assumed = value ? ifTrue : ifFalse;
    for (TableScan scan : scans) {
      List<String> columns = columnsOf(scan);
      if (columns.isEmpty()) {
        continue;
      }
      for (FileStatus file : scan.files()) {
        try (ParquetTimes times = new ParquetTimes(file, scan.settings)) {
          for (String column : columns) {
            if (this == DATES
                ? times.hasShiftedDate(column, assumed)
                : times.hasShiftedTimestamp(column, assumed)) {
              return Optional.of(scan.table().getFullyQualifiedName() + "." + column);
            }
          }
        }
      }
    }
    return Optional.empty();
  }

  /** The type may be nested, as in {@code array<date>}. */
  private List<String> columnsOf(TableScan scan) {
    return scan.hasFormat("ParquetInputFormat")
        ? scan.columns().stream()
            .filter(column -> column.getType().contains(type))
            .map(FieldSchema::getName)
            .collect(Collectors.toList())
        : Collections.emptyList();
  }
}
