package dev.headway.runners.spark.catalog;

import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.jspecify.annotations.Nullable;

/** Tells whether the current file has timestamps without a zone in one column. */
public final class LocalTimestampCheck extends ColumnCheck {
  private static final long serialVersionUID = 1;

  private transient @Nullable Object judged;
  private transient boolean isLocal;

  LocalTimestampCheck(String table, String column) {
    super(Access.PARQUET_WITH_SPARKS_READER, table, column);
  }

  @SuppressWarnings("ReferenceEquality") // A footer is compared for each row.
  public static boolean isLocal(LocalTimestampCheck check) {
    FileMetaData footer = check.footer();
    if (footer != check.judged) {
      check.isLocal = footer.getSchema().getColumns().stream().anyMatch(check::isLocalPart);
      check.judged = footer;
    }
    return check.isLocal;
  }

  /** Returns false, or throws. */
  public static boolean refuseLocal(LocalTimestampCheck check) {
    if (isLocal(check)) {
      throw new UnsupportedOperationException(
          "Spark would shift the timestamps in "
              + check
              + ", which have no zone and are inside an array, a map or a struct. Copy the table with Hive to one that is STORED AS ORC.");
    }
    return false;
  }

  /** Returns true, or throws for a time that the session's zone does not have. */
  public static boolean requireInZone(LocalTimestampCheck check, boolean isInZone) {
    if (isInZone) {
      return true;
    }
    throw new UnsupportedOperationException(
        "Spark would shift a timestamp in "
            + check
            + ", which has no zone and lies in the hour that the job's zone skips. Set conf.spark.sql.session.timeZone to UTC.");
  }

  private boolean isLocalPart(ColumnDescriptor part) {
    LogicalTypeAnnotation type = part.getPrimitiveType().getLogicalTypeAnnotation();
    return part.getPath()[0].equalsIgnoreCase(column)
        && type instanceof TimestampLogicalTypeAnnotation
        && !((TimestampLogicalTypeAnnotation) type).isAdjustedToUTC();
  }
}
