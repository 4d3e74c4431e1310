package dev.headway.runners;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;

/**
 * The values that a job type has written for its runner. They are passed in a file, because any
 * account can read a process's command line.
 */
public final class RequestValues {
  private final Properties values;

  public RequestValues(Properties values) {
    this.values = values;
  }

  public static RequestValues read(Path file) throws IOException {
    Properties values = new Properties();
    try (InputStream in = Files.newInputStream(file)) {
      values.load(in);
    }
    return new RequestValues(values);
  }

  public String required(String key) {
    return requireNonNull(values.getProperty(key), key);
  }

  public Optional<String> optional(String key) {
    return Optional.ofNullable(values.getProperty(key));
  }

  public boolean flag(String key) {
    return Boolean.parseBoolean(values.getProperty(key));
  }

  /** Returns the values whose keys start with the prefix, by the rest of their keys. */
  public Map<String, String> under(String prefix) {
    Map<String, String> found = new TreeMap<>();
    for (String key : values.stringPropertyNames()) {
      if (key.startsWith(prefix)) {
        found.put(key.substring(prefix.length()), values.getProperty(key));
      }
    }
    return found;
  }
}
