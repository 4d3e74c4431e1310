package dev.headway.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import dev.headway.internal.project.EnvironmentChoice;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EnvironmentsTest extends ProjectFixture {

  private static final String SETTINGS =
      """
      defaults:
        stage: dev
        owner: all
      environments:
        prod:
          stage: live
        test: {}
      """;
  private static final String FLOW =
      "nodes: [{name: a, type: command, config: {command: 'echo ${stage} ${owner}'}}]";

  private static EnvironmentChoice choice(String named, String ofServer, String ofLatest) {
    return new EnvironmentChoice(
        Optional.ofNullable(named), Optional.ofNullable(ofServer), Optional.ofNullable(ofLatest));
  }

  private static EnvironmentChoice named(String name) {
    return choice(name, null, null);
  }

  @Test
  void aFlowsConfigOverridesTheDefaultsAndTheEnvironmentOverridesBoth() throws Exception {
    project.flow("config: {stage: own, owner: me}\n" + FLOW).file("headway.yaml", SETTINGS);

    assertThat(project.read(named("prod")).flow("main").config())
        .isEqualTo(
            Map.of(
                "stage",
                new Property("live", new Location("headway.yaml", 6)),
                "owner",
                new Property("me", new Location("main.flow", 1))));
    assertThat(project.readClean().flow("main").config().get("stage").value()).isEqualTo("own");
  }

  @Test
  void inFlow1TheDefaultsAreBelowEveryFolderAndTheEnvironmentIsAbove() throws Exception {
    ReadResult result =
        project
            .file("headway.yaml", SETTINGS + "  other: {}")
            .file("a.properties", "stage=root\nowner=root")
            .file("deep/b.properties", "stage=deep")
            .file("deep/a.job", "type=command\ncommand=echo ${stage} ${owner}")
            .read(named("prod"));

    assertThat(result.report().findings()).isEmpty();
    assertThat(result.definition().settingsOf(result.flow("a")))
        .containsEntry("stage", "live")
        .containsEntry("owner", "root");
  }

  @Test
  void anEnvironmentReplacesAParametersDefaultAndIsCheckedForItsType() throws Exception {
    project
        .flow("parameters: {stage: {choices: [dev, test], default: dev}}\n" + FLOW)
        .file("headway.yaml", SETTINGS);

    project.readClean();
    project.read(named("prod")).hasOneError("headway.yaml:6", "The default of 'stage' is 'live'");
  }

  @Test
  void aSharedKeyIsNoDefaultOfARequiredParameter() throws Exception {
    assertThat(
            project
                .flow("parameters: {stage: {required: true}}\n" + FLOW)
                .file("headway.yaml", SETTINGS)
                .readClean()
                .flow("main")
                .config())
        .containsOnlyKeys("owner");
  }

  @ParameterizedTest
  @CsvSource({
    "test, prod, prod, test",
    "none, prod, prod,",
    ", prod, , prod",
    ", prod, prod, prod",
    ", , test, test",
    ", , ,"
  })
  void theNamedEnvironmentComesBeforeTheServersAndTheLatestVersions(
      String named, String ofServer, String ofLatest, String expected) throws Exception {
    ReadResult result =
        project.flow(FLOW).file("headway.yaml", SETTINGS).read(choice(named, ofServer, ofLatest));

    assertThat(result.report().findings()).isEmpty();
    assertThat(result.report().environment()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "prd, , , Did you mean 'prod'?",
    ", live, , the server's default",
    ", , gone, the latest version has",
    ", prod, test, Name the one that you mean"
  })
  void anEnvironmentThatIsMissingOrInDoubtIsAnError(
      String named, String ofServer, String ofLatest, String message) throws Exception {
    project
        .flow(FLOW)
        .file("headway.yaml", SETTINGS)
        .read(choice(named, ofServer, ofLatest))
        .hasOneError("headway.yaml:4", message);
  }

  @Test
  void aProjectWithNoEnvironmentsIgnoresTheServersDefaultButNotANamedOne() throws Exception {
    assertThat(project.job("a").read(choice(null, "prod", null)).report().findings()).isEmpty();
    project.read(named("prod")).hasOneError("project", "headway.yaml");
  }

  @Test
  void theFileReadsTheSameHoweverItWasSaved() throws Exception {
    for (String text :
        List.of(
            SETTINGS,
            "\uFEFF" + SETTINGS,
            SETTINGS.replace("\n", "\r\n"),
            SETTINGS.replace("\n", "  \t\n"),
            SETTINGS.replace(": ", " :   "),
            SETTINGS.indent(2),
            "\n\n" + SETTINGS.strip())) {
      ReadResult result =
          new TestProject(folder).flow(FLOW).file("headway.yaml", text).read(named("prod"));

      assertThat(result.report().findings()).as(text).isEmpty();
      assertThat(Property.values(result.flow("main").config()))
          .isEqualTo(Map.of("stage", "live", "owner", "all"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      enviroments: {prod: {}}                   | Did you mean 'environments'?
      stage: dev                                | go under one of those
      environments: [prod]                      | must be a map
      environments: {prod: live}                | must be a map
      environments: {none: {}}                  | cannot be the name
      environments: {prod: {stge: live}}        | Did you mean 'stage'?
      environments: {prod: {headway.queu: q}}   | Did you mean 'headway.queue'?
      defaults: {db: {host: x}}                 | with dots
      defaults: {type: command}                 | belongs to a job
      defaults: {azkaban.flow.execid: 1}        | set by Headway
      defaults: {retries: many}                 | whole number
      defaults: {Xmx: 999g}                     | above the limit
      - a list                                  | must be a map
      """)
  void aMistakeIsOneErrorOnItsLine(String text, String message) throws Exception {
    project
        .flow("config: {stage: dev, owner: me}\n" + FLOW)
        .file("headway.yaml", "# Shared keys.\n" + text)
        .read()
        .hasOneError("headway.yaml:2", message);
  }

  @Test
  void aFileWithOnlyCommentsIsValid() throws Exception {
    assertThat(project.job("a").file("headway.yaml", "# Nothing yet.\n").readClean().flows())
        .containsExactly("a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"headway.yml", "Headway.yaml", "headway.yaml.txt", ".headway.yaml"})
  void aMisnamedFileIsAnError(String name) throws Exception {
    project.job("a").file(name, SETTINGS).read().hasOneError(name, "'headway.yaml'");
  }

  @Test
  void theRootOfAZippedFolderIsThatFolder() throws Exception {
    project
        .file("sales/a.job", "type=noop")
        .file("sales/headway.yaml", SETTINGS)
        .file("sales/other/headway.yaml", SETTINGS);

    project.read().hasOneWarning("sales/other/headway.yaml", "not read");
    assertThat(project.read(named("prod")).flow("a").config()).containsKey("stage");
  }

  @Test
  void aProjectThatHasLostItsFileDoesNotLoseItsEnvironmentUnasked() throws Exception {
    project
        .job("a")
        .read(choice(null, null, "prod"))
        .hasOneError("project", "the latest version has", "--env none");
    assertThat(project.read(choice("none", null, "prod")).report().findings()).isEmpty();
  }

  @Test
  void aNodeThatKeepsItsOwnValueOfTheEnvironmentsVariableIsAWarning() throws Exception {
    project
        .flow("nodes:\n- name: inner\n  type: flow\n  config: {stage: dev, retries: 1}\n  " + FLOW)
        .file("headway.yaml", SETTINGS.replace("stage: live", "stage: live\n    retries: 2"));

    project.readClean();
    project.read(named("prod")).hasOneWarning("main.flow:4", "'inner' sets 'stage' itself");
  }
}
