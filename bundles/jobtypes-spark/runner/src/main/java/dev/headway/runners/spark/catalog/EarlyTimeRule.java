package dev.headway.runners.spark.catalog;

import static dev.headway.runners.spark.catalog.Catalyst.seq;

import dev.headway.runners.calendar.TimeConvention;
import dev.headway.runners.spark.catalog.ColumnCheck.Access;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.ArrayExists;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MapKeys;
import org.apache.spark.sql.catalyst.expressions.MapValues;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression$;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.UnixMicros;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.command.DataWritingCommandExec;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;
import org.apache.spark.sql.hive.execution.HiveTableScanExec;
import org.apache.spark.sql.hive.execution.InsertIntoHiveTable;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Passes the early dates and timestamps of Parquet files and of Avro tables to an {@link
 * EarlyTimeCheck}.
 */
final class EarlyTimeRule extends PhysicalRule {
  private static final Literal FALSE = new Literal(false, DataTypes.BooleanType);
  private static final Literal TRUE = new Literal(true, DataTypes.BooleanType);

  @Override
  SparkPlan replace(SparkPlan node) {
    if (node instanceof HiveTableScanExec) {
      return checked((HiveTableScanExec) node);
    }
    if (Catalyst.isParquetTableScan(node)
        || (Catalyst.isParquetScan(node) && !choosesCalendar((FileSourceScanExec) node))) {
      return checked((FileSourceScanExec) node);
    }
    return node instanceof DataWritingCommandExec ? checked((DataWritingCommandExec) node) : node;
  }

  /** Returns whether the job itself tells Spark which calendar the files that it reads have. */
  private static boolean choosesCalendar(FileSourceScanExec scan) {
    return Stream.of("datetimeRebaseMode", "int96RebaseMode")
        .anyMatch(
            option ->
                CollectionConverters.asJava(scan.relation().options()).keySet().stream()
                        .anyMatch(option::equalsIgnoreCase)
                    || SQLConf.get().contains("spark.sql.parquet." + option + "InRead"));
  }

  private static SparkPlan checked(HiveTableScanExec scan) {
    CatalogTable table = scan.relation().tableMeta();
    boolean isAvro = hasFormat(table, "AvroContainerInputFormat");
    return isAvro || hasFormat(table, "ParquetInputFormat")
        ? filtered(
            scan,
            Catalyst.nameOf(table.identifier()),
            table.dataSchema(),
            isAvro ? Access.AVRO_READ : Access.PARQUET_WITH_HIVES_READER)
        : scan;
  }

  /**
   * A filter that the reader applies to the statistics of a file would skip a shifted date before
   * it is checked. The plan has each such filter once more above the scan.
   */
  private static SparkPlan checked(FileSourceScanExec scan) {
    return filtered(
        scan.mapExpressions(
            part ->
                scan.dataFilters().contains(part) && part.exists(EarlyTimeRule::hasEarlyDate)
                    ? TRUE
                    : part),
        Catalyst.nameOf(scan),
        scan.relation().dataSchema(),
        Access.PARQUET_WITH_SPARKS_READER);
  }

  private static boolean hasEarlyDate(Expression part) {
    if (part instanceof InSet) {
      InSet set = (InSet) part;
      return set.child().dataType().equals(DataTypes.DateType)
          && set.hset().exists(EarlyTimeRule::isEarly);
    }
    return part instanceof Literal
        && part.dataType().equals(DataTypes.DateType)
        && isEarly(((Literal) part).value());
  }

  private static boolean isEarly(Object day) {
    return day != null && (Integer) day < TimeConvention.DATES_AGREE_FROM;
  }

  private static SparkPlan checked(DataWritingCommandExec write) {
    if (!(write.cmd() instanceof InsertIntoHiveTable)) {
      return write;
    }
    CatalogTable table = ((InsertIntoHiveTable) write.cmd()).table();
    return hasFormat(table, "AvroContainerInputFormat") ? withCheckedRows(write, table) : write;
  }

  /** The rows come from the first node below the writer's own. Their columns go by position. */
  private static SparkPlan withCheckedRows(SparkPlan writer, CatalogTable table) {
    SparkPlan child = writer.children().head();
    if (child instanceof WriteFilesExec) {
      return writer.withNewChildren(seq(Arrays.asList(withCheckedRows(child, table))));
    }
    List<Expression> checks = new ArrayList<>();
    String[] names = table.dataSchema().fieldNames();
    for (int i = 0; i < names.length; i++) {
      addChecks(
          child.output().apply(i),
          new EarlyTimeCheck(Access.AVRO_WRITE, Catalyst.nameOf(table.identifier()), names[i]),
          checks);
    }
    return writer.withNewChildren(seq(Arrays.asList(filtered(child, checks))));
  }

  private static boolean hasFormat(CatalogTable table, String inputFormat) {
    return table.storage().inputFormat().isDefined()
        && table.storage().inputFormat().get().endsWith(inputFormat);
  }

  /** The values that name a partition come from no file, so only the stored columns are checked. */
  private static SparkPlan filtered(
      SparkPlan scan, String source, StructType stored, Access access) {
    List<Expression> checks = new ArrayList<>();
    for (Attribute column : CollectionConverters.asJava(scan.output())) {
      if (Arrays.stream(stored.fieldNames()).anyMatch(column.name()::equalsIgnoreCase)) {
        addChecks(column, new EarlyTimeCheck(access, source, column.name()), checks);
      }
    }
    return filtered(scan, checks);
  }

  /** The filter keeps every row, because a check is false or null unless it throws. */
  private static SparkPlan filtered(SparkPlan rows, List<Expression> checks) {
    return anyOf(checks)
        .<SparkPlan>map(any -> new FilterExec(new Not(new EqualNullSafe(any, TRUE)), rows))
        .orElse(rows);
  }

  /** Builds a balanced tree, because a table can have thousands of columns. */
  private static Optional<Expression> anyOf(List<Expression> checks) {
    if (checks.size() < 2) {
      return checks.stream().findFirst();
    }
    int half = checks.size() / 2;
    return Optional.of(
        new Or(
            anyOf(checks.subList(0, half)).get(),
            anyOf(checks.subList(half, checks.size())).get()));
  }

  private static void addChecks(Expression value, EarlyTimeCheck check, List<Expression> checks) {
    DataType type = value.dataType();
    if (type.equals(DataTypes.DateType)) {
      checks.add(ifBefore(value, TimeConvention.DATES_AGREE_FROM, Catalyst.call(check, "date")));
    } else if (type.equals(DataTypes.TimestampType)) {
      long limit = DateTimeUtils.instantToMicros(TimeConvention.TIMESTAMPS_AGREE_FROM);
      checks.add(ifBefore(value, limit, Catalyst.call(check, "timestamp", new UnixMicros(value))));
    } else if (type instanceof StructType) {
      for (int i = 0; i < ((StructType) type).size(); i++) {
        addChecks(new GetStructField(value, i, Option.empty()), check, checks);
      }
    } else if (type instanceof MapType) {
      addChecks(new MapKeys(value), check, checks);
      addChecks(new MapValues(value), check, checks);
    } else if (type instanceof ArrayType) {
      NamedLambdaVariable element =
          new NamedLambdaVariable(
              "element",
              ((ArrayType) type).elementType(),
              true,
              NamedExpression$.MODULE$.newExprId(),
              new AtomicReference<>());
      List<Expression> inner = new ArrayList<>();
      addChecks(element, check, inner);
      Seq<NamedExpression> parameters = seq(Arrays.asList(element));
      anyOf(inner)
          .ifPresent(
              any ->
                  checks.add(new ArrayExists(value, new LambdaFunction(any, parameters, false))));
    }
  }

  private static Expression ifBefore(Expression value, Object limit, Expression call) {
    return new If(new LessThan(value, new Literal(limit, value.dataType())), call, FALSE);
  }
}
