package dev.headway.runners.metastore;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.IHMSHandler;
import org.apache.hadoop.hive.metastore.RetryingHMSHandler;
import org.apache.hadoop.hive.metastore.api.AlterTableRequest;
import org.apache.hadoop.hive.metastore.api.CreateTableRequest;
import org.apache.hadoop.hive.metastore.api.DropDatabaseRequest;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TruncateTableRequest;

/**
 * Locks a table before the metastore looks it up or changes its definition. Both engines look a
 * table up before they list its files, and no transaction is open here, so a job that waits does
 * not keep the database from the job that it waits for. Each engine locks the tables whose files it
 * writes itself.
 */
public final class LockingHandler extends RetryingHMSHandler {
  private static final Pattern CHANGES_TABLE =
      Pattern.compile("(?:create|alter|drop|truncate)_table.*");

  /** The superclass starts the metastore, so its schema exists afterwards. */
  public LockingHandler(Configuration settings, IHMSHandler handler, boolean isLocal)
      throws MetaException, IOException {
    super(settings, handler, isLocal);
    Warehouse.required().markCreated();
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    try {
      lock(Warehouse.required().tables(), method.getName(), arguments);
    } catch (IOException e) {
      throw new MetaException(e.getMessage());
    }
    return super.invoke(proxy, method, arguments);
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
