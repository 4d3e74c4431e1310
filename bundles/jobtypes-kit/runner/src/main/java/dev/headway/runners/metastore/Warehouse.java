package dev.headway.runners.metastore;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The folder with the home's tables and their metastore, which Hive and Spark jobs share. A JVM has
 * one instance, because the metastore creates the classes that use it, and because Java allows a
 * process only one lock on a part of a file.
 */
public final class Warehouse {
  /**
   * The metastore classes whose tables Hive may access by plain SQL before the object mapper has
   * created them.
   */
  private static final List<String> EAGER_MODEL_CLASSES =
      Arrays.asList(
          "MTable",
          "MPartition",
          "MConstraint",
          "MTableColumnStatistics",
          "MPartitionColumnStatistics",
          "MPartitionPrivilege",
          "MPartitionColumnPrivilege",
          "MTablePrivilege",
          "MTableColumnPrivilege",
          "MDBPrivilege",
          "MCreationMetadata",
          "MNotificationLog",
          "MNotificationNextId");

  private static @Nullable Warehouse instance;

  private final Path folder;
  private final DerbyDatabase database;
  private final DatabaseLease lease;
  private final TableLocks tables;
  private final Object lockFileKey;

  private Warehouse(Path folder, ClassLoader hive) throws IOException {
    this.folder = Files.createDirectories(folder);
    database = new DerbyDatabase(folder, hive);
    lease = new DatabaseLease(database, lockFile("lock"), lockFile("next.lock"));
    tables = new TableLocks(lockFile("tables.lock"));
    lockFileKey = lockFileKey();
  }

  private FileChannel lockFile(String name) throws IOException {
    return FileChannel.open(
        folder.resolve(name),
        StandardOpenOption.CREATE,
        StandardOpenOption.READ,
        StandardOpenOption.WRITE);
  }

  private Object lockFileKey() throws IOException {
    return Files.readAttributes(folder.resolve("lock"), BasicFileAttributes.class).fileKey();
  }

  /**
   * Sets the system properties that the metastore reads when it starts. This neither opens nor
   * locks the metastore. Call it for each job.
   *
   * @param hive the loader of the Hive engine's jars. Its Derby must open the metastore, because it
   *     cannot read a database that a later Derby has created
   */
  public static synchronized Warehouse configure(
      Path folder, Path scratch, Supplier<ClassLoader> hive) throws IOException {
    if (instance == null) {
      instance = new Warehouse(folder, hive.get());
    }
    // The Hive engine's hive-site.xml refers to these two.
    System.setProperty("headway.hive.data", folder.toString());
    System.setProperty("headway.hive.scratch", scratch.toString());
    // By default each table is created when its class is first mapped, but Hive accesses some
    // tables by plain SQL before that. These settings do no harm if another job creates the
    // metastore first.
    if (!instance.database.exists()) {
      System.setProperty("datanucleus.autoStartMechanism", "Classes");
      System.setProperty(
          "datanucleus.autoStartClassNames",
          EAGER_MODEL_CLASSES.stream()
              .map(name -> "org.apache.hadoop.hive.metastore.model." + name)
              .collect(Collectors.joining(",")));
    }
    return instance;
  }

  /** Returns the JVM's instance, or empty if no job has configured one. */
  public static synchronized Optional<Warehouse> current() {
    return Optional.ofNullable(instance);
  }

  public static Warehouse required() {
    return current().orElseThrow(IllegalStateException::new);
  }

  /** Returns the settings with which a metastore reaches the database and takes the locks. */
  public static Map<String, String> metastoreSettings() {
    Map<String, String> settings = new HashMap<>();
    settings.put("javax.jdo.option.ConnectionDriverName", MetastoreDriver.class.getName());
    settings.put("javax.jdo.option.ConnectionURL", MetastoreDriver.URL);
    // A pool's idle connections would keep the database from other jobs.
    settings.put("datanucleus.connectionPoolingType", "None");
    // The class is named in text, because only the metastore's class loader can load it.
    settings.put("metastore.hmshandler.proxy", "dev.headway.runners.metastore.LockingHandler");
    return settings;
  }

  public boolean hasBeenOpened() {
    return database.hasBeenOpened();
  }

  public TableLocks tables() {
    return tables;
  }

  Connection connect() throws IOException, SQLException {
    return lease.connect();
  }

  /** Marks the metastore as complete, so that it is no longer deleted as unfinished. */
  public void markCreated() throws IOException {
    database.markCreated();
  }

  /** Releases the job's tables. Returns false if the job has left a connection open. */
  public boolean endJob() throws IOException {
    tables.release();
    return !lease.isInUse();
  }

  /** Returns false if a folder or a metastore that this JVM has opened has been deleted since. */
  public static boolean isIntact() throws IOException {
    Warehouse own = current().orElse(null);
    return own == null
        || (own.lockFileKey().equals(own.lockFileKey)
            && (own.database.exists() || !own.hasBeenOpened()));
  }

  /** Closes the metastore if this JVM has it open. */
  public static void close() {
    current().ifPresent(own -> own.lease.release());
  }
}
