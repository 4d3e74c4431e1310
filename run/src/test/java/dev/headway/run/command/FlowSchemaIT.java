package dev.headway.run.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.ValidationMessage;
import dev.headway.internal.project.ControlKey;
import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.SharedServer;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/** Checks the schema with an independent validator, and compares it with Headway's own checks. */
@ExtendWith(SharedServer.class)
class FlowSchemaIT {

  private static final JsonSchemaFactory FACTORY =
      JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7);
  private static final String NOOP = "; nodes: [{name: a, type: noop}]";

  private static String text;
  private static JsonSchema schema;

  @BeforeAll
  static void printSchema(@TempDir Path folder) throws Exception {
    text = Headway.run(folder, "schema").out();
    schema = FACTORY.getSchema(text);
  }

  /** Editors read YAML 1.2, in which a date is text. */
  private static final class NoDates extends Resolver {
    @Override
    public Tag resolve(NodeId kind, String value, boolean implicit) {
      Tag tag = super.resolve(kind, value, implicit);
      return tag.equals(Tag.TIMESTAMP) ? Tag.STR : tag;
    }
  }

  private static Set<ValidationMessage> faultsIn(String yaml) {
    Object document =
        new Yaml(
                new SafeConstructor(new LoaderOptions()),
                new Representer(new DumperOptions()),
                new DumperOptions(),
                new NoDates())
            .load(yaml);
    return schema.validate(new ObjectMapper().valueToTree(document));
  }

  /** An upload makes the same checks as {@code validate}, and needs no new framework for each. */
  private static Rest.Reply checked(Server server, String yaml) throws Exception {
    return server
        .rest()
        .send(
            "POST",
            "/projects/checked/versions/plan?createAs=x&strict=true",
            ProjectFiles.flow("f", yaml).zip());
  }

  @Test
  void itIsAValidSchemaAndTheServerServesTheSame(Server server) throws Exception {
    assertThat(
            FACTORY
                .getSchema(SchemaLocation.of("http://json-schema.org/draft-07/schema#"))
                .validate(new ObjectMapper().readTree(text)))
        .isEmpty();
    assertThat(server.rest().get("/flow-schema").body()).isEqualTo(text);
    assertThat(text).contains("The script's text. Pass values to it with env.NAME.");
  }

  @Test
  void everyKeyThatHeadwayReadsHasADescription() {
    JsonObject definitions =
        JsonParser.parseString(text).getAsJsonObject().getAsJsonObject("definitions");
    Set<String> described =
        new HashSet<>(
            definitions.getAsJsonObject("jobKeys").getAsJsonObject("properties").keySet());
    described.addAll(
        definitions.getAsJsonObject("flowKeys").getAsJsonObject("properties").keySet());

    assertThat(described)
        .containsAll(
            ControlKey.ALL.stream()
                .map(ControlKey::key)
                .filter(key -> !key.equals("root.node"))
                .toList());
  }

  static Stream<String> examples() throws IOException {
    List<String> flows = new ArrayList<>();
    for (String folder : List.of("../examples", "../bundles/cli/src/main/resources")) {
      for (File file : FileUtils.listFiles(new File(folder), new String[] {"flow"}, true)) {
        flows.add(Files.readString(file.toPath()));
      }
    }
    for (File page : FileUtils.listFiles(new File("../docs"), new String[] {"md"}, true)) {
      Pattern.compile("(?s)```yaml\n(.*?)```")
          .matcher(Files.readString(page.toPath()))
          .results()
          .map(block -> block.group(1))
          .filter(block -> block.startsWith("- name") || block.matches("(?s)(.*\n)?nodes:.*"))
          .forEach(block -> flows.add(block.startsWith("- ") ? "nodes:\n" + block : block));
    }
    assertThat(flows).hasSizeGreaterThan(20);
    return flows.stream();
  }

  @ParameterizedTest
  @MethodSource("examples")
  void itAcceptsEveryExample(String yaml) {
    assertThat(faultsIn(yaml)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "config: {command: 'true'}; nodes: [{name: a, type: command}]",
        "nodes: [{name: f, type: flow, config: {script: 'true'}, nodes: [{name: a, type: shell}]}]",
        "config: {n: 2, retries: '${n}', retry.backoff: 500, timeout: 1h30m, own: [one], none: {}}"
            + NOOP,
        "config: &shared {retries: 1}; nodes: [{name: 7, type: noop, dependsOn: [], config: {<<: *shared}}]",
        "config: {headway.notify.slack: 'https://example.org/x', failure.action: finishPossible}"
            + NOOP,
        "parameters: {a: {type: date, default: 2026-03-02}, b: {type: number, default: 2}, c: {choices: [1, 2]}}"
            + NOOP,
        "parameters: {a: {type: date, default: '${headway.logical.date}'}, b: {type: boolean, default: false}}"
            + NOOP,
        "parameters: {a: {required: 'true'}}; config: {failure.action: cancel_all}" + NOOP,
        "nodes: [{name: a, type: sql, config: {sql: 'SELECT :k', param.k: 1, env.TZ: UTC, retries: 1}}]",
        "trigger: {schedule: {type: cron, value: '0 0 4 * * ?'}}" + NOOP,
      })
  void bothAcceptWhatIsRight(String lines, Server server) throws Exception {
    String yaml = lines.replace("; ", "\n");

    assertThat(checked(server, yaml)).matches(reply -> reply.status() == 200);
    assertThat(faultsIn(yaml)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "config: {a: b}",
        "nodes: []",
        "nodes: {name: a, type: noop}",
        "node: [{name: a, type: noop}]",
        "nodes: [{type: noop}]",
        "nodes: [{name: a}]",
        "nodes: [{name: a, type: comand, config: {command: 'true'}}]",
        "nodes: [{name: a, type: command}]",
        "nodes: [{name: a, type: command, config: {comand: 'true'}}]",
        "nodes: [{name: a, type: command, command: 'true'}]",
        "nodes: [{name: a, type: noop}, {name: b, type: noop, dependOn: [a]}]",
        "nodes: [{name: a, type: noop}, {name: b, type: noop, dependsOn: a}]",
        "nodes: [{name: a, type: noop}, {name: b, type: noop, config: {dependsOn: [a]}}]",
        "nodes: [{name: a, type: flow}]",
        "nodes: [{name: f, type: flow, nodes: [{name: a, type: shell}]}]",
        "nodes: [{name: a, type: noop, nodes: [{name: b, type: noop}]}]",
        "nodes: [{name: a, type: noop, parameters: {p: {}}}]",
        "nodes: [{name: a, type: noop, config: {env: {A: b}}}]",
        "nodes: [{name: a, type: noop, config: {list: [a, b]}}]",
        "nodes: [{name: a, type: noop, config: {headway.pol: p}}]",
        "nodes: [{name: a, type: sql, config: {sql: SELECT 1, conection: db}}]",
        "nodes: [{name: a, type: http, config: {url: 'https://example.org', headers.X: y}}]",
        "nodes: [{name: ROOT, type: noop}]",
        "nodes: [{name: a, type: command, config: {command: ''}}]",
        "config: {failure.action: stop}" + NOOP,
        "condition: all_done" + NOOP,
        "config: {retries: many}" + NOOP,
        "config: {retries: -1}" + NOOP,
        "config: {retry.backoff: soon}" + NOOP,
        "config: {timeout: 30}" + NOOP,
        "config: {job.succeed.on.failure: maybe}" + NOOP,
        "parameters: [day]" + NOOP,
        "parameters: {day: date}" + NOOP,
        "parameters: {out-dir: {}}" + NOOP,
        "parameters: {secret.x: {}}" + NOOP,
        "parameters: {p: {type: dat}}" + NOOP,
        "parameters: {p: {defualt: x}}" + NOOP,
        "parameters: {p: {required: maybe}}" + NOOP,
        "parameters: {p: {required: true, default: x}}" + NOOP,
        "parameters: {p: {type: choice}}" + NOOP,
        "parameters: {p: {type: date, choices: [a]}}" + NOOP,
        "parameters: {p: {type: date, pattern: a}}" + NOOP,
        "parameters: {p: {type: date, default: 2.3.2026}}" + NOOP,
        "parameters: {p: {type: integer, default: 1.5}}" + NOOP,
        "parameters: {p: {type: secret, default: hunter2}}" + NOOP,
        "trigger: {}" + NOOP,
        "trigger: {schedule: {type: daily, value: '0 0 4 * * ?'}}" + NOOP,
        "trigger: {schedule: {type: cron, value: '0 0 4 * * ?'}, triggerDependencies: [{name: e, type: event, params: {name: x}}]}"
            + NOOP,
      })
  void bothFindAMistake(String lines, Server server) throws Exception {
    String yaml = lines.replace("; ", "\n");

    assertThat(checked(server, yaml)).matches(reply -> reply.status() == 422);
    assertThat(faultsIn(yaml)).isNotEmpty();
  }
}
