package dev.headway.runners.metastore;

import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The Derby database that holds the home's metastore. */
final class DerbyDatabase implements DatabaseLease.Database {
  private static final String METASTORE = "metastore";
  private static final String URL = "jdbc:derby:" + METASTORE;

  private static final int SILENT_BOOT_TRIES = 20;
  private static final int MAX_BOOT_TRIES = 600;

  private final Path metastore;
  private final ClassLoader hive;

  /** A marker file that exists while the metastore is being created. */
  private final Path unfinishedMarker;

  private volatile boolean isBeingCreated;
  private volatile boolean hasBeenOpened;

  DerbyDatabase(Path folder, ClassLoader hive) {
    this.hive = hive;
    metastore = folder.resolve(METASTORE);
    unfinishedMarker = folder.resolve("metastore.unfinished");
  }

  boolean exists() {
    return Files.exists(metastore) && !Files.exists(unfinishedMarker);
  }

  boolean hasBeenOpened() {
    return hasBeenOpened;
  }

  /**
   * Deletes a metastore whose creation was interrupted, because Derby will neither open nor replace
   * it. If the home has moved, this updates the table locations before Hive reads any.
   */
  @Override
  public void open() throws IOException, SQLException {
    System.setProperty("derby.system.home", String.valueOf(metastore.getParent()));
    if (Files.exists(unfinishedMarker) && Files.exists(metastore)) {
      try (Stream<Path> files = Files.walk(metastore)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).collect(Collectors.toList())) {
          Files.delete(file);
        }
      }
    }
    if (!Files.exists(metastore)) {
      System.err.println("Creating the metastore.");
      Files.write(unfinishedMarker, new byte[0]);
      isBeingCreated = true;
    } else {
      try (Connection connection = boot()) {
        if (!hasBeenOpened) {
          WarehouseRelocation.apply(connection, metastore.resolveSibling("warehouse"), System.err);
        }
      }
    }
    hasBeenOpened = true;
  }

  /**
   * A process that is killed loses its lease a moment before it loses Derby's own lock, so that
   * lock is waited for too.
   */
  private Connection boot() throws SQLException {
    for (int tries = 1; ; tries++) {
      try {
        return connect();
      } catch (SQLException e) {
        SQLException cause = e.getNextException();
        if (cause == null || !"XSDB6".equals(cause.getSQLState()) || tries == MAX_BOOT_TRIES) {
          throw e;
        }
        if (tries == SILENT_BOOT_TRIES) {
          System.err.println(DatabaseLease.WAITING);
        }
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
      }
    }
  }

  void markCreated() throws IOException {
    if (isBeingCreated) {
      Files.delete(unfinishedMarker);
      isBeingCreated = false;
    }
  }

  @Override
  public boolean isComplete() {
    return !isBeingCreated;
  }

  @Override
  public Connection connect() throws SQLException {
    return connect(isBeingCreated ? URL + ";create=true" : URL);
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

  @Override
  public void close() throws SQLException {
    try {
      connect(URL + ";shutdown=true").close();
    } catch (SQLException e) {
      // Derby throws an exception even when it has shut the database down, or had not opened it.
      if (!"08006".equals(e.getSQLState()) && !"XJ004".equals(e.getSQLState())) {
        throw e;
      }
    }
  }
}
