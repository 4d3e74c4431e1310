package dev.headway.runners.hive;

import java.util.Map;
import java.util.Optional;

/**
 * What Spark has recorded about a table or a view in the metastore, and what Hive therefore cannot
 * do with it. Each refusal is of a statement that would otherwise give wrong rows, now or later.
 */
final class SparkTable {
  static final String HOW_TO_SHARE =
      "To share a table, create it with USING parquet, USING orc or STORED AS, and with types that Hive has.";

  /** The input format that Spark records in place of one that it cannot describe to Hive. */
  private static final String PLACEHOLDER_FORMAT = "SequenceFileInputFormat";

  private final String name;
  private final Map<String, String> properties;
  private final String inputFormat;

  SparkTable(String name, Map<String, String> properties, String inputFormat) {
    this.name = name;
    this.properties = properties;
    this.inputFormat = inputFormat;
  }

  private String provider() {
    return properties.getOrDefault("spark.sql.sources.provider", "hive");
  }

  /**
   * Returns whether Spark reads the table with its own code, and by its own copy of the definition.
   */
  boolean isDataSource() {
    return !provider().equalsIgnoreCase("hive");
  }

  Optional<String> refusalToRead(String currentDatabase) {
    String viewDatabase = properties.get("view.catalogAndNamespace.part.1");
    if (viewDatabase != null && !viewDatabase.equalsIgnoreCase(currentDatabase)) {
      return Optional.of(
          "Spark created the view "
              + name
              + " while its current database was "
              + viewDatabase
              + ", and Hive would look for the view's tables in "
              + currentDatabase
              + ". Run USE "
              + viewDatabase
              + " first, or create the view in Hive.");
    }
    // Spark supplies such a value itself for the files that were written before the column existed.
    if (isDataSource()
        && properties.values().stream().anyMatch(value -> value.contains("\"EXISTS_DEFAULT\""))) {
      return Optional.of(
          "Hive cannot read "
              + name
              + ", because it would ignore the DEFAULT that a column has in Spark. Copy it with Spark to a table that has no default values.");
    }
    return refusalOfFormat();
  }

  Optional<String> refusalToWrite() {
    if (isDataSource() && properties.containsKey("spark.sql.sources.schema.numBuckets")) {
      return Optional.of(
          "Hive cannot write to "
              + name
              + ", because Spark has divided it into buckets in its own way. Write to it with Spark.");
    }
    return refusalOfFormat();
  }

  Optional<String> refusalToAlter() {
    return isDataSource()
        ? Optional.of(
            "Spark keeps its own copy of the columns and the location of "
                + name
                + ", and would not see this change. Make it with Spark.")
        : Optional.empty();
  }

  private Optional<String> refusalOfFormat() {
    return isDataSource() && inputFormat.endsWith(PLACEHOLDER_FORMAT)
        ? Optional.of(
            "Only Spark can use the table "
                + name
                + ", which it created with USING "
                + provider()
                + ". "
                + HOW_TO_SHARE)
        : Optional.empty();
  }
}
