package dev.headway.runners.spark.catalog;

import static java.util.Objects.requireNonNull;

import dev.headway.runners.metastore.Warehouse;
import java.io.File;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Paths;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The JDBC driver through which Spark's metastore reaches the home's database. It locks the
 * warehouse at the first connection, so a job that uses no table never waits for another job.
 *
 * <p>The state is static because the metastore creates its own instances. Every Spark context of
 * the JVM therefore shares one lock and one Derby.
 */
public final class MetastoreDriver implements Driver {
  static final String URL = "jdbc:headway:metastore";

  private static @Nullable HomeMetastore metastore;
  private static @Nullable Warehouse warehouse;
  private static boolean isRelocated;

  static {
    try {
      DriverManager.registerDriver(new MetastoreDriver());
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Tells the driver where the metastore is. This neither locks nor opens it. */
  static synchronized void register(HomeMetastore home) {
    metastore = home;
    Warehouse.configure(home.folder(), Paths.get(System.getProperty("java.io.tmpdir"), "hive"));
  }

  /** Records that the metastore is complete. */
  public static synchronized void markCreated() throws IOException {
    requireNonNull(warehouse).markCreated();
  }

  private static synchronized Warehouse warehouse() throws IOException, SQLException {
    if (warehouse == null) {
      HomeMetastore home = requireNonNull(metastore);
      warehouse = Warehouse.acquire(home.folder(), isolatedLoader(home), System.err);
      Runtime.getRuntime().addShutdownHook(new Thread(warehouse::shutDown));
    }
    // The metastore connects again after a failure, and must not then skip the relocation.
    if (!isRelocated) {
      warehouse.relocate(System.err);
      isRelocated = true;
    }
    return warehouse;
  }

  /** Returns a loader that does not see Spark's jars, which include a later release of Derby. */
  private static ClassLoader isolatedLoader(HomeMetastore home) throws MalformedURLException {
    String[] entries = home.classPathEntries();
    URL[] urls = new URL[entries.length];
    for (int i = 0; i < entries.length; i++) {
      urls[i] = new File(entries[i]).toURI().toURL();
    }
    return new URLClassLoader(urls, ClassLoader.getSystemClassLoader().getParent());
  }

  @Override
  public @Nullable Connection connect(String url, Properties properties) throws SQLException {
    try {
      return acceptsURL(url) ? warehouse().connect() : null;
    } catch (IOException e) {
      throw new SQLException("The home's metastore could not be opened: " + e, e);
    }
  }

  @Override
  public boolean acceptsURL(String url) {
    return URL.equals(url);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, Properties properties) {
    return new DriverPropertyInfo[0];
  }

  @Override
  public int getMajorVersion() {
    return 1;
  }

  @Override
  public int getMinorVersion() {
    return 0;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException();
  }
}
