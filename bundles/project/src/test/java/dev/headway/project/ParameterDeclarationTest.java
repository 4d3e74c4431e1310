package dev.headway.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.Location;
import dev.headway.core.project.ParameterDefinition;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParameterDeclarationTest extends ProjectFixture {

  private static final String NOOP = "\nnodes: [{name: a, type: noop}]";
  private static final String USES_P =
      "\nnodes: [{name: a, type: command, config: {command: 'echo ${p}'}}]";

  @Test
  void declarationsKeepTheirOrderAndTheirDefaultsReachTheConfig() throws Exception {
    FlowDefinition flow =
        project
            .flow(
                """
        description: Loads a day.
        parameters:
          mode: {type: choice, choices: [full, delta], default: delta}
          day: {type: date, required: true, description: The day to load}
        nodes:
          - {name: a, type: command, description: The only job, config: {command: 'echo ${day} ${mode}'}}
        """)
            .readClean()
            .flow("main");

    assertThat(flow.declaredParameters())
        .containsExactly(
            new ParameterDefinition(
                "mode",
                ParameterDefinition.Type.CHOICE,
                false,
                "",
                List.of("full", "delta"),
                null,
                new Location("main.flow", 3)),
            new ParameterDefinition(
                "day",
                ParameterDefinition.Type.DATE,
                true,
                "The day to load",
                List.of(),
                null,
                new Location("main.flow", 4)));
    assertThat(flow.config()).containsOnlyKeys("mode");
    assertThat(flow.description()).isEqualTo("Loads a day.");
    assertThat(project.read().node("a").description()).isEqualTo("The only job");
  }

  @Test
  void aFlowWithoutTheSectionDeclaresNothingAndAnEmptySectionAllowsNothing() throws Exception {
    ReadResult result = project.flow(NOOP).file("closed.flow", "parameters: {}" + NOOP).readClean();

    assertThat(result.flow("main").declaredParameters()).isNull();
    assertThat(result.flow("closed").declaredParameters()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      p: {type: dat}                                         | Did you mean 'date'?
      p: {type: int}                                         | Did you mean 'integer'?
      p: date                                                | needs a map
      p:                                                     | needs a map
      out-dir: {type: string}                                | cannot be the name
      secret.x: {type: string}                               | its own use
      p: {type: date, defualt: 2026-03-02}                   | Did you mean 'default'?
      p: {type: date, description: The day, in UTC}          | quotes around a value that has a comma
      p: {type: date, required: yes}                         | Write true or false
      p: {type: date, required: true, default: 2026-03-02}   | would never be used
      p: {type: date, default: 2026-02-30}                   | must be a date
      p: {type: date, default: "$(logical('-1d', 'yyyyMMdd'))"} | comes to '20260301'
      p: {type: integer, default: 1.5}                       | whole number
      p: {type: boolean, default: yes}                       | Did you mean 'true'?
      p: {type: choice}                                      | choices
      p: {type: choice, choices: [full, delta], default: ful} | Did you mean 'full'?
      p: {type: string, choices: [a]}                        | only a parameter of type choice
      p: {type: date, pattern: x}                            | only a parameter of type string
      p: {pattern: '(a'}                                     | not a regular expression
      p: {pattern: '((a{999}){999}){999}'}                   | repeats too much
      p: {pattern: '[a-z]+', default: A1}                    | text that matches
      p: {type: secret, default: hunter2}                    | in the clear
      """)
  void aMistakeInADeclarationIsOneErrorOnItsLine(String declaration, String message)
      throws Exception {
    ReadResult result = project.flow("parameters:\n  " + declaration + NOOP).read();

    result.hasOneError("main.flow:2", message);
    assertThat(result.errors().toString()).doesNotContain("hunter2");
  }

  @Test
  void aParameterThatTheFlowUsesAndThatHasNoDefaultIsRequired() throws Exception {
    ReadResult result =
        project
            .flow("parameters: {p: {}, unused: {}}" + USES_P)
            .file(
                "script.flow",
                "parameters: {p: {}}\nnodes: [{name: a, type: shell, config: {script: 'p=1; echo ${p}'}}]")
            .readClean();

    assertThat(result.flow("main").declaredParameters())
        .extracting(ParameterDefinition::isRequired)
        .containsExactly(true, false);
    assertThat(result.flow("script").declarations().get("p").isRequired()).isFalse();
  }

  @Test
  void anOptionalParameterThatTheFlowUsesNeedsADefault() throws Exception {
    project
        .flow("parameters: {p: {required: false}}" + USES_P)
        .read()
        .hasOneError("main.flow:1", "Give it a default");
  }

  @Test
  void theConfigCannotSetADeclaredParameter() throws Exception {
    project
        .flow("parameters: {p: {}}\nconfig: {p: x}" + NOOP)
        .read()
        .hasOneError("main.flow:2", "'default'");
  }

  @Test
  void aTriggerCannotGiveARequiredParameter() throws Exception {
    project
        .flow(
            "parameters: {p: {required: true}}\ntrigger: {schedule: {type: cron, value: '0 0 4 * * ?'}}"
                + NOOP)
        .read()
        .hasOneError("main.flow:1", "trigger could start no run");
  }

  @Test
  void onlyAWholeFlowHasParameters() throws Exception {
    project
        .flow("nodes:\n- name: a\n  type: noop\n  parameters: {p: {}}")
        .read()
        .hasOneError("main.flow:4", "top level");
  }

  @Test
  void aDefaultMayUseARequiredParameter() throws Exception {
    assertThat(
            project
                .flow(
                    "parameters: {p: {type: date, required: true}, last: {type: date, default: '${p}'}}"
                        + USES_P)
                .readClean()
                .flows())
        .containsExactly("main");
  }

  @Test
  void anUndeclaredNameIsAWarningThatSuggestsADeclaredOne() throws Exception {
    project
        .flow(
            "parameters: {day: {required: true}}\nnodes: [{name: a, type: command, config: {command: 'echo ${dya}'}}]")
        .read()
        .hasOneWarning("main.flow:2", "under 'parameters'", "Did you mean 'day'?");
  }

  @Test
  void aDescriptionHasALimit() throws Exception {
    project
        .flow("description: " + "x".repeat(4097) + NOOP)
        .read()
        .hasOneError("main.flow:1", "4,096");
  }

  @Test
  void aJobFilesDescriptionDescribesItAndItsFlow() throws Exception {
    ReadResult result = project.job("a", "description=Loads it. ").readClean();

    assertThat(List.of(result.node("a").description(), result.flow("a").description()))
        .containsOnly("Loads it.");
  }
}
