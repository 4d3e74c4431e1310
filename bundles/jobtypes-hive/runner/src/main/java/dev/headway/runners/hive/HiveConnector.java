package dev.headway.runners.hive;

import dev.headway.runners.JobFailure;
import dev.headway.runners.Runner;
import dev.headway.runners.metastore.Warehouse;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Opens a JDBC connection to Hive. Its error messages never reveal the credentials in the URL. */
final class HiveConnector {
  private static final String DRIVER = "org.apache.hive.jdbc.HiveDriver";
  private static final String SCHEME = "jdbc:hive2://";
  private static final Pattern SECRET =
      Pattern.compile("(?i)[;?#][^;?#=]*(?:password|passwd|secret|token|jwt|user)=([^;?#]+)");

  private HiveConnector() {}

  static Connection embedded(HiveRequest request) throws JobFailure {
    Properties properties = request.driverProperties();
    Warehouse.metastoreSettings()
        .forEach((key, value) -> properties.putIfAbsent("hiveconf:" + key, value));
    try {
      // Without the slash, the driver ignores the properties.
      return connect(SCHEME + "/", properties);
    } catch (SQLException e) {
      throw new JobFailure("Embedded Hive could not start: " + Runner.describe(e));
    }
  }

  static Connection remote(HiveRequest request) throws JobFailure, InterruptedException {
    // Connect on another thread in order to time out. The driver's own login timeout would also
    // abort every later call that takes as long.
    FutureTask<Connection> login =
        new FutureTask<>(() -> connect(request.url(), request.driverProperties()));
    new Thread(login, "login").start();
    String server = "HiveServer2 at " + address(request.url());
    try {
      return login.get(request.loginSeconds(), TimeUnit.SECONDS);
    } catch (TimeoutException e) {
      throw new JobFailure(
          server + " did not answer within " + request.loginSeconds() + " s (hive.login.timeout).");
    } catch (ExecutionException e) {
      throw new JobFailure(
          "Could not connect to " + server + ": " + failureReason(e, request.url()));
    }
  }

  private static Connection connect(String url, Properties properties)
      throws SQLException, JobFailure {
    try {
      // DriverManager is avoided because, after a failure, it would pass the password to other
      // drivers.
      return Class.forName(DRIVER)
          .asSubclass(Driver.class)
          .getConstructor()
          .newInstance()
          .connect(url, properties);
    } catch (ReflectiveOperationException e) {
      throw new JobFailure("Hive's JDBC driver could not be loaded: " + Runner.describe(e));
    }
  }

  /** Returns only the hosts and ports of a JDBC URL. */
  static String address(String url) {
    return url.substring(SCHEME.length()).split("[/;?#]", 2)[0];
  }

  /**
   * Returns the message of the root cause, which is the most informative. The driver often quotes
   * the URL, so the URL's credentials are masked.
   */
  static String failureReason(Throwable thrown, String url) {
    Throwable root = thrown;
    while (root.getCause() != null && root.getCause().getMessage() != null) {
      root = root.getCause();
    }
    String message = String.valueOf(root.getMessage()).replace(url, SCHEME + address(url));
    Matcher secret = SECRET.matcher(url);
    while (secret.find()) {
      message = message.replace("=" + secret.group(1), "=********");
    }
    return root instanceof UnknownHostException ? "There is no host " + message : message;
  }
}
