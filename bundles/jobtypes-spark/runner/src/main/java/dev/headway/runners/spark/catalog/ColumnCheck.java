package dev.headway.runners.spark.catalog;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.SparkEnv;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.jspecify.annotations.Nullable;

/**
 * Something that a task asks about one column of the file that it is reading. Each task has its own
 * copy. The code that Spark generates calls the subclasses, so they are public.
 */
public abstract class ColumnCheck implements Serializable {
  private static final long serialVersionUID = 1;

  /** What Spark does with the column. */
  enum Access {
    PARQUET_WITH_SPARKS_READER,
    PARQUET_WITH_HIVES_READER,
    AVRO_READ,
    AVRO_WRITE
  }

  final Access access;
  final String column;
  private final String table;
  private transient @Nullable Configuration hadoop;
  private transient @Nullable Object lastFile;
  private transient @Nullable FileMetaData lastFooter;

  ColumnCheck(Access access, String table, String column) {
    this.access = access;
    this.table = table;
    this.column = column;
  }

  /** Returns the footer of the current Parquet file, which is one object while the file lasts. */
  final FileMetaData footer() {
    Object file = InputFileBlockHolder.getInputFilePath();
    if (lastFooter == null || !file.equals(lastFile)) {
      try (ParquetFileReader reader =
          ParquetFileReader.open(HadoopInputFile.fromPath(pathOf(file.toString()), hadoop()))) {
        lastFooter = reader.getFileMetaData();
        lastFile = file;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return lastFooter;
  }

  /** Each new configuration parses Hadoop's XML files again. */
  private Configuration hadoop() {
    if (hadoop == null) {
      hadoop = SparkHadoopUtil.get().newConfiguration(SparkEnv.get().conf());
    }
    return hadoop;
  }

  /** Only Spark's own reader gives the name as a URI, with its special characters encoded. */
  private Path pathOf(String name) {
    return access == Access.PARQUET_WITH_SPARKS_READER
        ? new Path(URI.create(name))
        : new Path(name);
  }

  /** Spark runs the equal parts of a plan only once. */
  @Override
  public final boolean equals(Object other) {
    return other instanceof ColumnCheck
        && ((ColumnCheck) other).access == access
        && other.toString().equals(toString());
  }

  @Override
  public final int hashCode() {
    return toString().hashCode();
  }

  @Override
  public final String toString() {
    return table + "." + column;
  }
}
