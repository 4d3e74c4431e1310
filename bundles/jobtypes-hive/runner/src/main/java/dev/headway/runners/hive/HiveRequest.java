package dev.headway.runners.hive;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;

/**
 * The parameters that the job type passes to the runner. They are passed in a file, because any
 * account can read a process's command line.
 */
final class HiveRequest {
  private static final String DRIVER_PREFIX = "driver.";

  private final Properties values;

  HiveRequest(Properties values) {
    this.values = values;
  }

  static HiveRequest read(Path file) throws IOException {
    Properties values = new Properties();
    try (InputStream in = Files.newInputStream(file)) {
      values.load(in);
    }
    return new HiveRequest(values);
  }

  Path script() {
    return Paths.get(required("script"));
  }

  /** Returns the name of the script to use in messages. */
  String scriptName() {
    return values.getProperty("script.name", required("script"));
  }

  /** Returns the data folder of the embedded Hive, or empty if the job runs on a HiveServer2. */
  Optional<Path> warehouse() {
    return Optional.ofNullable(values.getProperty("warehouse")).map(Paths::get);
  }

  String url() {
    return required("url");
  }

  long loginSeconds() {
    return Long.parseLong(required("login.seconds"));
  }

  boolean debug() {
    return Boolean.parseBoolean(values.getProperty("debug"));
  }

  /**
   * Returns the user, the password and the variables, with the keys that the JDBC driver expects.
   */
  Properties driverProperties() {
    Properties properties = new Properties();
    for (String key : values.stringPropertyNames()) {
      if (key.startsWith(DRIVER_PREFIX)) {
        properties.setProperty(key.substring(DRIVER_PREFIX.length()), values.getProperty(key));
      }
    }
    return properties;
  }

  /** Returns the job's variables by the names that a script uses, such as {@code hivevar:day}. */
  Map<String, String> variables() {
    Properties properties = driverProperties();
    return properties.stringPropertyNames().stream()
        .filter(key -> key.startsWith("hivevar:") || key.startsWith("hiveconf:"))
        .collect(Collectors.toMap(key -> key, properties::getProperty));
  }

  private String required(String key) {
    return requireNonNull(values.getProperty(key), key);
  }
}
