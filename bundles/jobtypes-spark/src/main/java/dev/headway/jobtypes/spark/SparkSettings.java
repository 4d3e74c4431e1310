package dev.headway.jobtypes.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.PropertyDescription;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.PropertyValues;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The effective Spark settings of a job: a file of defaults, overridden by the job's settings, plus
 * those that Headway adds. The file is read here so that Headway's defaults do not override the
 * site's.
 */
final class SparkSettings {
  static final String DRIVER_CLASS_PATH = "spark.driver.extraClassPath";

  private static final String FILE = "properties-file";

  static final List<PropertyDescription> PROPERTIES =
      List.of(
          PropertyDescription.optional("conf.K", "Sets Spark's setting K."),
          PropertyDescription.optional(
              FILE, "A file of settings, read in place of spark-defaults.conf."));

  private final Optional<Path> ownFile;
  private final Properties defaults = new Properties();
  private final SortedMap<String, String> overrides = new TreeMap<>();

  private boolean hasOwnClassPath;

  private SparkSettings(Optional<Path> ownFile) {
    this.ownFile = ownFile;
  }

  static SparkSettings of(TaskContext task, Optional<Path> configuration)
      throws InvalidJobException, IOException {
    Optional<String> name = task.property(FILE);
    SparkSettings settings =
        new SparkSettings(
            name.isPresent()
                ? Optional.of(PropertyValues.file(task, FILE, name.get()))
                : Optional.empty());
    Optional<Path> site =
        configuration.map(folder -> folder.resolve("spark-defaults.conf")).filter(Files::exists);
    if (site.isPresent()
        && (name.isEmpty() || PropertyValues.isTrue(task.property("flag.load-spark-defaults")))) {
      settings.read(task, site.get());
    }
    if (settings.ownFile.isPresent()) {
      settings.read(task, settings.ownFile.get());
    }
    task.propertiesUnder("hadoop-inject.")
        .forEach((key, value) -> settings.set("spark.hadoop." + key, value));
    settings.overrides.putAll(task.propertiesUnder("conf."));
    settings.hasOwnClassPath =
        task.property("driver-class-path").or(() -> settings.get(DRIVER_CLASS_PATH)).isPresent();
    return settings;
  }

  private void read(TaskContext task, Path file) throws InvalidJobException, IOException {
    try (Reader reader = new InputStreamReader(task.open(file), UTF_8)) {
      defaults.load(reader);
    } catch (IllegalArgumentException e) {
      throw new InvalidJobException(
          "%s cannot be read as Spark's settings: %s".formatted(file, e.getMessage()));
    }
  }

  /** Returns whether the job or the site puts entries on the driver's class path. */
  boolean hasOwnClassPath() {
    return hasOwnClassPath;
  }

  Optional<String> get(String key) {
    return Optional.ofNullable(overrides.getOrDefault(key, defaults.getProperty(key)))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  /**
   * Returns the settings whose keys start with the prefix. The keys of the result include the
   * prefix.
   */
  Map<String, String> startingWith(String prefix) {
    Map<String, String> found = new TreeMap<>();
    Stream.concat(defaults.stringPropertyNames().stream(), overrides.keySet().stream())
        .filter(key -> key.startsWith(prefix))
        .forEach(key -> get(key).ifPresent(value -> found.put(key, value)));
    return found;
  }

  /** Sets a value, unless the job or the file of defaults has set the key. */
  void setIfUnset(String key, String value) {
    if (get(key).isEmpty()) {
      set(key, value);
    }
  }

  /**
   * Sets a value, unless the job has set the key. It overrides the file of defaults. Returns the
   * effective value.
   */
  String setUnlessJobSets(String key, String value) {
    return overrides.computeIfAbsent(key, absent -> value).strip();
  }

  void set(String key, String value) {
    overrides.put(key, value);
  }

  List<String> arguments() {
    List<String> arguments = new ArrayList<>();
    ownFile.ifPresent(file -> arguments.addAll(List.of("--" + FILE, file.toString())));
    overrides.forEach((key, value) -> arguments.addAll(List.of("--conf", key + "=" + value)));
    return arguments;
  }
}
