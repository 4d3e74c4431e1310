package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.headway.testing.server.ProjectFiles;
import java.nio.file.Path;
import java.util.Map;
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

  @Test
  void toolsGetTheFindingsAsJsonOrAsGitHubsAnnotations() throws Exception {
    Path project =
        ProjectFiles.flow(
                "a,b",
                "nodes:\n- {name: a, type: noop, dependsOn: ['100%']}\n- {name: b, type: nop}")
            .writeTo(folder.resolve("p"));
    InProcessCli cli = new InProcessCli(folder, Map.of("GITHUB_WORKSPACE", folder.toString()));

    InProcessCli.Result json = cli.run("validate", project, "--format", "json");

    JsonObject report = JsonParser.parseString(json.out()).getAsJsonObject();
    assertThat(json.exitCode()).isEqualTo(2);
    assertThat(report.get("isValid").getAsBoolean()).isFalse();
    assertThat(report.getAsJsonArray("findings").get(0).toString())
        .startsWith("{\"severity\":\"ERROR\",\"file\":\"a,b.flow\",\"line\":2,\"message\":");
    assertThat(cli.says(2, "validate", project, "--format", "github"))
        .startsWith("::error file=p/a%2Cb.flow,line=2::'dependsOn' lists '100%25'")
        .contains("\n::warning file=p/a%2Cb.flow,line=3::");
    assertThat(cli.says(2, "validate", project, "--format", "xml")).containsIgnoringCase("github");
    assertThat(cli.says(2, "validate", project, "--env", "")).contains("--env is empty");
  }
}
