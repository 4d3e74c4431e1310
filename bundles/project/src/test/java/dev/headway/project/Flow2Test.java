package dev.headway.project;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class Flow2Test extends ProjectFixture {
  private static final String ONE_NODE = "nodes: [{name: a, type: noop}]\n";

  @Test
  void aFlowIsNamedByItsFileAndMayHaveSeveralEnds() throws IOException {
    ReadResult result =
        project
            .flow(
                """
        name: ignored
        nodes:
          - {name: b, type: noop, dependsOn: [a, a]}
          - {name: c, type: noop, dependsOn: [a]}
          - {name: a, type: noop}
        """)
            .file("sub/other.flow", ONE_NODE)
            .readClean();

    assertThat(result.flows()).containsExactly("main", "other");
    assertThat(result.flow("main").endNodes()).hasSize(2);
    assertThat(result.members("main")).containsExactly("a", "b", "c");
    assertThat(result.parents("b")).containsExactly("a");
  }

  @Test
  void jobAndPropertiesFilesAreIgnored() throws IOException {
    ReadResult result =
        project.flow(ONE_NODE).file("b.job", "junk").file("c.properties", "x=1").readClean();

    assertThat(result.flows()).containsExactly("main");
    assertThat(result.definition().directories()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.0", "2", "\"2.0\""})
  void theVersionIsTwoInAnySpelling(String version) throws IOException {
    project.file("p.project", "azkaban-flow-version: " + version).file("main.flow", ONE_NODE);

    assertThat(project.readClean().flows()).containsExactly("main");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "azkaban-flow-version: 1.0",
        "azkaban-flow-version:",
        "azkaban-flow-version:2.0",
        "other: 2",
        ""
      })
  void anyOtherVersionIsAnError(String content) throws IOException {
    project
        .file("p.project", content)
        .file("main.flow", ONE_NODE)
        .read()
        .hasOneError("p.project:1", "azkaban-flow-version: 2.0");
  }

  @Test
  void twoProjectFilesInOneFolderAreAnError() throws IOException {
    project
        .flow(ONE_NODE)
        .file("second.project", "azkaban-flow-version: 2.0")
        .read()
        .hasOneError("second.project", "only one");
  }

  @Test
  void theProjectFileAtTheRootComesFirst() throws IOException {
    assertThat(project.file("a/old.project", "junk").flow(ONE_NODE).readClean().flows())
        .containsExactly("main");
  }

  @Test
  void flowNamesAreUniqueAcrossFolders() throws IOException {
    project
        .flow(ONE_NODE)
        .file("sub/main.flow", ONE_NODE)
        .read()
        .hasOneError("sub/main.flow:1", "already defined at main.flow");
  }

  @ParameterizedTest
  @ValueSource(strings = {"010", "1.10", "yes", "2024-03-05", "1e3", "12:30", ""})
  void configValuesStayAsWritten(String value) throws IOException {
    FlowDefinition flow =
        project.flow("config:\n  key: " + value + "\n" + ONE_NODE).readClean().flow("main");

    assertThat(flow.config())
        .containsOnly(Map.entry("key", new Property(value, new Location("main.flow", 2))));
  }

  @Test
  void prefixedConfigKeysAreFlowParameters() throws IOException {
    project.flow("config: {param.override.day: 1, plain: 2}\n" + ONE_NODE);

    assertThat(project.readClean().flow("main").parameters()).containsOnlyKeys("day");
  }

  @Test
  void typeBeatsTheTypeInConfig() throws IOException {
    ReadResult result =
        project.flow("nodes: [{name: a, type: noop, config: {type: command}}]").readClean();

    assertThat(result.node("a").type()).isEqualTo("noop");
    assertThat(result.value("a", "type")).isEqualTo("noop");
  }

  @Test
  void anEmbeddedFlowHasANestedIdAndIsNotListed() throws IOException {
    ReadResult result =
        project
            .flow(
                """
        nodes:
          - name: outer
            type: flow
            config: {day: 1}
            nodes:
              - name: inner
                type: flow
                nodes:
                  - {name: ROOT, type: command, config: {command: 'echo ${day}'}}
                  - {name: outer, type: noop, dependsOn: [ROOT]}
        """)
            .readClean();

    assertThat(result.flows()).containsExactly("main");
    assertThat(result.members("main")).containsExactly("outer");
    assertThat(result.node("inner").flowId()).isEqualTo("main:outer:inner");
    assertThat(result.members("main:outer:inner")).containsExactly("ROOT", "outer");
  }

  @Test
  void anchorsAndMergeKeysShareConfigAmongManyNodes() throws IOException {
    StringBuilder yaml = new StringBuilder("config: &shared {x: 1, y: 1}\nnodes:\n");
    for (int index = 0; index < 200; index++) {
      yaml.append("- {name: n%d, type: noop, config: {y: 2, <<: *shared}}\n".formatted(index));
    }
    ReadResult result = project.flow(yaml.toString()).readClean();

    assertThat(result.value("n199", "x")).isEqualTo("1");
    assertThat(result.value("n199", "y")).isEqualTo("2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void aByteOrderMarkAndAnyLineEndLeaveScriptsClean(String lineEnd) throws IOException {
    String yaml =
        "\uFEFFnodes:\n- name: 报表 \n  type: shell\n  config:\n    script: |\n      echo 地理\n      ls\n";

    assertThat(project.flow(yaml.replace("\n", lineEnd)).readClean().value("报表", "script"))
        .isEqualTo("echo 地理\nls\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "x"})
  void emojiSurviveWhereverTheyFall(String shift) throws IOException {
    String text = shift + "🎉".repeat(3000);

    assertThat(
            project
                .flow("config: {key: " + text + "}\n" + ONE_NODE)
                .readClean()
                .flow("main")
                .config()
                .get("key")
                .value())
        .isEqualTo(text);
  }

  @Test
  void aFlowFileInLatin1IsReportedAtItsLine() throws IOException {
    project
        .flow(ONE_NODE)
        .file("b.flow", (ONE_NODE + "# café\n").getBytes(ISO_8859_1))
        .read()
        .hasOneError("b.flow:2", "reads as '# caf\uFFFD'", "Save it as UTF-8");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{name: b, type: noop, dependOn: [a]} | Did you mean 'dependsOn'?",
        "{name: b, type: noop, dependencies: [a]} | Did you mean 'dependsOn'?",
        "{name: b, type: noop, retries: 1} | go under config",
        "{name: first, type: noop} | already used at main.flow:2",
        "{name: b, type: noop, dependsOn: [frist]} | Did you mean 'first'?",
        "{name: b, type: noop, dependsOn: [b]} | depends on itself",
        "{name: b, type: noop, dependsOn: first} | must be a list",
        "{name: b, type: flow, nodes: [{name: c, type: noop, dependsOn: [first]}]} | same 'nodes' list",
        "{name: b, type: flow, nodes: [{name: c, type: noop, condition: '${first:x} == 1'}]} | same 'nodes' list",
        "{name: b, type: flow} | has no nodes",
        "{name: ROOT, type: noop} | reserved",
        "{type: noop} | has no 'name'",
        "{name: b, config: {type: noop}} | has no 'type'",
        "{name: b, type: noop, config: {list: [1, 2]}} | single value",
        "{name: b, type: noop, dependsOn: [first], condition: '${first:ok}'} | neither true nor false",
        "{name: b, type: noop, condition: '1 +'} | 'condition' is not valid",
        "{name: b, type: noop, config: {x: *nowhere}} | '*nowhere'",
        "{name: b, type: noop, config: {x: !custom y}} | '!custom'",
        "just text | must be a map"
      })
  void aFaultyNodeIsReportedAtItsLine(String node, String message) throws IOException {
    project
        .flow("nodes:\n- {name: first, type: noop}\n- " + node)
        .read()
        .hasOneError("main.flow:3", message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "`\tkey: 1` | not tabs",
        "`  key: a: b` | Put quotes around",
        "`  key: \"open` | Close the quote",
        "`  key: \"C:\\data\"` | backslash twice",
        "`  key: [1, 2` | Close the '['",
        "`  key: @home` | starts with punctuation"
      })
  void brokenYamlIsExplainedAtItsLine(String line, String advice) throws IOException {
    project.flow(ONE_NODE + "config:\n" + line + "\n").read().hasOneError("main.flow:3", advice);
  }

  @Test
  void aCycleIsReportedWithItsPath() throws IOException {
    project
        .flow(
            "nodes:\n- {name: a, type: noop, dependsOn: [b]}\n- {name: b, type: noop, dependsOn: [a]}")
        .read()
        .hasOneError("main.flow:2", "a -> b -> a");
  }

  @Test
  void aConditionCannotReadADescendant() throws IOException {
    project
        .flow(
            """
        nodes:
          - {name: a, type: noop, condition: '${c:x} == 1'}
          - {name: b, type: noop, dependsOn: [a], condition: '${a:x} == 1'}
          - {name: c, type: noop, dependsOn: [b]}
        """)
        .read()
        .hasOneError("main.flow:2", "'c', which runs only after 'a'");
  }

  @Test
  void aConditionOnAJobThatItsNodeDoesNotWaitForGetsAWarning() throws IOException {
    project
        .flow("nodes: [{name: a, type: noop}, {name: b, type: noop, condition: '${a:x} < 2.5'}]")
        .read()
        .hasOneWarning("main.flow:1", "Add 'a' to 'dependsOn'");
  }

  @Test
  void aSecondDocumentIsAnError() throws IOException {
    project
        .flow("---\n" + ONE_NODE + "---\n" + ONE_NODE)
        .read()
        .hasOneError("main.flow:4", "second YAML document");
  }

  @Test
  void aKeyThatIsSetTwiceIsAnError() throws IOException {
    project
        .flow("config:\n  x: 1\n  x: 2\n" + ONE_NODE)
        .read()
        .hasOneError("main.flow:3", "line 2");
  }

  @Test
  void aKeyThatIsRepeatedWithItsValueGetsAWarning() throws IOException {
    project
        .flow("config:\n  x: 1\n  x: 1\n" + ONE_NODE)
        .read()
        .hasOneWarning("main.flow:3", "line 2");
  }

  @Test
  void aNodeThatLacksItsDashDoesNotReplaceTheOneAbove() throws IOException {
    project
        .flow("nodes:\n- name: a\n  type: noop\n  name: b\n  type: noop")
        .read()
        .hasOneError("main.flow:4", "put '- ' before it");
  }

  @ParameterizedTest
  @ValueSource(strings = {"condition: all_done", "dependsOn: [a]"})
  void aNodesKeyAtTheTopLevelIsAnError(String line) throws IOException {
    project.flow(ONE_NODE + line).read().hasOneError("main.flow:2", "only a node");
  }

  @Test
  void nodesUnderAJobAreAnError() throws IOException {
    project
        .flow("nodes: [{name: a, type: noop, nodes: [{name: b, type: noop}]}]")
        .read()
        .hasOneError("main.flow:1", "'type: flow'");
  }
}
