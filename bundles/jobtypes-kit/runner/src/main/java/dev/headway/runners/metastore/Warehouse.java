package dev.headway.runners.metastore;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The folder with the home's tables and their metastore, which Hive and Spark jobs share. Derby
 * allows only one JVM at a time, so jobs lock the folder and use it one after another.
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

  /**
   * Keeps the lock's channel reachable. Garbage collection would release the lock, which must be
   * held until the JVM exits.
   */
  @SuppressWarnings("UnusedVariable")
  private static @Nullable FileChannel lockChannel;

  private static final String METASTORE = "metastore";
  private static final String UNFINISHED = "metastore.unfinished";
  private static final String URL = "jdbc:derby:" + METASTORE;

  private final Path metastore;
  private final ClassLoader hive;

  /** A marker file that exists while the metastore is being created. */
  private final Path unfinishedMarker;

  private Warehouse(Path folder, ClassLoader hive) {
    this.hive = hive;
    metastore = folder.resolve(METASTORE);
    unfinishedMarker = folder.resolve(UNFINISHED);
  }

  /**
   * Sets the system properties that the metastore reads when it starts. This needs no lock, because
   * those for a new metastore do no harm if another job creates it first.
   */
  public static void configure(Path folder, Path scratch) {
    // The Hive engine's hive-site.xml refers to these two.
    System.setProperty("headway.hive.data", folder.toString());
    System.setProperty("headway.hive.scratch", scratch.toString());
    if (!Files.exists(folder.resolve(METASTORE)) || Files.exists(folder.resolve(UNFINISHED))) {
      // By default each table is created when its class is first mapped, but Hive accesses some
      // tables by plain SQL before that.
      System.setProperty("datanucleus.autoStartMechanism", "Classes");
      System.setProperty(
          "datanucleus.autoStartClassNames",
          EAGER_MODEL_CLASSES.stream()
              .map(name -> "org.apache.hadoop.hive.metastore.model." + name)
              .collect(Collectors.joining(",")));
    }
  }

  /**
   * Waits for the folder's lock. The operating system releases the lock however the process ends.
   *
   * @param hive the loader of the Hive engine's jars. Its Derby must open the metastore, because it
   *     cannot read a database that a later Derby has created
   */
  public static Warehouse acquire(Path folder, ClassLoader hive, PrintStream out)
      throws IOException {
    Files.createDirectories(folder);
    FileChannel lock =
        FileChannel.open(
            folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    lockChannel = lock;
    if (lock.tryLock() == null) {
      out.println(
          "Waiting for another Hive or Spark job: one job at a time can use the home's tables.");
      lock.lock();
    }
    System.setProperty("derby.system.home", folder.toString());
    Warehouse warehouse = new Warehouse(folder, hive);
    warehouse.prepare(out);
    return warehouse;
  }

  /**
   * Deletes a metastore whose creation was interrupted, because Derby will neither open nor replace
   * it. Then marks a missing metastore as unfinished.
   */
  private void prepare(PrintStream out) throws IOException {
    if (Files.exists(unfinishedMarker) && Files.exists(metastore)) {
      try (Stream<Path> files = Files.walk(metastore)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).collect(Collectors.toList())) {
          Files.delete(file);
        }
      }
    }
    if (!Files.exists(metastore)) {
      out.println("Creating the metastore.");
      Files.write(unfinishedMarker, new byte[0]);
    }
  }

  /**
   * Updates the table locations if the home has moved. Call it before Hive starts, because Hive
   * caches what it reads from the metastore.
   */
  public void relocate(PrintStream out) throws SQLException {
    if (Files.exists(metastore)) {
      try (Connection connection = connect(URL)) {
        WarehouseRelocation.apply(connection, metastore.resolveSibling("warehouse"), out);
      }
    }
  }

  /**
   * Marks the metastore as complete. Call it before the first statement, after which the metastore
   * holds users' data and must not be deleted.
   */
  public void markCreated() throws IOException {
    Files.deleteIfExists(unfinishedMarker);
  }

  /** Opens a connection to the metastore's database, and creates the database if there is none. */
  public Connection connect() throws SQLException {
    return connect(Files.exists(metastore) ? URL : URL + ";create=true");
  }

  private Connection connect(String url) throws SQLException {
    try {
      return Class.forName("org.apache.derby.jdbc.EmbeddedDriver", true, hive)
          .asSubclass(Driver.class)
          .getConstructor()
          .newInstance()
          .connect(url, new Properties());
    } catch (ReflectiveOperationException e) {
      throw new SQLException("Derby's JDBC driver could not be loaded.", e);
    }
  }

  /** Shuts Derby down cleanly, so that the next job does not have to replay its log. */
  public void shutDown() {
    try {
      connect(URL + ";shutdown=true").close();
    } catch (SQLException expected) {
      // Derby throws an exception even when the shutdown succeeds.
    }
  }
}
