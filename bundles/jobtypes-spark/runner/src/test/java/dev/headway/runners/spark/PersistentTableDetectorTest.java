package dev.headway.runners.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PersistentTableDetectorTest {
  private static List<String> persistentTables(String script) {
    List<String> statements = List.of(script.split("; "));
    PersistentTableDetector tables = new PersistentTableDetector(statements);
    return IntStream.range(0, statements.size())
        .boxed()
        .flatMap(index -> tables.persistentTableCreatedBy(index).stream())
        .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE sales AS SELECT 1",
        "DROP TABLE IF EXISTS sales; create table sales (n INT); INSERT INTO TABLE default.sales VALUES (1); SELECT * FROM sales_old",
        "CREATE TABLE step AS SELECT 1; CREATE TABLE sales AS SELECT * FROM step",
        "CREATE TABLE IF NOT EXISTS sales (n INT); INSERT INTO sales VALUES (1); SELECT sum(n) FROM sales"
      })
  void aResultOrAGrowingTableIsPersistent(String script) {
    assertThat(persistentTables(script)).containsExactly("sales");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE shop.`sales` AS SELECT 1; SELECT * FROM shop.SALES",
        "CREATE TABLE sales (n INT); INSERT INTO sales VALUES (1); CREATE VIEW v AS SELECT * FROM sales",
        "CREATE TABLE IF NOT EXISTS sales (n INT); INSERT OVERWRITE sales VALUES (1); SELECT * FROM sales",
        "CREATE TABLE IF NOT EXISTS sales (n INT); INSERT INTO sales VALUES (1); DROP TABLE sales",
        "CREATE TEMPORARY VIEW sales AS SELECT 1"
      })
  void anIntermediateTableIsNotPersistent(String script) {
    assertThat(persistentTables(script)).isEmpty();
  }
}
