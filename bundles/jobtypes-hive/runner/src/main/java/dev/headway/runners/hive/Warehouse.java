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

/** The folder of an embedded Hive. Derby lets one JVM in at a time, so jobs take turns. */
final class Warehouse {
  /** The metastore's classes whose tables Hive may read or write without having mapped them. */
  private static final List<String> REACHED_BY_SQL =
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

  /** Collecting the channel would release the lock, which must last until the JVM has gone. */
  @SuppressWarnings("UnusedVariable")
  private static @Nullable FileChannel held;

  private final Path metastore;

  /** Present while the metastore is first being made. */
  private final Path unfinished;

  private Warehouse(Path folder) {
    metastore = folder.resolve("metastore");
    unfinished = folder.resolve("metastore.unfinished");
  }

  /** Waits for this job's turn. The system ends it, however the process ends. */
  static Warehouse acquire(Path folder, PrintStream out) throws IOException {
    Files.createDirectories(folder);
    FileChannel lock =
        FileChannel.open(
            folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    held = lock;
    if (lock.tryLock() == null) {
      out.println("Waiting for another Hive job: embedded Hive runs one at a time in a home.");
      lock.lock();
    }
    Warehouse warehouse = new Warehouse(folder);
    warehouse.prepare(out);
    return warehouse;
  }

  /** Derby will neither open nor replace a database whose creation was cut short. */
  private void prepare(PrintStream out) throws IOException {
    if (Files.exists(unfinished) && Files.exists(metastore)) {
      try (Stream<Path> files = Files.walk(metastore)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).collect(Collectors.toList())) {
          Files.delete(file);
        }
      }
    }
    if (!Files.exists(metastore)) {
      out.println("Creating the metastore.");
      Files.write(unfinished, new byte[0]);
      // Left alone, each table is made when it is first mapped, but Hive reaches some by plain SQL
      // before that.
      System.setProperty("datanucleus.autoStartMechanism", "Classes");
      System.setProperty(
          "datanucleus.autoStartClassNames",
          REACHED_BY_SQL.stream()
              .map(name -> "org.apache.hadoop.hive.metastore.model." + name)
              .collect(Collectors.joining(",")));
    }
  }

  /** Must precede Hive's start, which keeps what it reads of the metastore. */
  void relocate(PrintStream out) throws SQLException {
    if (Files.exists(metastore)) {
      try (Connection connection = DriverManager.getConnection("jdbc:derby:metastore")) {
        Relocation.apply(connection, metastore.resolveSibling("warehouse"), out);
      }
    }
  }

  /** Must precede the first statement: from then on, the metastore holds something of value. */
  void markCreated() throws IOException {
    Files.deleteIfExists(unfinished);
  }

  /** Spares the next job the replay of Derby's log. */
  void shutDown() {
    try {
      DriverManager.getConnection("jdbc:derby:metastore;shutdown=true").close();
    } catch (SQLException expected) {
      // Derby reports success with an exception too.
    }
  }
}
