package dev.headway.runners.hive;

import dev.headway.runners.hive.scan.ConventionSetting;
import dev.headway.runners.hive.scan.OrcColumnOrder;
import dev.headway.runners.hive.scan.TableScan;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.hooks.Entity;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.AbstractSemanticAnalyzerHook;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.HiveOperation;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * Adapts each statement of embedded Hive to the tables and files in it that Spark created, or
 * refuses it. Hive calls this after it has analysed the statement, with settings that apply to that
 * one alone.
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
  public ASTNode preAnalyze(HiveSemanticAnalyzerHookContext context, ASTNode statement) {
    context.getConf().setBoolean(TableScan.RECORD_COLUMNS, true);
    return statement;
  }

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
      }
      prepareToRead(TableScan.of(context.getInputs(), context.getConf()), context.getConf());
      for (SparkTable table : tables(context.getOutputs())) {
        refuse(table.refusalToWrite());
        prepareToWrite(table, context.getConf());
      }
    }
  }

  private static void prepareToRead(List<TableScan> scans, Configuration settings)
      throws SemanticException {
    try {
      for (TableScan scan : scans) {
        if (described(scan.table()).isDataSource()) {
          refuse(OrcColumnOrder.refusal(scan));
        }
      }
      for (ConventionSetting setting : ConventionSetting.values()) {
        refuse(setting.choose(scans, settings));
      }
    } catch (IOException e) {
      throw new SemanticException(e);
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
        .map(SparkTableHook::described)
        .collect(Collectors.toList());
  }

  private static SparkTable described(Table table) {
    return new SparkTable(
        table.getFullyQualifiedName(),
        table.getParameters(),
        String.valueOf(table.getSd().getInputFormat()));
  }

  private static void refuse(Optional<String> reason) throws SemanticException {
    if (reason.isPresent()) {
      throw new SemanticException(reason.get());
    }
  }
}
