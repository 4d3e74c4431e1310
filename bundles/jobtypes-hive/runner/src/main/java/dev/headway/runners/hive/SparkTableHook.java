package dev.headway.runners.hive;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.hooks.Entity;
import org.apache.hadoop.hive.ql.parse.AbstractSemanticAnalyzerHook;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.HiveOperation;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * Adapts each statement of embedded Hive to the tables in it that Spark created, or refuses it.
 * Hive calls this after it has analysed the statement, with settings that apply to that one alone.
 */
public final class SparkTableHook extends AbstractSemanticAnalyzerHook {
  private static final Set<HiveOperation> ON_ROWS =
      EnumSet.of(HiveOperation.QUERY, HiveOperation.CREATETABLE_AS_SELECT, HiveOperation.LOAD);

  private static final Set<HiveOperation> ON_DEFINITION =
      EnumSet.of(
          HiveOperation.ALTERTABLE_RENAME,
          HiveOperation.ALTERTABLE_ADDCOLS,
          HiveOperation.ALTERTABLE_RENAMECOL,
          HiveOperation.ALTERTABLE_REPLACECOLS,
          HiveOperation.ALTERTABLE_PARTCOLTYPE,
          HiveOperation.ALTERTABLE_LOCATION,
          HiveOperation.ALTERTABLE_FILEFORMAT,
          HiveOperation.ALTERTABLE_SERIALIZER);

  @Override
  public void postAnalyze(HiveSemanticAnalyzerHookContext context, List<Task<?>> tasks)
      throws SemanticException {
    if (ON_DEFINITION.contains(context.getHiveOperation())) {
      for (SparkTable table : tables(context.getInputs())) {
        refuse(table.refusalToAlter());
      }
    } else if (ON_ROWS.contains(context.getHiveOperation())) {
      for (SparkTable table : tables(context.getInputs())) {
        refuse(table.refusalToRead(SessionState.get().getCurrentDatabase()));
        prepareToRead(table, context.getConf());
      }
      for (SparkTable table : tables(context.getOutputs())) {
        refuse(table.refusalToWrite());
        prepareToWrite(table, context.getConf());
      }
    }
  }

  private static void prepareToRead(SparkTable table, Configuration settings) {
    if (table.isParquetDataSource()) {
      // Hive assumes the Julian calendar for early dates in a file that it did not write, but Spark
      // uses the Gregorian calendar throughout.
      settings.setBoolean("hive.parquet.date.proleptic.gregorian.default", true);
      settings.setBoolean("hive.parquet.timestamp.legacy.conversion.enabled", false);
    }
  }

  private static void prepareToWrite(SparkTable table, Configuration settings) {
    if (table.isDataSource()) {
      // Spark would skip the subfolder that Tez writes for each branch of a UNION ALL.
      settings.setBoolean("hive.tez.union.flatten.subdirectories", true);
      // Spark would shift an early date that is written in the Julian calendar.
      settings.setBoolean("hive.parquet.date.proleptic.gregorian", true);
    }
  }

  private static List<SparkTable> tables(Set<? extends Entity> entities) {
    return entities.stream()
        .map(Entity::getTable)
        .filter(table -> table != null)
        .map(
            table ->
                new SparkTable(
                    table.getFullyQualifiedName(),
                    table.getParameters(),
                    String.valueOf(table.getSd().getInputFormat())))
        .collect(Collectors.toList());
  }

  private static void refuse(Optional<String> reason) throws SemanticException {
    if (reason.isPresent()) {
      throw new SemanticException(reason.get());
    }
  }
}
