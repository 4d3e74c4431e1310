package dev.headway.runners.metastore;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.IHMSHandler;
import org.apache.hadoop.hive.metastore.RetryingHMSHandler;
import org.apache.hadoop.hive.metastore.api.AlterTableRequest;
import org.apache.hadoop.hive.metastore.api.CreateTableRequest;
import org.apache.hadoop.hive.metastore.api.DropDatabaseRequest;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetTableResult;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TruncateTableRequest;
import org.apache.hadoop.hive.metastore.utils.MetaStoreUtils;
import org.apache.thrift.TBase;
import org.apache.thrift.TFieldIdEnum;
import org.apache.thrift.meta_data.FieldMetaData;
import org.jspecify.annotations.Nullable;

/**
 * Locks a table before the metastore looks it up or changes its definition, and then its folder.
 * Both engines look a table up before they list its files, and no transaction is open here, so a
 * job that waits does not keep the database from the job that it waits for. Each engine locks the
 * tables whose files it writes itself.
 */
public final class LockingHandler extends RetryingHMSHandler {
  private static final Pattern CHANGES_TABLE =
      Pattern.compile("(?:create|alter|drop|truncate)_table.*");

  /** The folder of each table, as it was last looked up. */
  private final Map<String, String> folders = new ConcurrentHashMap<>();

  /** The superclass starts the metastore, so its schema exists afterwards. */
  public LockingHandler(Configuration settings, IHMSHandler handler, boolean isLocal)
      throws MetaException, IOException {
    super(settings, handler, isLocal);
    Warehouse.required().markCreated();
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    TableLocks locks = Warehouse.required().tables();
    try {
      lock(locks, method.getName(), arguments);
      Object result = super.invoke(proxy, method, arguments);
      if (method.getName().startsWith("get_")) {
        lockFolders(locks, result);
      }
      return result;
    } catch (IOException e) {
      throw new MetaException(e.getMessage());
    }
  }

  /** Locks the folders of the tables and partitions in a reply, which has one of many forms. */
  private void lockFolders(TableLocks locks, @Nullable Object reply) throws IOException {
    if (reply instanceof GetTableResult) {
      Table table = ((GetTableResult) reply).getTable();
      if (table.isSetSd() && table.getSd().isSetLocation()) {
        String folder = folderOf(table.getSd());
        folders.put(table.getDbName() + "." + table.getTableName(), folder + "/");
        locks.useFolder(
            table.getDbName(),
            table.getTableName(),
            folder,
            !MetaStoreUtils.isExternalTable(table) || MetaStoreUtils.isExternalTablePurge(table));
      }
    } else if (reply instanceof Partition) {
      lockPartition(locks, (Partition) reply);
    } else if (reply instanceof List) {
      for (Object item : (List<?>) reply) {
        lockFolders(locks, item);
      }
    } else if (reply instanceof TBase && reply.getClass().getSimpleName().contains("Partition")) {
      lockFields(locks, (TBase<?, ?>) reply);
    }
  }

  @SuppressWarnings({"rawtypes", "unchecked"}) // Thrift's type parameters name the reply's class.
  private void lockFields(TableLocks locks, TBase reply) throws IOException {
    for (Object field : FieldMetaData.getStructMetaDataMap(reply.getClass()).keySet()) {
      lockFolders(locks, reply.getFieldValue((TFieldIdEnum) field));
    }
  }

  /** For a format that Hive lacks, Spark stores a placeholder, and the folder as a parameter. */
  private static String folderOf(StorageDescriptor storage) {
    String location = storage.getLocation();
    return location.endsWith("-__PLACEHOLDER__")
        ? storage.getSerdeInfo().getParameters().getOrDefault("path", location)
        : location;
  }

  /** The lock on a table's folder covers the partitions in it. */
  private void lockPartition(TableLocks locks, Partition partition) throws IOException {
    String ofTable = folders.get(partition.getDbName() + "." + partition.getTableName());
    String folder = partition.isSetSd() ? partition.getSd().getLocation() : null;
    if (folder != null && (ofTable == null || !folder.startsWith(ofTable))) {
      locks.useFolder(partition.getDbName(), partition.getTableName(), folder, false);
    }
  }

  private static void lock(TableLocks locks, String name, Object[] arguments) throws IOException {
    if (name.equals("get_table_req")) {
      GetTableRequest request = (GetTableRequest) arguments[0];
      locks.read(database(request.getDbName()), request.getTblName());
    } else if (name.startsWith("drop_database")) {
      locks.drop(
          database(
              arguments[0] instanceof DropDatabaseRequest
                  ? ((DropDatabaseRequest) arguments[0]).getName()
                  : arguments[0]));
    } else if (CHANGES_TABLE.matcher(name).matches()) {
      if (arguments[0] instanceof String) {
        locks.write(database(arguments[0]), (String) arguments[1]);
      }
      for (Object argument : arguments) {
        lockForChange(locks, argument);
      }
    }
  }

  private static void lockForChange(TableLocks locks, Object argument) throws IOException {
    if (argument instanceof Table) {
      locks.write(((Table) argument).getDbName(), ((Table) argument).getTableName());
    } else if (argument instanceof CreateTableRequest) {
      lockForChange(locks, ((CreateTableRequest) argument).getTable());
    } else if (argument instanceof AlterTableRequest) {
      AlterTableRequest request = (AlterTableRequest) argument;
      locks.write(database(request.getDbName()), request.getTableName());
      lockForChange(locks, request.getTable());
    } else if (argument instanceof TruncateTableRequest) {
      TruncateTableRequest request = (TruncateTableRequest) argument;
      locks.write(database(request.getDbName()), request.getTableName());
    }
  }

  /** Some calls put the catalog before the name, as in {@code @hive#sales}. */
  private static String database(Object name) {
    return name.toString().replaceFirst("^@.*#", "");
  }
}
