package dev.headway.tasktracker.attempt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.internal.secret.JobOutputs;
import dev.headway.tasktracker.launch.FileView;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobOutputReaderTest {
  @TempDir Path folder;

  @Test
  void everyValueBecomesAStringAndNumbersStayAsWritten() throws Exception {
    assertThat(
            read("{\"name\": \"报表\", \"price\": 1.50, \"id\": 12345678901234567890, \"ok\": true}"))
        .containsOnly(
            entry("name", "报表"),
            entry("price", "1.50"),
            entry("id", "12345678901234567890"),
            entry("ok", "true"));
  }

  @Test
  void listsAndObjectsArePassedOnAsJson() throws Exception {
    assertThat(read("{\"list\": [1, \"a\"], \"object\": {\"k\": 2}}"))
        .containsOnly(entry("list", "[1,\"a\"]"), entry("object", "{\"k\":2}"));
  }

  @Test
  void aByteOrderMarkAndWindowsLineEndsChangeNothing() throws Exception {
    assertThat(read("\uFEFF{\r\n  \"a\": 1\r\n}\r\n")).containsOnly(entry("a", "1"));
  }

  @Test
  void aJobNeedNotWriteAnything() throws Exception {
    assertThat(JobOutputReader.read(folder.resolve("missing"), () -> FileView.UNRESTRICTED))
        .isEmpty();
    assertThat(read("")).isEmpty();
    assertThat(read(" \n")).isEmpty();
  }

  @Test
  void aNullIsMarkedAsOne() throws Exception {
    assertThat(read("{\"a\": 1, \"b\": null}")).containsOnlyKeys("a", JobOutputs.nullMarker("b"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{\"n\": , \"target\": \"staging\"} | in the value of 'n'",
        "{\"n\": $rows} | in the value of 'n'",
        "{\"n\": NaN} | in the value of 'n'",
        "{\"a\": 2, \"c\": \"cut | in the value of 'c'",
        "{\"a\": 2 | line 1 column 8",
        "{\"a\": 2}{\"c\": 3} | after the object's end",
        "{rows: 120} | line 1 column 3",
        "{'rows': 120} | line 1 column 3",
        "[1] | not one JSON object",
        "rows=120 | not one JSON object",
        "null | not one JSON object"
      })
  void whatIsNotOneJsonObjectFailsTheJobAndSaysWhere(String text, String cause) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContainingAll("JOB_OUTPUT_PROP_FILE", cause);
  }

  @Test
  void bytesThatAreNotUtf8FailTheJob() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("outputs"), "{\"city\": \"Köln\"}", StandardCharsets.ISO_8859_1);

    assertThatThrownBy(() -> JobOutputReader.read(file, () -> FileView.UNRESTRICTED))
        .hasMessageContaining("not UTF-8");
  }

  @Test
  void veryDeepNestingIsAnOrdinaryError() {
    assertThatThrownBy(() -> read("{\"b\": " + "[".repeat(50_000) + "]".repeat(50_000) + "}"))
        .isInstanceOf(InvalidJobException.class);
  }

  @Test
  void aMegabyteIsReadAndOneByteMoreFailsTheJob() throws Exception {
    String megabyte = "{\"a\": 1}" + " ".repeat((1 << 20) - 8);

    assertThat(read(megabyte)).containsOnlyKeys("a");
    assertThatThrownBy(() -> read(megabyte + " ")).hasMessageContainingAll("1048577 bytes", "1 MB");
  }

  private Map<String, String> read(String text) throws Exception {
    return JobOutputReader.read(
        Files.writeString(folder.resolve("outputs"), text), () -> FileView.UNRESTRICTED);
  }
}
