package dev.headway.runners.spark.catalog;

import dev.headway.runners.metastore.MetastoreDriver;
import dev.headway.runners.metastore.TableLocks;
import dev.headway.runners.metastore.Warehouse;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The Spark settings with which a session shares the home's tables with Hive. */
final class CatalogSettings {
  static final String IMPLEMENTATION = "spark.sql.catalogImplementation";
  static final String WAREHOUSE = "spark.sql.warehouse.dir";

  private static final String PACKAGE = "dev.headway.runners.spark.catalog.";
  private static final String DRIVER = "javax.jdo.option.ConnectionDriverName";

  /** The job type's SparkCatalog applies the same rule to the settings in a job's properties. */
  private static final Pattern OWN_CHOICE =
      Pattern.compile(
          "spark\\.sql\\.(warehouse\\.dir|catalog\\.spark_catalog|hive\\.metastore\\.(version|jars))"
              + "|(spark\\.(hadoop\\.)?)?(hive\\.metastore\\.(uris|warehouse\\.dir)|javax\\.jdo\\..*)");

  private CatalogSettings() {}

  /**
   * Returns a key with which the application chooses a catalog, a metastore or a warehouse of its
   * own. Enabling Hive support is not such a choice.
   */
  static Optional<String> ownChoice(Map<String, String> settings) {
    if (!settings.getOrDefault(IMPLEMENTATION, "hive").equals("hive")) {
      return Optional.of(IMPLEMENTATION);
    }
    return settings.keySet().stream()
        .filter(key -> OWN_CHOICE.matcher(key).matches())
        .sorted()
        .findFirst();
  }

  static boolean areAppliedTo(Map<String, String> settings) {
    return MetastoreDriver.class.getName().equals(settings.get(DRIVER));
  }

  /**
   * Returns the settings. The keys of Hive and Hadoop have no {@code spark.hadoop.} prefix, so they
   * reach the metastore's client and Spark SQL, but do not change how RDDs read files.
   */
  static Map<String, String> of(HomeMetastore metastore) {
    Map<String, String> settings = new HashMap<>();
    settings.put(IMPLEMENTATION, "hive");
    settings.put(WAREHOUSE, "file:" + metastore.folder().resolve("warehouse"));

    // The metastore runs on the Hive engine's jars and hive-site.xml, in a class loader of its own.
    settings.put("spark.sql.hive.metastore.version", metastore.hiveVersion());
    settings.put("spark.sql.hive.metastore.jars", metastore.classPath());
    settings.put(
        "spark.sql.hive.metastore.sharedPrefixes",
        Stream.of(MetastoreDriver.class, Warehouse.class, TableLocks.class)
            .map(Class::getName)
            .collect(Collectors.joining(",")));
    settings.putAll(Warehouse.metastoreSettings());
    // Spark runs no query on Hive, and warns about the engine's choice of Tez.
    settings.put("hive.execution.engine", "mr");
    // These classes are named in text, because only the metastore's class loader can load them.
    settings.put("hive.metastore.alter.impl", PACKAGE + "CascadingAlterHandler");
    settings.put("metastore.metadata.transformer.class", PACKAGE + "ManagedTableTransformer");

    // Hive reads the subfolders of a table, and writes some for UNION ALL. Spark's own readers of
    // ORC and Parquet skip them without an error.
    settings.put("spark.sql.hive.convertMetastoreOrc", "false");
    settings.put("spark.sql.hive.convertMetastoreParquet", "false");
    settings.put("mapreduce.input.fileinputformat.input.dir.recursive", "true");
    // This is the default of Hive 4, but not of the Hive 2 with which Spark writes Hive's tables.
    settings.put("hive.exec.dynamic.partition.mode", "nonstrict");
    return settings;
  }
}
