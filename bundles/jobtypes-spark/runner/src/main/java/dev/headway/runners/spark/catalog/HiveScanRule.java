package dev.headway.runners.spark.catalog;

import java.lang.reflect.Method;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.BitwiseAnd;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockStart;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MonotonicallyIncreasingID;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.hive.execution.HiveTableScanExec;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/**
 * Makes Spark's scan of a Hive table return the rows that Hive 4 returns. Spark would take a header
 * line for a row, and read a renamed ORC column as null.
 */
final class HiveScanRule extends PhysicalRule {
  private static final String HEADER = "skip.header.line.count";
  private static final String FOOTER = "skip.footer.line.count";

  /** The bits of {@code monotonically_increasing_id()} that count the rows of one split. */
  private static final long ROW_IN_SPLIT = (1L << 33) - 1;

  @Override
  SparkPlan replace(SparkPlan node) {
    if (!(node instanceof HiveTableScanExec)) {
      return node;
    }
    HiveTableScanExec scan = (HiveTableScanExec) node;
    Option<String> format = scan.relation().tableMeta().storage().inputFormat();
    if (format.contains("org.apache.hadoop.hive.ql.io.orc.OrcInputFormat")) {
      matchColumnsByPosition(scan);
    }
    return format.contains("org.apache.hadoop.mapred.TextInputFormat")
        ? withoutHeaders(scan)
        : scan;
  }

  /**
   * Changes the scan's private copy of Hadoop's settings. In the session, the setting would also
   * apply to the ORC files that the application reads by path.
   */
  private static void matchColumnsByPosition(HiveTableScanExec scan) {
    try {
      Method settings = HiveTableScanExec.class.getDeclaredMethod("hadoopConf");
      settings.setAccessible(true);
      ((Configuration) settings.invoke(scan)).setIfUnset("orc.force.positional.evolution", "true");
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "This release of Spark cannot read the home's ORC tables.", e);
    }
  }

  private static SparkPlan withoutHeaders(HiveTableScanExec scan) {
    CatalogTable table = scan.relation().tableMeta();
    if (lines(table, FOOTER) > 0) {
      throw new UnsupportedOperationException(
          "Spark cannot read "
              + table.qualifiedName()
              + ", because the table has "
              + FOOTER
              + ". Copy it to another table with Hive.");
    }
    long headers = lines(table, HEADER);
    return headers > 0 ? new FilterExec(isAfter(headers), scan) : scan;
  }

  /** Returns a condition that holds for every row but the first lines of a file's first split. */
  private static Expression isAfter(long headers) {
    Expression row =
        new BitwiseAnd(
            new MonotonicallyIncreasingID(), new Literal(ROW_IN_SPLIT, DataTypes.LongType));
    return new Or(
        new GreaterThan(new InputFileBlockStart(), new Literal(0L, DataTypes.LongType)),
        new GreaterThanOrEqual(row, new Literal(headers, DataTypes.LongType)));
  }

  private static long lines(CatalogTable table, String key) {
    Option<String> value =
        table.properties().contains(key)
            ? table.properties().get(key)
            : table.storage().properties().get(key);
    return value.isEmpty() ? 0 : Long.parseLong(value.get().trim());
  }
}
