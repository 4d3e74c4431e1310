package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RenderAndGraphIT extends LocalFixture {

  private static final String DIAMOND =
      """
      description: Two ways down.
      config: {failure.action: finishPossible}
      nodes:
        - {name: end, type: noop, dependsOn: [left, 'a"b'], condition: all_done}
        - {name: start, type: noop, description: "The first\\e[2J"}
        - {name: left, type: noop, dependsOn: [start]}
        - name: a"b
          type: flow
          dependsOn: [start]
          nodes: [{name: <i>, type: noop}, {name: alone, type: noop}]
      """;

  @Test
  void renderShowsTheCommandsTheEnvironmentAndWhereEachPropertyIsFrom() throws Exception {
    write("headway.yaml", "defaults: {stage: dev}\nenvironments:\n  prod: {stage: live}");
    flow(
        """
        parameters:
          day: {type: date, default: "$(logical('-1d', 'yyyy-MM-dd'))"}
          mode: {choices: [full, delta], required: true}
        nodes:
          - {name: extract, type: shell, config: {script: 'touch %1$s/ran'}}
          - name: load
            type: command
            dependsOn: [extract]
            config:
              command: touch %1$s/ran ${day} "${mode} ${rows}"
              command.1: echo ${working.dir}
              env.STAGE: ${stage}
        """
            .formatted(folder));

    assertThat(
            says(
                0,
                "render",
                "--job",
                "load",
                "--date",
                "2026-03-02",
                "-p",
                "mode=full",
                "--env",
                "prod"))
        .contains(
            "/ran 2026-03-01 'full <rows>'\n  echo <run>\n",
            "  STAGE=live\n",
            "stage = live  [headway.yaml:3]",
            "mode = full  [a flow parameter]",
            "day = 2026-03-01  [f.flow:2: $(logical(",
            "--set load:rows=VALUE");
    assertThat(says(0, "render", "--job", "load", "-p", "mode=full", "--set", "load:rows=7"))
        .contains("'full 7'", "STAGE=dev");
    assertThat(says(2, "render", "--job", "load", "-p", "mode=ful"))
        .contains("Did you mean 'full'?");
    assertThat(says(2, "render", "--job", "lod")).contains("no job named 'lod'");
    assertThat(says(2, "render")).contains("--job");
    assertThat(folder.resolve("ran")).doesNotExist();
    assertThat(home().resolve("saved-runs")).doesNotExist();
  }

  @Test
  void renderMasksSecretsInEveryFormAndNeedsNone() throws Exception {
    flow(
        """
        parameters: {dsn: {type: secret, required: true}}
        config: {db.password: in-the-file, url: 'jdbc:x://ann:in-the-url@host'}
        nodes:
          - name: a
            type: command
            config:
              command: echo ${dsn} ${url} $('${secret.key}'.toUpperCase()) $('${db.password}'.toUpperCase())
              env.KEY: ${secret.key}
        """);

    assertThat(
            says(
                0,
                "render",
                "--job",
                "a",
                "--secrets-file",
                write("secrets.env", "key=in-the-secrets"),
                "-p",
                "dsn=q7"))
        .contains("KEY=********")
        .doesNotContainIgnoringCase("in-the-", "=q7", " q7");
    assertThat(says(0, "render", "--job", "a")).contains("A run needs these secrets: dsn, key.");
  }

  @Test
  void renderSaysWhatAJobWaitsForAndWhyItCannotStart() throws Exception {
    flow(
        """
        nodes:
          - {name: call, type: run-flow, config: {flow: g, param.n: $(1 + 1)}}
          - {name: each, type: command, config: {headway.foreach: 'a, b', command: 'echo ${headway.item}'}}
          - {name: query, type: absent}
          - {name: broken, type: command, config: {command: 'echo ${nowhere}'}}
        """);
    write("g.flow", "nodes: [{name: a, type: noop}]");

    assertThat(says(0, "render", "f", "--job", "call"))
        .contains("a run of flow g with the parameters {n=2}");
    assertThat(says(0, "render", "f", "--job", "each")).contains("echo '<item>'");
    assertThat(says(2, "render", "f", "--job", "query")).contains("No job type is installed");
    assertThat(says(2, "render", "f", "--job", "broken"))
        .contains("command = echo ${nowhere}", "would fail before it starts", "not defined");
  }

  @Test
  void graphDrawsEveryEdgeInTheTerminal() throws Exception {
    flow(DIAMOND);

    assertThat(says(0, "graph"))
        .isEqualTo(
            """
        f: Two ways down.
        ●    start  noop  The first\uFFFD[2J
        │
        ├─●  left   noop
        │ │
        ● │  a"b    flow
        │ │
        ●─╯  end    noop  if all_done

        Inside a"b
        ●  <i>    noop

        ●  alone  noop
        """);
  }

  @Test
  void aWideGraphListsTheParentsInstead() throws Exception {
    List<String> names = IntStream.range(0, 40).mapToObj(index -> "n" + index).toList();
    flow(
        "nodes:\n"
            + names.stream()
                .map("- {name: %s, type: noop}\n"::formatted)
                .collect(Collectors.joining())
            + "- {name: end, type: noop, dependsOn: "
            + names
            + "}");

    assertThat(says(0, "graph")).contains("after n0, n1, ", "and 30 more").doesNotContain("│");
  }

  @Test
  void namesStayTextInMermaidAndDot() throws Exception {
    flow(DIAMOND);

    assertThat(says(0, "graph", "--format", "mermaid"))
        .startsWith("flowchart TD\n")
        .contains(
            "subgraph n2[\"a#34;b\"]",
            "n3[\"#60;i#62;\"]",
            "n0 --> n2",
            "n2 -.->|\"all_done\"| n5");
    assertThat(says(0, "graph", "--format", "DOT"))
        .contains(
            "\"start\" -> \"a\\\"b:<i>\" [lhead=\"cluster_a\\\"b\"];",
            "\"left\" -> \"end\" [style=dashed, label=\"all_done\"];");
  }

  @Test
  void graphRefusesAnUnknownFormatAndABrokenProject() throws Exception {
    flow("nodes: [{name: a, type: noop, dependsOn: [a]}]");

    assertThat(says(2, "graph", "--format", "png")).containsIgnoringCase("mermaid");
    assertThat(says(2, "graph")).contains("f.flow:1: error");
  }
}
