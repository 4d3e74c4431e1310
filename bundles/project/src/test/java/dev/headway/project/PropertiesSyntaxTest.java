package dev.headway.project;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.project.Property;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PropertiesSyntaxTest extends ProjectFixture {
  private static final String AWKWARD =
      """
      # a comment that ends in a backslash \\
      equals = one
      colon:two
        space three
      ! another comment
      inline=a # not a comment
      quoted="b" \s
      joined=c, \\
          # d, \\
          e
      escaped\\ key\\=x=\\t\\u00e9\\\\
      7|odd=f
      =no key
      empty

      equals=last
      unfinished=g\\
      """;

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void valuesAreThoseOfJavaPropertiesWithAnyLineEnd(String lineEnd) throws IOException {
    Properties expected = new Properties();
    expected.load(new StringReader(AWKWARD));

    Map<String, Property> read = read(AWKWARD.replace("\n", lineEnd).getBytes(UTF_8));

    Map<Object, Object> values = new HashMap<>();
    read.forEach((key, property) -> values.put(key, property.value()));
    assertThat(values)
        .isEqualTo(expected)
        .containsEntry("quoted", "\"b\"  ")
        .containsEntry("equals", "last");
    assertThat(read.get("joined").origin().line()).isEqualTo(8);
    assertThat(read.get("equals").origin().line()).isEqualTo(16);
  }

  @Test
  void randomTextReadsAsJavaPropertiesReadsIt() throws IOException {
    Random random = new Random(1);
    String alphabet = "ab=: \\\\\n\n\r#!|7é";
    for (int round = 0; round < 500; round++) {
      StringBuilder text = new StringBuilder();
      random.ints(20, 0, alphabet.length()).forEach(index -> text.append(alphabet.charAt(index)));
      text.append("z\n");
      Properties expected = new Properties();
      expected.load(new StringReader(text.toString()));

      Map<Object, Object> values = new HashMap<>();
      read(text.toString().getBytes(UTF_8))
          .forEach((key, property) -> values.put(key, property.value()));
      assertThat(values).as(text.toString()).isEqualTo(expected);
    }
  }

  @Test
  void aByteOrderMarkIsDropped() throws IOException {
    ReadResult result = project.file("a.job", "\uFEFFtype=command\r\ncommand=ls\r\n").readClean();

    assertThat(result.node("a").type()).isEqualTo("command");
    assertThat(result.value("a", "command")).isEqualTo("ls");
  }

  @Test
  void chineseNamesKeysAndValuesSurvive() throws IOException {
    ReadResult result = project.job("报表", "地区=地理 é").job("汇总", "dependencies=报表").readClean();

    assertThat(result.parents("汇总")).containsExactly("报表");
    assertThat(result.value("报表", "地区")).isEqualTo("地理 é");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Zürich", "café"})
  void latin1StillLoadsEvenInTheLastByte(String text) throws IOException {
    assertThat(read(("place=" + text).getBytes(ISO_8859_1)).get("place").value()).isEqualTo(text);
  }

  @Test
  void typeAndFlowNameAreTrimmed() throws IOException {
    ReadResult result =
        project
            .file("a.job", "type=noop \t")
            .file("b.job", "type=flow \nflow.name=a  ")
            .readClean();

    assertThat(result.node("a").type()).isEqualTo("noop");
    assertThat(result.node("b").flowId()).isEqualTo("a");
  }

  @Test
  void utf16IsRefusedWithoutBlamingTheJobsThatDependOnIt() throws IOException {
    project
        .file("a.job", "type=noop".getBytes(UTF_16))
        .job("b", "dependencies=a")
        .read()
        .hasOneError("a.job:1", "Save it as UTF-8");
  }

  @Test
  void aWindowsPathThatLooksLikeAUnicodeEscapeIsReportedAtItsLine() throws IOException {
    project.job("a", "", "path=C:\\users").read().hasOneError("a.job:3", "write two");
  }

  @Test
  void aSpaceAfterAContinuingBackslashIsNamed() throws IOException {
    project
        .job("a", "env.LIST=x \\ ", "  y")
        .read()
        .hasOneError("a.job:2", "space after the last backslash");
  }

  @Test
  void aFaultySiteFileIsRefusedWithItsLine() {
    assertThatThrownBy(() -> read("a=1\nb=\\uZ".getBytes(UTF_8)))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("site.properties:2");
  }

  private Map<String, Property> read(byte[] content) throws IOException {
    return new ArchiveProjectReader()
        .readProperties(Files.write(folder.resolve("site.properties"), content));
  }
}
