package dev.headway.runners.spark.catalog;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.AbstractDataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.ObjectType;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** The parts of Spark's plans that several rules build or look for. */
final class Catalyst {
  private Catalyst() {}

  /** Returns whether the node reads Parquet files with Spark's own reader. */
  static boolean isParquetScan(SparkPlan node) {
    return node instanceof FileSourceScanExec
        && ((FileSourceScanExec) node).relation().fileFormat() instanceof ParquetFileFormat;
  }

  /** Returns whether those files are read as a table, and not by their path. */
  static boolean isParquetTableScan(SparkPlan node) {
    return isParquetScan(node) && ((FileSourceScanExec) node).tableIdentifier().isDefined();
  }

  /** Returns the name of the scan's table, or else the name of its first file or folder. */
  static String nameOf(FileSourceScanExec scan) {
    return scan.tableIdentifier().isDefined()
        ? nameOf(scan.tableIdentifier().get())
        : CollectionConverters.asJava(scan.relation().location().rootPaths()).stream()
            .findFirst()
            .map(path -> path.getName())
            .orElse("files");
  }

  static String nameOf(TableIdentifier table) {
    return table.database().get() + "." + table.table();
  }

  /** Returns a call, for each row, of a static method whose first parameter is the check. */
  static Expression call(ColumnCheck check, String method, Expression... more) {
    List<Expression> arguments = new ArrayList<>(Arrays.asList(more));
    arguments.add(0, new Literal(check, new ObjectType(check.getClass())));
    return new StaticInvoke(
        check.getClass(),
        DataTypes.BooleanType,
        method,
        seq(arguments),
        seq(new ArrayList<AbstractDataType>()),
        false,
        false,
        false,
        Option.empty());
  }

  static <T> Seq<T> seq(List<T> values) {
    return CollectionConverters.asScala(values).toList();
  }
}
