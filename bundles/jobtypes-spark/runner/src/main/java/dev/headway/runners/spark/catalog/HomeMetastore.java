package dev.headway.runners.spark.catalog;

import static java.util.Objects.requireNonNull;

import dev.headway.runners.metastore.Warehouse;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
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

  /** Tells the JVM where the metastore is. This neither locks nor opens it. */
  void register() {
    try {
      boolean isFirst = !Warehouse.current().isPresent();
      Warehouse.configure(
          folder(), Paths.get(System.getProperty("java.io.tmpdir"), "hive"), this::isolatedLoader);
      if (isFirst) {
        Runtime.getRuntime().addShutdownHook(new Thread(Warehouse::close));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns a loader that does not see Spark's jars, which include a later release of Derby. */
  private ClassLoader isolatedLoader() {
    String[] entries = classPath().split(File.pathSeparator, -1);
    URL[] urls = new URL[entries.length];
    for (int i = 0; i < entries.length; i++) {
      try {
        urls[i] = new File(entries[i]).toURI().toURL();
      } catch (MalformedURLException e) {
        throw new UncheckedIOException(e);
      }
    }
    return new URLClassLoader(urls, ClassLoader.getSystemClassLoader().getParent());
  }

  private String required(String key) {
    return requireNonNull(settings.get(PREFIX + key), PREFIX + key);
  }
}
