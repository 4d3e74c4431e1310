package dev.headway.runners.jdbc;

import static java.util.Objects.requireNonNull;

import dev.headway.runners.JobFailure;
import dev.headway.runners.RequestValues;
import dev.headway.runners.Runner;
import java.io.IOException;
import java.io.PrintStream;
import java.net.UnknownHostException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Opens a JDBC connection. No message quotes the URL, which may contain a password. */
final class JdbcConnector {
  private static final int LOGIN_SECONDS = 30;

  private JdbcConnector() {}

  /**
   * Waits until no other job has the run's own database open, because DuckDB allows one process at
   * a time. Closing the channel ends the turn.
   */
  static FileChannel awaitTurn(Path lockFile, PrintStream out) throws IOException {
    FileChannel lock =
        FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (lock.tryLock() == null) {
      out.println("Waiting for another sql job that has the same DuckDB file open.");
      var unused = lock.lock();
    }
    return lock;
  }

  static Connection open(RequestValues request) throws JobFailure, InterruptedException {
    String url = request.required("url");
    String subject =
        request
            .optional("connection")
            .map(name -> "through the connection " + name)
            .orElse("to DuckDB");
    Properties properties = defaults(request, url);
    properties.putAll(request.under("driver."));
    // Connect on another thread in order to time out, because drivers differ in what their own
    // limits cover.
    FutureTask<Connection> login = new FutureTask<>(() -> connect(url, properties));
    new Thread(login, "login").start();
    try {
      return login.get(LOGIN_SECONDS, TimeUnit.SECONDS);
    } catch (TimeoutException e) {
      throw new JobFailure(
          "Could not connect %s: there was no answer within %d s."
              .formatted(subject, LOGIN_SECONDS));
    } catch (ExecutionException e) {
      throw new JobFailure(
          "Could not connect %s: %s"
              .formatted(subject, reason(requireNonNull(e.getCause())).replace(url, "its URL")));
    }
  }

  private static Properties defaults(RequestValues request, String url) {
    Properties properties = new Properties();
    boolean isProbe = request.flag("probe");
    switch (DatabaseKind.of(url)) {
      case POSTGRESQL -> properties.put("ApplicationName", request.required("application"));
      // By default the driver writes parameters into the text of a statement, and reads small
      // numbers as flags or dates.
      case MARIADB ->
          properties.putAll(
              Map.of(
                  "useServerPrepStmts",
                  "true",
                  "tinyInt1isBit",
                  "false",
                  "yearIsDateType",
                  "false"));
      // A test must not create the file that a mistyped URL names.
      case SQLITE ->
          properties.putAll(isProbe ? Map.of("open_mode", "1") : Map.of("busy_timeout", "60000"));
      case DUCKDB ->
          properties.putAll(
              isProbe && !url.matches("jdbc:duckdb:(:?memory:.*)?")
                  ? Map.of("duckdb.read_only", "true")
                  : Map.of());
      default -> {}
    }
    // A setting in the URL is the admin's choice.
    properties.keySet().removeIf(key -> url.contains(key + "="));
    return properties;
  }

  /**
   * DriverManager is avoided because, after a failure, it would pass the password to other drivers.
   */
  static Connection connect(String url, Properties properties) throws SQLException {
    for (Driver driver : ServiceLoader.load(Driver.class)) {
      if (driver.acceptsURL(url)) {
        return driver.connect(url, properties);
      }
    }
    throw new SQLException(
        "No driver accepts its URL. Check the URL's form, and the connection's driver if it names one.");
  }

  private static String reason(Throwable thrown) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof UnknownHostException) {
        return "There is no host " + cause.getMessage() + ".";
      }
    }
    return thrown instanceof SQLException
        ? String.valueOf(thrown.getMessage())
        : Runner.describe(thrown);
  }
}
