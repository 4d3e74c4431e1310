package dev.headway.jobtypes.sql;

import dev.headway.core.jobtype.CommandContext;
import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.PropertyValues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * The database that a job runs on.
 *
 * @param request the values with which the runner connects
 * @param classPath the jars of its driver
 * @param mayBeWarm whether the driver is known to keep nothing of a connection that is closed
 */
record JdbcTarget(Map<String, String> request, List<String> classPath, boolean mayBeWarm) {
  static final String DATABASE = "sql.database";
  static final String DUCKDB = "duckdb";

  /** The pinned engine that has the driver, by the word after {@code jdbc:}. */
  private static final Map<String, String> ENGINES =
      Map.of(
          "postgresql",
          "postgresql",
          "mariadb",
          "mariadb",
          "mysql",
          "mariadb",
          "sqlite",
          "sqlite",
          DUCKDB,
          DUCKDB,
          "trino",
          "trino",
          "hive2",
          "hive-jdbc");

  /**
   * Hive's driver keeps its Hadoop login, and a pool or a pinned DuckDB, as for DuckLake, keeps its
   * sessions.
   */
  private static final Pattern KEEPS_STATE =
      Pattern.compile("(?i)^jdbc:(?:hive2|duckdb:(?:ducklake|md)):|[?&;](?:pool|jdbc_pin_db)\\b");

  static JdbcTarget of(TaskContext task) throws InvalidJobException, IOException {
    Optional<ConnectionSettings> connection = task.connection();
    if (connection.isPresent() && task.property(DATABASE).isPresent()) {
      throw new InvalidJobException(
          "The job has both a connection and sql.database, which is for DuckDB without one. Give it an empty value for the one that it should not use.");
    }
    if (connection.isPresent()) {
      return of(connection.get(), task);
    }
    List<String> driver = List.of(task.engine(DUCKDB).classPath().toString());
    Optional<String> name = task.property(DATABASE);
    if (name.filter(":memory:"::equals).isPresent()) {
      return new JdbcTarget(
          Map.of(
              "url",
              "jdbc:duckdb:",
              "driver.temp_directory",
              task.scratchDirectory().resolve("spill").toString()),
          driver,
          true);
    }
    Path file =
        name.map(given -> task.workingDirectory().resolve(given.replace('\0', ' ')))
            .orElse(task.runDirectory().resolve("headway.duckdb"))
            .normalize();
    // The runner starts in the working directory. The driver would read a semicolon or a question
    // mark in the path above it as the start of options.
    String relative = task.workingDirectory().relativize(file).toString();
    Map<String, String> request =
        new HashMap<>(Map.of("url", "jdbc:duckdb:./" + relative, "lock", file + ".lock"));
    if (file.toString().contains("?")) {
      // DuckDB would put its write-ahead log in a folder that does not exist, so each commit goes
      // to the file itself.
      request.putAll(
          Map.of(
              "driver.wal_autocheckpoint", "0b", "driver.auto_checkpoint_skip_wal_threshold", "0"));
    }
    return new JdbcTarget(request, driver, true);
  }

  static JdbcTarget of(ConnectionSettings connection, CommandContext context)
      throws InvalidJobException, IOException {
    String url = connection.url();
    if (!url.startsWith("jdbc:")) {
      throw new InvalidJobException(
          "The connection %s is not for SQL: its URL must start with jdbc:, as in jdbc:postgresql://db/shop. If the job inherits the key, give it an empty 'connection'."
              .formatted(connection.name()));
    }
    boolean isPinned = connection.driver().isEmpty();
    Map<String, String> request =
        new HashMap<>(
            Map.of(
                "connection",
                connection.name(),
                "url",
                isPinned ? url.replaceFirst("^jdbc:mysql:", "jdbc:mariadb:") : url));
    if (!connection.user().isEmpty()) {
      request.put("driver.user", connection.user());
    }
    if (!connection.password().isEmpty()) {
      request.put("driver.password", connection.password());
    }
    return new JdbcTarget(
        request,
        isPinned ? List.of(pinnedDriver(connection, context)) : ownDriver(connection, context),
        isPinned && !KEEPS_STATE.matcher(url).find());
  }

  private static String pinnedDriver(ConnectionSettings connection, CommandContext context)
      throws InvalidJobException, IOException {
    String scheme = connection.url().split(":", 3)[1];
    String engine = ENGINES.get(scheme);
    if (engine == null) {
      throw new InvalidJobException(
          "Headway has no driver for the jdbc:%s: of the connection %s. It has those for %s. Give the connection another with --driver."
              .formatted(
                  scheme, connection.name(), String.join(", ", new TreeSet<>(ENGINES.keySet()))));
    }
    return context.engine(engine).classPath().toString();
  }

  private static List<String> ownDriver(ConnectionSettings connection, CommandContext context)
      throws InvalidJobException, IOException {
    List<String> jars = new ArrayList<>();
    for (String entry : PropertyValues.items(Optional.of(connection.driver()))) {
      Path path = Path.of(entry);
      List<Path> found = Files.isRegularFile(path) ? List.of(path) : PropertyValues.jarsIn(path);
      if (found.isEmpty()) {
        throw new InvalidJobException(
            "The driver of the connection %s is %s, but this machine has no jar there."
                .formatted(connection.name(), entry));
      }
      context.allowReading(path);
      found.forEach(jar -> jars.add(jar.toString()));
    }
    return jars;
  }

  @Override
  public String toString() {
    return "JdbcTarget[its URL and its password are secret]";
  }
}
