package dev.headway.runners.metastore;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptTablesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT * FROM Orders o JOIN `shop`.`towns` t | {default=false, default.orders=false, shop=false, shop.towns=false}
          USE shop; INSERT OVERWRITE TABLE daily SELECT * FROM daily | {shop=false, shop.daily=true}
          CREATE EXTERNAL TABLE IF NOT EXISTS a.b (n INT) | {a=false, a.b=true}
          LOAD DATA LOCAL INPATH 'x' OVERWRITE INTO TABLE spark_catalog.a.b | {a=false, a.b=true}
          ALTER TABLE a.b RENAME TO a.c | {a=false, a.b=true, a.c=true}
          CREATE TEMPORARY TABLE x (n INT); INSERT INTO x SELECT * FROM x; DROP TABLE x | {}
          INSERT OVERWRITE LOCAL DIRECTORY 'out' SELECT 1; SHOW CREATE TABLE t | {}
          SELECT * FROM a.b; DROP DATABASE IF EXISTS a CASCADE | {a=true, a.b=false}
          """)
  void aScriptReservesWhatItNames(String script, String expected) {
    assertThat(ScriptTables.of(List.of(script.split(";", -1))).names()).hasToString(expected);
  }
}
