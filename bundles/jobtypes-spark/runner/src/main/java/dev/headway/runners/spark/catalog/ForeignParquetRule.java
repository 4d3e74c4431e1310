package dev.headway.runners.spark.catalog;

import dev.headway.runners.calendar.TimeConvention;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.hive.HiveSessionCatalog;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.AbstractPartialFunction;

/**
 * Gives Spark's own reader a Hive table whose Parquet files another program wrote. The reader from
 * Hive 2 fails on decimals and timestamps that are stored as integers, which Hive 4 can read.
 */
final class ForeignParquetRule extends Rule<LogicalPlan> {
  private static final String SERDE = "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe";

  private final SparkSession session;

  private ForeignParquetRule(SparkSession session) {
    this.session = session;
  }

  static void injectInto(SparkSessionExtensions extensions) {
    extensions.injectPostHocResolutionRule(
        session -> new ForeignParquetRule((SparkSession) session));
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveOperatorsUp(
        new AbstractPartialFunction<LogicalPlan, LogicalPlan>() {
          @Override
          public boolean isDefinedAt(LogicalPlan node) {
            return node instanceof HiveTableRelation
                && needsSparksReader(((HiveTableRelation) node).tableMeta());
          }

          @Override
          public LogicalPlan apply(LogicalPlan node) {
            return ((HiveSessionCatalog) session.sessionState().catalog())
                .metastoreCatalog()
                .convert((HiveTableRelation) node, false);
          }
        });
  }

  /**
   * Judges the table by the first file of each partition. A table with subfolders, or with a
   * partition in another format, stays with Hive's reader, because Spark's would skip or misread
   * them.
   */
  private boolean needsSparksReader(CatalogTable table) {
    if (!table.storage().serde().contains(SERDE)) {
      return false;
    }
    Configuration hadoop = session.sessionState().newHadoopConf();
    boolean isForeign = false;
    try {
      for (CatalogStorageFormat storage : storages(table)) {
        List<FileStatus> files = visibleFiles(new Path(storage.locationUri().get()), hadoop);
        if (!storage.serde().contains(SERDE) || files.stream().anyMatch(FileStatus::isDirectory)) {
          return false;
        }
        isForeign = isForeign || (!files.isEmpty() && !isFromHive(files.get(0), hadoop));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return isForeign;
  }

  /** Returns the storage of each partition, or of the table itself if it is not partitioned. */
  private List<CatalogStorageFormat> storages(CatalogTable table) {
    if (table.partitionColumnNames().isEmpty()) {
      return Collections.singletonList(table.storage());
    }
    return CollectionConverters.asJava(
            session.sessionState().catalog().listPartitions(table.identifier(), Option.empty()))
        .stream()
        .map(CatalogTablePartition::storage)
        .collect(Collectors.toList());
  }

  private static List<FileStatus> visibleFiles(Path folder, Configuration hadoop)
      throws IOException {
    FileSystem files = folder.getFileSystem(hadoop);
    List<FileStatus> visible = new ArrayList<>();
    if (files.exists(folder)) {
      for (FileStatus file : files.listStatus(folder, path -> !path.getName().matches("[._].*"))) {
        if (file.isDirectory() || file.getLen() > 0) {
          visible.add(file);
        }
      }
    }
    Collections.sort(visible);
    return visible;
  }

  private static boolean isFromHive(FileStatus file, Configuration hadoop) throws IOException {
    try (ParquetFileReader reader =
        ParquetFileReader.open(HadoopInputFile.fromStatus(file, hadoop))) {
      return reader.getFileMetaData().getSchema().getName().equals(TimeConvention.HIVE_SCHEMA);
    }
  }
}
