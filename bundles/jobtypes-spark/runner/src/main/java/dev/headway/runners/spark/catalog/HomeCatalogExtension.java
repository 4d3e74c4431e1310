package dev.headway.runners.spark.catalog;

import java.nio.file.Files;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.apache.spark.util.VersionUtils;
import scala.Tuple2;
import scala.runtime.BoxedUnit;

/**
 * Makes the home's metastore the catalog of a new Spark session. This happens in the driver and not
 * on the command line, because only the driver knows the release of a pyspark package and the
 * settings that the application makes in its code.
 */
public final class HomeCatalogExtension implements SparkSessionExtensionsProvider {
  /** Earlier releases of Spark have no client for the metastore of Hive 4. */
  private static final int OLDEST_SPARK = 4;

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    SparkConf conf = SparkEnv.get().conf();
    Map<String, String> current = currentSettings();
    HomeMetastore metastore = HomeMetastore.of(current);
    // An application can create several sessions from one context, and they share its settings.
    if (!CatalogSettings.areAppliedTo(current)) {
      Optional<String> obstacle = obstacle(current);
      if (!obstacle.isPresent() && !Files.isWritable(metastore.folder())) {
        obstacle = Optional.of("its account cannot write to " + metastore.folder() + ".");
        useTemporaryWarehouse(conf);
      }
      if (obstacle.isPresent()) {
        System.err.println("This job does not use the home's tables, because " + obstacle.get());
        return BoxedUnit.UNIT;
      }
      CatalogSettings.of(metastore).forEach(conf::setIfMissing);
    }
    metastore.register();
    WriteLockRule.injectInto(extensions);
    FileQueryRule.injectInto(extensions);
    ForeignParquetRule.injectInto(extensions);
    new HiveScanRule().injectInto(extensions);
    new EarlyTimeRule().injectInto(extensions);
    new LocalTimestampRule().injectInto(extensions);
    return BoxedUnit.UNIT;
  }

  /** Sets the metastore's system properties again, which a warm JVM has removed after a job. */
  public static void registerAgain() {
    Map<String, String> current = currentSettings();
    if (CatalogSettings.areAppliedTo(current)) {
      HomeMetastore.of(current).register();
    }
  }

  private static Map<String, String> currentSettings() {
    return Arrays.stream(SparkEnv.get().conf().getAll())
        .collect(Collectors.toMap(Tuple2::_1, Tuple2::_2));
  }

  /** Table files that outlived a catalog in memory would stop a retry from creating the tables. */
  private static void useTemporaryWarehouse(SparkConf conf) {
    if (!conf.contains(CatalogSettings.IMPLEMENTATION)) {
      conf.set(
          CatalogSettings.WAREHOUSE, "file:" + System.getProperty("java.io.tmpdir") + "/warehouse");
    }
  }

  private static Optional<String> obstacle(Map<String, String> settings) {
    String version = org.apache.spark.package$.MODULE$.SPARK_VERSION();
    if (VersionUtils.majorVersion(version) < OLDEST_SPARK) {
      return Optional.of("that needs Spark 4 or later, and this is " + version + ".");
    }
    if (Thread.currentThread().getContextClassLoader().getResource("hive-site.xml") != null) {
      return Optional.of("it has a hive-site.xml on its class path.");
    }
    return CatalogSettings.ownChoice(settings).map(key -> "it sets " + key + ".");
  }
}
