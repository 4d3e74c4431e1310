package dev.headway.runners.hive.scan;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.ql.hooks.Entity;
import org.apache.hadoop.hive.ql.hooks.ReadEntity;
import org.apache.hadoop.hive.ql.metadata.Table;

/** A partition that a statement reads, or a table that has none. */
public final class TableScan {
  /** Hive records which columns a statement reads only if this is set before it is analysed. */
  public static final String RECORD_COLUMNS = "hive.stats.collect.scancols";

  private final ReadEntity input;
  private final StorageDescriptor storage;
  private final boolean knowsColumns;
  final Configuration settings;

  private TableScan(
      ReadEntity input, StorageDescriptor storage, boolean knowsColumns, Configuration settings) {
    this.input = input;
    this.storage = storage;
    this.knowsColumns = knowsColumns;
    this.settings = settings;
  }

  public static List<TableScan> of(Collection<ReadEntity> inputs, Configuration settings) {
    // Hive does not record the columns that are read through a view.
    boolean knowsColumns =
        inputs.stream().noneMatch(input -> input.getTable() != null && input.getTable().isView());
    List<TableScan> scans = new ArrayList<>();
    for (ReadEntity input : inputs) {
      if (input.getType() == Entity.Type.PARTITION) {
        scans.add(
            new TableScan(
                input, input.getPartition().getTPartition().getSd(), knowsColumns, settings));
      } else if (input.getType() == Entity.Type.TABLE && !input.getTable().isPartitioned()) {
        scans.add(new TableScan(input, input.getTable().getSd(), knowsColumns, settings));
      }
    }
    return scans;
  }

  public Table table() {
    return input.getTable();
  }

  boolean hasFormat(String inputFormat) {
    return String.valueOf(storage.getInputFormat()).endsWith(inputFormat);
  }

  /** Returns the columns that the statement may read, without those that name partitions. */
  List<FieldSchema> columns() {
    return table().getCols().stream()
        .filter(column -> !knowsColumns || input.getAccessedColumns().contains(column.getName()))
        .collect(Collectors.toList());
  }

  List<FileStatus> files() throws IOException {
    Path location = new Path(storage.getLocation());
    FileSystem system = location.getFileSystem(settings);
    List<FileStatus> files = new ArrayList<>();
    if (system.exists(location)) {
      collect(system, location, files);
    }
    return files;
  }

  /** Hadoop's own recursive listing starts a process for the permissions of each local file. */
  private static void collect(FileSystem system, Path folder, List<FileStatus> files)
      throws IOException {
    for (FileStatus entry : system.listStatus(folder, path -> !path.getName().matches("[._].*"))) {
      if (entry.isDirectory()) {
        collect(system, entry.getPath(), files);
      } else if (entry.getLen() > 0) {
        files.add(entry);
      }
    }
  }
}
