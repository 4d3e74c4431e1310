package dev.headway.runners.hive;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The data folder of an embedded Hive. Derby allows only one JVM at a time, so jobs lock the folder
 * and run one after another.
 */
final class Warehouse {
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

  private final Path metastore;

  /** A marker file that exists while the metastore is being created. */
  private final Path unfinishedMarker;

  private Warehouse(Path folder) {
    metastore = folder.resolve("metastore");
    unfinishedMarker = folder.resolve("metastore.unfinished");
  }

  /**
   * Waits for the folder's lock. The operating system releases the lock however the process ends.
   */
  static Warehouse acquire(Path folder, PrintStream out) throws IOException {
    Files.createDirectories(folder);
    FileChannel lock =
        FileChannel.open(
            folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    lockChannel = lock;
    if (lock.tryLock() == null) {
      out.println("Waiting for another Hive job: embedded Hive runs one at a time in a home.");
      lock.lock();
    }
    Warehouse warehouse = new Warehouse(folder);
    warehouse.prepare(out);
    return warehouse;
  }

  /**
   * Deletes a metastore whose creation was interrupted, because Derby will neither open nor replace
   * it. Then configures the creation of a new one, if there is none.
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
   * Updates the table locations if the home has moved. Call it before Hive starts, because Hive
   * caches what it reads from the metastore.
   */
  void relocate(PrintStream out) throws SQLException {
    if (Files.exists(metastore)) {
      try (Connection connection = DriverManager.getConnection("jdbc:derby:metastore")) {
        WarehouseRelocation.apply(connection, metastore.resolveSibling("warehouse"), out);
      }
    }
  }

  /**
   * Marks the metastore as complete. Call it before the first statement, after which the metastore
   * holds users' data and must not be deleted.
   */
  void markCreated() throws IOException {
    Files.deleteIfExists(unfinishedMarker);
  }

  /** Shuts Derby down cleanly, so that the next job does not have to replay its log. */
  void shutDown() {
    try {
      DriverManager.getConnection("jdbc:derby:metastore;shutdown=true").close();
    } catch (SQLException expected) {
      // Derby throws an exception even when the shutdown succeeds.
    }
  }
}
