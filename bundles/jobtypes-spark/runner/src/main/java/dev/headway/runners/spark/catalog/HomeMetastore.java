package dev.headway.runners.spark.catalog;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Map;

/** Where the home's metastore and the jars that run it are, as the job type has passed them. */
final class HomeMetastore {
  private static final String PREFIX = "spark.headway.metastore.";

  private final Map<String, String> settings;

  private HomeMetastore(Map<String, String> settings) {
    this.settings = settings;
  }

  static HomeMetastore of(Map<String, String> sparkSettings) {
    return new HomeMetastore(sparkSettings);
  }

  Path folder() {
    return Paths.get(required("folder"));
  }

  String hiveVersion() {
    return required("version");
  }

  /** Returns the Hive engine's configuration and jars, and the jar of this class. */
  String classPath() {
    return required("classPath");
  }

  String[] classPathEntries() {
    return classPath().split(File.pathSeparator, -1);
  }

  private String required(String key) {
    return requireNonNull(settings.get(PREFIX + key), PREFIX + key);
  }
}
