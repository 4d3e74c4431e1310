package dev.headway.runners.hive.scan;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;

/** Spark matches the columns of its own ORC tables to a file's by name, and Hive by position. */
public final class OrcColumnOrder {
  private OrcColumnOrder() {}

  /** Returns a reason if Hive would read other columns of one of Spark's tables than Spark does. */
  public static Optional<String> refusal(TableScan scan) throws IOException {
    List<FieldSchema> columns = scan.columns();
    if (!scan.hasFormat("OrcInputFormat") || columns.isEmpty()) {
      return Optional.empty();
    }
    for (FileStatus file : scan.files()) {
      List<String> names = namesIn(file, scan);
      // Both engines go by position in the files of old releases of Hive, which have no names.
      if (names.stream().allMatch(name -> name.startsWith("_col"))) {
        continue;
      }
      for (FieldSchema column : columns) {
        int position = scan.table().getCols().indexOf(column);
        if (names.indexOf(column.getName()) != (position < names.size() ? position : -1)) {
          return Optional.of(
              String.format(
                  "Hive would take %s.%s from another column, because it goes by position, and %s has the columns %s. Declare the table with these columns in this order, or copy it with Spark.",
                  scan.table().getFullyQualifiedName(),
                  column.getName(),
                  file.getPath().getName(),
                  String.join(", ", names)));
        }
      }
    }
    return Optional.empty();
  }

  private static List<String> namesIn(FileStatus file, TableScan scan) throws IOException {
    try (Reader reader =
        OrcFile.createReader(file.getPath(), OrcFile.readerOptions(scan.settings))) {
      return reader.getSchema().getFieldNames().stream()
          .map(name -> name.toLowerCase(Locale.ROOT))
          .collect(Collectors.toList());
    }
  }
}
