package dev.headway.run.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.ProjectFiles;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ValidateCommandIT {
  @TempDir Path folder;

  private Headway.Result validate(ProjectFiles files) throws Exception {
    return Headway.run(folder, "validate", files.writeTo(folder.resolve("p")));
  }

  @Test
  void everyErrorComesAtOnceWithItsLineAndANearMiss() throws Exception {
    Headway.Result result =
        validate(
            ProjectFiles.flow(
                "f",
                """
        nodes:
          - name: extract
            type: comand
          - name: load
            type: noop
            dependsOn: [extrakt]
          - name: report
            type: noop
            dependOn: [load]
        """));
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.out())
        .containsPattern("f.flow:6: error: .*Did you mean 'extract'")
        .containsPattern("f.flow:9: error: .*Did you mean 'dependsOn'")
        .containsPattern("f.flow:3: warning: .*Did you mean 'command'")
        .endsWith("The project has 2 errors and 1 warning.\n");
  }

  @Test
  void warningsAloneExitWith0AndNothingRuns() throws Exception {
    Headway.Result result =
        validate(
            ProjectFiles.of("a.job", "type=command\ncommand=touch " + folder + "/ran\nretry=3"));
    assertThat(result.exitCode()).isZero();
    assertThat(result.out())
        .startsWith("a.job:3: warning: The key 'retry'")
        .endsWith("It has 1 flow: a.\n");
    assertThat(folder.resolve("ran")).doesNotExist();
  }

  @Test
  void theChecksOfTheShellTypesSeeWhatAJobInherits() throws Exception {
    Headway.Result result =
        validate(
            ProjectFiles.flow(
                "f",
                """
                config:
                  day: 2026-03-02
                nodes:
                  - {name: a, type: command, config: {command: cd scripts}}
                  - {name: b, type: shell, config: {script: 'echo ${day}'}}
                  - {name: c, type: hive, config: {hive.script: report.hql}}
                """));
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.out())
        .containsPattern("f.flow:4: error: .*'cd'.*working.dir")
        .containsPattern("f.flow:5: warning: .*env.DAY")
        .containsPattern("f.flow:6: warning: .*report.hql");
  }

  @Test
  void anExpressionThatAParameterBreaksFailsItsJobBeforeItStarts() throws Exception {
    Path project =
        ProjectFiles.of(
                "a.job",
                "type=command\ncommand=touch %s/ran $(new('org.joda.time.YearMonth', '${month}'))"
                    .formatted(folder))
            .writeTo(folder.resolve("p"));
    Headway.Result result = Headway.run(folder, "run", project, "-p", "month=March");
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.out()).contains("'command' (a.job:2)", "cannot be evaluated", "March");
    assertThat(folder.resolve("ran")).doesNotExist();
  }

  @Test
  void aProjectWithNoFlowsExitsWith2() throws Exception {
    Headway.Result result = validate(ProjectFiles.of("a.flow", "nodes: []"));
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.out()).contains(".project").endsWith("The project has no flows.\n");
  }

  /** Triggers, expressions and dates each load a library that nothing else does. */
  @Test
  void theLibrariesThatLoadLateWorkInFelix() throws Exception {
    Path project =
        ProjectFiles.flow(
                "f",
                """
        trigger:
          schedule: {type: cron, value: '0 0 3 ? * *'}
        nodes:
          - name: a
            type: command
            config:
              command: echo $(new("org.joda.time.DateTime", "2024-03-01").minusDays(1).toString("yyyyMMdd"))
        """)
            .writeTo(folder.resolve("p"));
    assertThat(Headway.run(folder, "validate", project).out())
        .isEqualTo("The project is valid. It has 1 flow: f.\n");
    assertThat(Headway.run(folder, "run", project).out()).contains("a | 20240229\n");
  }
}
