package dev.headway.runners.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SqlOnDuckDbTest extends SqlContract {
  @Override
  String url() {
    return "jdbc:duckdb:" + folder.resolve("shop.duckdb");
  }

  @Override
  String endlessQuery() {
    return "SELECT max(hash(range)) FROM range(100000000000000)";
  }

  @Override
  Optional<Boolean> isEndlessQueryRunning() {
    return Optional.empty();
  }

  @Test
  void aQueryReadsTheFileThatAParameterNames() throws Exception {
    Path file = Files.writeString(folder.resolve("it's.csv"), "n\n1\n2\n");

    assertThat(
            job("SELECT sum(n) AS total, {'k':1}.k AS k FROM read_csv(:file)")
                .with("param.file", file.toString())
                .run())
        .isEqualTo(Map.of("total", "3", "k", "1"));
  }

  @Test
  void aFailureNamesTheLineInsideItsStatement() throws Exception {
    assertThat(job("SELECT 1;\nSELECT 1,\n  nmae\nFROM range(1)").failure())
        .startsWith("s.sql, line 3: ")
        .contains("nmae");
  }

  @Test
  void nestedAndBinaryValuesAreWrittenSoThatOtherDatabasesReadThem() throws Exception {
    Path file = folder.resolve("a.csv");
    job("SELECT ['a', NULL] AS list, unhex('00ff') AS bytes").exporting(file).run();

    assertThat(file).hasContent("list,bytes\n\"[\"\"a\"\",null]\",\\x00ff\n");
  }

  @Test
  void aFractionInParquetIsNotRoundedIntoAWholeNumber() throws Exception {
    Path file = folder.resolve("a.parquet");
    job("SELECT 1.5 AS id").exporting(file).run();

    assertThat(job().importing(file, newTable()).failure())
        .contains("row 1: id is '1.5', which is not a whole number");
  }

  @Test
  void aFolderOfParquetFilesIsImportedWholeOrRefused() throws Exception {
    Path parts = Files.createDirectory(folder.resolve("a.parquet"));
    Files.createFile(parts.resolve("_SUCCESS"));
    assertThat(job().importing(parts, newTable()).failure()).contains("no file of rows");

    job("SELECT 1 AS id").exporting(parts.resolve("part-0.parquet")).run();
    job("SELECT 'b' AS name, 2 AS id").exporting(parts.resolve("part-1.parquet")).run();
    String table = newTable();
    job().importing(parts, table).run();
    assertThat(job("SELECT sum(id) AS ids, max(name) AS name FROM " + table).run())
        .isEqualTo(Map.of("ids", "3", "name", "b"));

    Files.createDirectory(parts.resolve("day=1"));
    assertThat(job().importing(parts, table).failure()).contains("has subfolders");
  }

  @Test
  void aScriptAsPeopleSaveItGivesTheSameResult() throws Exception {
    assertThat(job("\uFEFF-- é\r\nSELECT 1;\r\nSELECT 'é' AS a\r\n").run())
        .isEqualTo(Map.of("a", "é"));
    assertThat(job().script("SELECT 'é'".getBytes(ISO_8859_1)).failure())
        .contains("s.sql", "UTF-8");
    assertThat(job("-- nothing\n;").failure()).isEqualTo("s.sql has no statement.");
  }
}
