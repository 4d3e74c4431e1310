package dev.headway.runners.spark.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogSettingsTest {
  @ParameterizedTest
  @CsvSource({
    "spark.sql.catalogImplementation, in-memory",
    "spark.sql.warehouse.dir, /data",
    "spark.sql.catalog.spark_catalog, com.example.Catalog",
    "spark.sql.hive.metastore.version, 3.1.3",
    "hive.metastore.uris, thrift://metastore:9083",
    "spark.hadoop.javax.jdo.option.ConnectionURL, jdbc:derby:own"
  })
  void anApplicationsOwnCatalogIsRecognised(String key, String value) {
    assertThat(CatalogSettings.ownChoice(Map.of("spark.app.name", "a", key, value))).contains(key);
  }

  @ParameterizedTest
  @CsvSource({
    "spark.sql.catalogImplementation, hive",
    "spark.sql.catalog.lake, com.example.Catalog",
    "spark.sql.hive.metastorePartitionPruning, false",
    "hive.exec.dynamic.partition.mode, strict"
  })
  void otherSettingsKeepTheHomesCatalog(String key, String value) {
    assertThat(CatalogSettings.ownChoice(Map.of(key, value))).isEmpty();
  }
}
