package dev.headway.runners.spark.catalog;

import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FromUTCTimestamp;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.ToUTCTimestamp;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Makes a table's timestamps that have no zone in their Parquet file, as DuckDB and pandas write
 * them, show the time that Hive shows. Spark would take them for times in UTC.
 */
final class LocalTimestampRule extends PhysicalRule {
  @Override
  SparkPlan replace(SparkPlan node) {
    String zone = SQLConf.get().sessionLocalTimeZone();
    if (!Catalyst.isParquetTableScan(node)
        || DateTimeUtils.getZoneId(zone).normalized().equals(ZoneOffset.UTC)) {
      return node;
    }
    FileSourceScanExec scan = (FileSourceScanExec) node;
    List<NamedExpression> columns = new ArrayList<>();
    for (Attribute column : CollectionConverters.asJava(scan.output())) {
      boolean hasStoredTimestamps =
          scan.requiredSchema().getFieldIndex(column.name()).isDefined()
              && column.dataType().existsRecursively(DataTypes.TimestampType::equals);
      columns.add(hasStoredTimestamps ? converted(scan, column, zone) : column);
    }
    return columns.stream().anyMatch(Alias.class::isInstance)
        ? new ProjectExec(Catalyst.seq(columns), scan)
        : scan;
  }

  /** The result has the column's id, by which the nodes above refer to it. */
  private static Alias converted(FileSourceScanExec scan, Attribute column, String zone) {
    LocalTimestampCheck check =
        new LocalTimestampCheck(Catalyst.nameOf(scan.tableIdentifier().get()), column.name());
    Expression value =
        column.dataType().equals(DataTypes.TimestampType)
            ? new If(
                Catalyst.call(check, "isLocal"),
                inZone(column, Literal$.MODULE$.apply(zone), check),
                column)
            : new If(Catalyst.call(check, "refuseLocal"), column, column);
    return new Alias(
        value,
        column.name(),
        column.exprId(),
        column.qualifier(),
        Option.apply(column.metadata()),
        Catalyst.seq(new ArrayList<String>()));
  }

  /** A time that the zone skips does not survive the conversion and its reverse. */
  private static Expression inZone(Attribute column, Literal zone, LocalTimestampCheck check) {
    Expression instant = new ToUTCTimestamp(column, zone);
    return new If(
        Catalyst.call(
            check, "requireInZone", new EqualNullSafe(new FromUTCTimestamp(instant, zone), column)),
        instant,
        column);
  }
}
