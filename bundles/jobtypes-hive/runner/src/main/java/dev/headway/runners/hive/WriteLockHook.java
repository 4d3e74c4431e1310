package dev.headway.runners.hive;

import dev.headway.runners.metastore.TableLocks;
import dev.headway.runners.metastore.Warehouse;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.hooks.Entity;
import org.apache.hadoop.hive.ql.hooks.ReadEntity;
import org.apache.hadoop.hive.ql.hooks.WriteEntity;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.AbstractSemanticAnalyzerHook;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;

/**
 * Locks the tables that a statement of embedded Hive writes, and the files that it names by path.
 */
public final class WriteLockHook extends AbstractSemanticAnalyzerHook {
  private static final Set<WriteEntity.WriteType> CHANGES_FILES =
      EnumSet.of(
          WriteEntity.WriteType.INSERT,
          WriteEntity.WriteType.INSERT_OVERWRITE,
          WriteEntity.WriteType.PATH_WRITE);

  private final TableLocks locks = Warehouse.required().tables();

  @Override
  public void postAnalyze(HiveSemanticAnalyzerHookContext context, List<Task<?>> tasks)
      throws SemanticException {
    try {
      for (WriteEntity output : context.getOutputs()) {
        Table table = output.getTable();
        if (table != null && !table.isTemporary()) {
          locks.write(table.getDbName(), table.getTableName());
        }
        if (CHANGES_FILES.contains(output.getWriteType()) && !output.isTempURI()) {
          lockFiles(output, true);
        }
      }
      for (ReadEntity input : context.getInputs()) {
        // The metastore does not see a temporary table, which can have a LOCATION too.
        if (input.getTable() == null || input.getTable().isTemporary()) {
          lockFiles(input, false);
        }
      }
    } catch (IOException e) {
      throw new SemanticException(e.getMessage(), e);
    }
  }

  private void lockFiles(Entity entity, boolean writes) throws IOException {
    Path location = entity.getTable() == null ? entity.getD() : entity.getTable().getDataLocation();
    if (location != null) {
      locks.lockFiles(location.toString(), writes);
    }
  }
}
