package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.server.ProjectFiles;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ValidateCommandIT {
  @TempDir Path folder;

  private InProcessCli.Result validate(ProjectFiles files) throws Exception {
    return new InProcessCli(folder).run("validate", files.writeTo(folder.resolve("p")));
  }

  @Test
  void everyErrorComesAtOnceWithItsLineAndANearMiss() throws Exception {
    InProcessCli.Result result =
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
    InProcessCli.Result result =
        validate(
            ProjectFiles.of("a.job", "type=command\ncommand=touch " + folder + "/ran\nretry=3"));
    assertThat(result.exitCode()).isZero();
    assertThat(result.out())
        .startsWith("a.job:3: warning: The key 'retry'")
        .endsWith("It has 1 flow: a.\n");
    assertThat(folder.resolve("ran")).doesNotExist();
  }

  @Test
  void anExpressionThatAParameterBreaksFailsItsJobBeforeItStarts() throws Exception {
    Path project =
        ProjectFiles.of(
                "a.job",
                "type=command\ncommand=touch %s/ran $(new('org.joda.time.YearMonth', '${month}'))"
                    .formatted(folder))
            .writeTo(folder.resolve("p"));
    InProcessCli.Result result = new InProcessCli(folder).run("run", project, "-p", "month=March");
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.out()).contains("'command' (a.job:2)", "cannot be evaluated", "March");
    assertThat(folder.resolve("ran")).doesNotExist();
  }

  @Test
  void aProjectWithNoFlowsExitsWith2() throws Exception {
    InProcessCli.Result result = validate(ProjectFiles.of("a.flow", "nodes: []"));
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.out()).contains(".project").endsWith("The project has no flows.\n");
  }

  @Test
  void fromAzkabanListsTheDifferencesWithTheirPlaces() throws Exception {
    Path project =
        ProjectFiles.of("a.job", "type=noop\ntimeout=1h")
            .file("b.job", "type=noop\n\ntimeout=2h")
            .writeTo(folder.resolve("p"));

    assertThat(new InProcessCli(folder).says(0, "validate", project, "--from-azkaban"))
        .startsWith("a.job:2: differs from Azkaban: 'timeout' limits")
        .contains("Also at b.job:3.", "Its files show 1 difference from Azkaban.");
    assertThat(new InProcessCli(folder).says(0, "validate", project)).doesNotContain("Azkaban");
  }
}
