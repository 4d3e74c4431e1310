package dev.headway.runners.pig;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PigScriptCheckTest {
  @TempDir Path folder;

  private String latin1(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text, ISO_8859_1).toString();
  }

  @Test
  void commentsMayHoldAnyBytes() throws IOException {
    String script = latin1("a.pig", "-- l'été $1\na = LOAD 'in/*'; /* l'été\né */ DUMP a; -- é");
    String parameters = latin1("p", "# l'été\nday=1 # é");

    assertThatCode(() -> new PigScriptCheck().run(script, parameters)).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "b = FILTER a BY n == 'é';",
        "b = FILTER a BY n == 'it\\'s -- é';",
        "%declare N `grep -- é f`",
        "rmf out/*; b = LOAD 'é/*/x';"
      })
  void otherBytesThatAreNotUtf8FailWithTheirLine(String statement) throws IOException {
    String script = latin1("a.pig", "/* é\né */\n" + statement);

    assertThatThrownBy(() -> new PigScriptCheck().run(script))
        .hasMessageStartingWith(script + ", line 3: There are bytes that are not UTF-8");
  }

  @ParameterizedTest
  @ValueSource(strings = {"IMPORT '%s';", "run -param a=b %s", "exec %s;"})
  void theScriptsThatItNamesAreCheckedToo(String use) throws IOException {
    String other = latin1("b.pig", "\nb = LOAD 'é';");
    String script =
        latin1("a.pig", use.formatted(folder.resolve("a.pig")) + "\n" + use.formatted(other));

    assertThatThrownBy(() -> new PigScriptCheck().run(script))
        .hasMessageStartingWith(other + ", line 2:");
  }

  @Test
  void soAreParameterFiles() throws IOException {
    String parameters = latin1("p", "day=1\ntown='# Orléans'");

    assertThatThrownBy(() -> new PigScriptCheck().run("hdfs://cluster/a.pig", parameters))
        .hasMessageStartingWith(parameters + ", line 2:");
  }
}
