package dev.headway.runners.hive;

import dev.headway.runners.metastore.TableLocks;
import dev.headway.runners.metastore.Warehouse;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.hooks.WriteEntity;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.AbstractSemanticAnalyzerHook;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;

/** Locks the tables that a statement of embedded Hive is about to write. */
public final class WriteLockHook extends AbstractSemanticAnalyzerHook {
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
      }
    } catch (IOException e) {
      throw new SemanticException(e.getMessage(), e);
    }
  }
}
