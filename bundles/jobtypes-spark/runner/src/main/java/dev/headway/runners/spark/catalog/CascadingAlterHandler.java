package dev.headway.runners.spark.catalog;

import org.apache.hadoop.hive.metastore.HiveAlterHandler;
import org.apache.hadoop.hive.metastore.IHMSHandler;
import org.apache.hadoop.hive.metastore.RawStore;
import org.apache.hadoop.hive.metastore.Warehouse;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/**
 * Applies Spark's changes to a table's columns to its partitions as well. Spark writes a new column
 * into an existing partition, and Hive would read it as null unless the partition has the column.
 */
public final class CascadingAlterHandler extends HiveAlterHandler {
  @Override
  public void alterTable(
      RawStore store,
      Warehouse warehouse,
      String catalog,
      String database,
      String name,
      Table altered,
      @Nullable EnvironmentContext context,
      IHMSHandler handler,
      String writeIds)
      throws InvalidOperationException, MetaException {
    EnvironmentContext changed = context == null ? new EnvironmentContext() : context.deepCopy();
    Table current = store.getTable(catalog, database, name);
    if (current != null && !current.getSd().getCols().equals(altered.getSd().getCols())) {
      changed.putToProperties("CASCADE", "true");
    }
    super.alterTable(
        store, warehouse, catalog, database, name, altered, changed, handler, writeIds);
  }
}
