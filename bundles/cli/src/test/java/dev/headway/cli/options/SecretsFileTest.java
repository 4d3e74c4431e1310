package dev.headway.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.RefusedException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsFileTest {

  private static final String CLEAN = "# The database.\ndb=p\\a#s$s=1\napi.key=it's\n";

  @TempDir Path folder;

  private Map<String, String> read(String text) throws IOException {
    return new SecretsFile(Files.writeString(folder.resolve("s.env"), text)).read();
  }

  @Test
  void aValueIsLiteralHoweverTheFileWasSaved() throws Exception {
    for (String text :
        List.of(
            CLEAN,
            "\uFEFF" + CLEAN,
            "\uFEFF" + CLEAN.substring(16),
            CLEAN.replace("\n", "\r\n"),
            CLEAN.replace("\n", "\r"),
            CLEAN.replace("\n", " \t\u00A0\n  "),
            CLEAN.replace("db=", "export db = ").replace("api.key=", "secret.api.key =\t"),
            CLEAN.strip(),
            CLEAN + CLEAN)) {
      assertThat(read(text)).as(text).isEqualTo(Map.of("db", "p\\a#s$s=1", "api.key", "it's"));
    }
  }

  @Test
  void quotesKeepSpacesAndLineEnds() throws Exception {
    assertThat(read("a=' x #y ' \r\nkey=\"one \r\ntwo=\r\n\"\r\nb=\"it's\""))
        .isEqualTo(Map.of("a", " x #y ", "key", "one\ntwo=\n", "b", "it's"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      hunter2                  | Write NAME=value
      db: hunter2              | Write NAME=value
      my-db=hunter2            | only letters
      db=                      | is empty
      db=hunter2 # the new one | comment
      db="hunter2" # new       | does not end with it
      db='hunter2              | does not end with it
      db=“hunter2”             | typographic
      first=hunter2            | another value
      """)
  void aMistakeNamesItsLineAndQuotesNothing(String line, String message) {
    assertThatThrownBy(() -> read("first=1\n" + line + "\nlast=\"2\"\n"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("s.env:2: ", message)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void anUnclosedQuoteDoesNotSwallowTheNextSecret() {
    assertThatThrownBy(() -> read("db=\"hunter2\nlast=\"2\"\n")).hasMessageContaining("s.env:1: ");
  }

  @Test
  void aFileThatIsMissingHugeOrNotUtf8IsRefused() throws Exception {
    assertThatThrownBy(new SecretsFile(folder.resolve("absent"))::read)
        .hasMessageContaining("not a file");
    assertThatThrownBy(new SecretsFile(folder)::read).hasMessageContaining("not a file");
    assertThatThrownBy(
            new SecretsFile(
                    Files.writeString(folder.resolve("wide"), CLEAN, StandardCharsets.UTF_16))
                ::read)
        .hasMessageContaining("Save it as UTF-8");
    assertThatThrownBy(() -> read("a=" + "x".repeat(5 << 20))).hasMessageContaining("4 MB");
  }
}
