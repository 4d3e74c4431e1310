package dev.headway.runners.spark.catalog;

import java.util.List;
import org.apache.hadoop.hive.metastore.HiveMetaException;
import org.apache.hadoop.hive.metastore.IHMSHandler;
import org.apache.hadoop.hive.metastore.MetastoreDefaultTransformer;
import org.apache.hadoop.hive.metastore.api.Table;

/**
 * Keeps the managed tables that Spark creates managed. The metastore would make them external, and
 * Spark would then refuse to truncate them, and lose their files after a rename.
 */
public final class ManagedTableTransformer extends MetastoreDefaultTransformer {
  public ManagedTableTransformer(IHMSHandler handler) throws HiveMetaException {
    super(handler);
  }

  @Override
  public Table transformCreateTable(Table table, List<String> capabilities, String processor) {
    return table;
  }
}
