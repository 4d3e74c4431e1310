package dev.headway.runners.hive;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SparkTableTest {
  private static final String PROVIDER = "spark.sql.sources.provider";
  private static final String BUCKETS = "spark.sql.sources.schema.numBuckets";
  private static final String PARQUET =
      "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat";
  private static final String SEQUENCE = "org.apache.hadoop.mapred.SequenceFileInputFormat";

  private static SparkTable table(Map<String, String> properties, String inputFormat) {
    return new SparkTable("shop.t", properties, inputFormat);
  }

  @Test
  void hivesOwnTablesAreNeverRefused() {
    SparkTable table = table(Map.of(BUCKETS, "4"), SEQUENCE);

    assertThat(table.refusalToRead("default")).isEmpty();
    assertThat(table.refusalToWrite()).isEmpty();
    assertThat(table.refusalToAlter()).isEmpty();
  }

  @Test
  void aDataSourceIsReadAndWrittenButNotAltered() {
    SparkTable table = table(Map.of(PROVIDER, "parquet"), PARQUET);

    assertThat(table.refusalToRead("default")).isEmpty();
    assertThat(table.refusalToWrite()).isEmpty();
    assertThat(table.refusalToAlter()).get().asString().contains("shop.t", "Make it with Spark");
  }

  @Test
  void aFormatThatOnlySparkKnowsIsNeitherReadNorWritten() {
    SparkTable table = table(Map.of(PROVIDER, "json"), SEQUENCE);

    assertThat(table.refusalToRead("shop")).get().asString().contains("shop.t", "USING json");
    assertThat(table.refusalToWrite()).isEqualTo(table.refusalToRead("shop"));
  }

  @Test
  void sparksBucketsAreReadButNotWritten() {
    SparkTable table = table(Map.of(PROVIDER, "parquet", BUCKETS, "4"), PARQUET);

    assertThat(table.refusalToRead("shop")).isEmpty();
    assertThat(table.refusalToWrite()).get().asString().contains("buckets");
  }

  @Test
  void aColumnWithADefaultValueIsNotRead() {
    String schema = "{\"name\":\"b\",\"metadata\":{\"EXISTS_DEFAULT\":\"5\"}}";
    SparkTable table =
        table(Map.of(PROVIDER, "parquet", "spark.sql.sources.schema", schema), PARQUET);

    assertThat(table.refusalToRead("shop")).get().asString().contains("DEFAULT");
  }

  @Test
  void aViewIsReadOnlyFromTheDatabaseThatSparkCreatedItFrom() {
    SparkTable view = table(Map.of("view.catalogAndNamespace.part.1", "shop"), SEQUENCE);

    assertThat(view.refusalToRead("SHOP")).isEmpty();
    assertThat(view.refusalToRead("default")).get().asString().contains("Run USE shop first");
  }

  @Test
  void aMissingColumnOfSuchATableSaysHowToShareIt() {
    SQLException error =
        new SQLException(
            "Line 1:7 Invalid table alias or column reference 'a': (possible column names are: col)");

    assertThat(new HiveStatement("job.hql", 3, "SELECT a FROM t").failure(error))
        .hasMessageStartingWith("job.hql, line 3: ")
        .hasMessageEndingWith(SparkTable.HOW_TO_SHARE);
  }
}
