package dev.headway.run.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.SharedServer;
import dev.headway.testing.server.Client;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a job finds when it starts, and what it leaves for the next. */
@ExtendWith(SharedServer.class)
class JobsIT {
  @Test
  void shellSyntaxPassesThroughSubstitution(Client client) throws Exception {
    Run run =
        client.start(
            ProjectFiles.of(
                "a.job", "type=command\nn=$(1+2)\ncommand=bash -c 'echo $(date -ud @0 +%u) ${n}'"),
            "a");
    assertThat(run.ends("SUCCEEDED").output("a")).containsExactly("4 3");
  }

  @Test
  void aShellScriptTakesNoSubstitutionAndValuesStayText(Client client, @TempDir Path folder)
      throws Exception {
    String value = "'; touch " + folder + "/injected; `id` $HOME \"\\";
    ProjectFiles files =
        ProjectFiles.flow(
            "f",
            """
        nodes:
          - name: a
            type: shell
            config:
              env.DAY: ${day}
              script: |
                [ -d "${HOME}" ] && echo "$DAY"
        """);
    assertThat(client.start(files, "f", "flowOverride[day]", value).ends("SUCCEEDED").output("a"))
        .containsExactly(value);
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"false; echo on", "false | cat; echo on", "echo $UNSET_VARIABLE; echo on"})
  void aShellScriptStopsAtItsFirstFault(String script, Client client) throws Exception {
    assertThat(
            client
                .start(ProjectFiles.of("a.job", "type=shell\nscript=" + script), "a")
                .ends("FAILED")
                .output("a"))
        .doesNotContain("on");
  }

  @Test
  void anUnknownNameIsReportedWithItsPlace(Client client) throws Exception {
    Run run =
        client
            .start(ProjectFiles.of("etl/a.job", "type=command\n\ncommand=echo ${dya}\nday=1"), "a")
            .ends("FAILED");
    assertThat(run.reason("a")).contains("etl/a.job:3", "dya");
    assertThat(run.log("a")).contains("etl/a.job:3");
  }

  @Test
  void commandsRunInOrderWithNoShellUntilOneFails(Client client) throws Exception {
    Run run =
        client
            .start(
                ProjectFiles.of(
                    "a.job",
                    """
        type=command
        command=printf [%s] "b c" * $HOME
        command.1=echo
        command.2=sh -c 'exit 7'
        command.3=echo never
        """),
                "a")
            .ends("FAILED");
    assertThat(run.output("a")).containsExactly("[b c][*][$HOME]", "");
    assertThat(run.reason("a")).isEqualTo("Exit code 7.");
  }

  @Test
  void aMissingProgramIsNamed(Client client) throws Exception {
    Run run =
        client
            .start(ProjectFiles.of("a.job", "type=command\ncommand=no-such-program"), "a")
            .ends("FAILED");
    assertThat(run.reason("a")).contains("127", "not found");
    assertThat(run.log("a")).contains("no-such-program");
  }

  @Test
  void aJobGetsItsPropertiesAndAnEmptyInputButNotTheServersSecrets(Client client) throws Exception {
    String script =
        """
        cat
        echo "$JOB_NAME ${HEADWAY_ADMIN_PASSWORD-hidden} ${LC_ALL-unset}"
        grep -e '^colour=' -e '^azkaban.flow.submituser=' "$JOB_PROP_FILE" | sort
        echo also >/dev/stderr
        """;
    assertThat(
            client
                .start(ProjectFiles.script(script, "colour=red"), "job")
                .ends("SUCCEEDED")
                .output("job"))
        .containsExactly("job hidden unset", "azkaban.flow.submituser=admin", "colour=red", "also");
  }

  @Test
  void outputsReachChildrenAndConditions(Client client) throws Exception {
    ProjectFiles files =
        ProjectFiles.of("end.job", "type=noop\ndependencies=many,few\ncondition=one_success")
            .job("count", "echo '{\"rows\": 12, \"gone\": null}' > \"$JOB_OUTPUT_PROP_FILE\"")
            .job(
                "many",
                "echo $ROWS",
                "dependencies=count",
                "env.ROWS=${rows}",
                "condition=${count:rows} >= 10")
            .job("few", "false", "dependencies=count", "condition=${count:rows} < 10");
    Run run = client.start(files, "end").ends("SUCCEEDED");
    assertThat(run.output("many")).containsExactly("12");
    assertThat(run.status("few")).isEqualTo("CANCELLED");
  }

  @Test
  void aChildThatUsesANullOutputFailsInsteadOfTakingTheDefault(Client client) throws Exception {
    ProjectFiles files =
        ProjectFiles.of("all.properties", "target=prod")
            .job("choose", "echo '{\"target\": null}' > \"$JOB_OUTPUT_PROP_FILE\"")
            .job("write", "true", "dependencies=choose", "env.TARGET=${target}");

    assertThat(client.start(files, "write").ends("FAILED").reason("write")).contains("target");
  }

  @Test
  void jobsShareTheirRunsFilesButCannotHarmTheNextRun(Client client) throws Exception {
    String project =
        client.project(
            ProjectFiles.of("notes", "original\n")
                .job("edit", "echo edited >> notes")
                .job("show", "cat notes", "dependencies=edit"));
    for (int i = 0; i < 2; i++) {
      assertThat(client.start(project, "show").ends("SUCCEEDED").output("show"))
          .containsExactly("original", "edited");
    }
  }

  @Test
  void theWorkingDirectoryCanMoveDownButNotOut(Client client) throws Exception {
    String project =
        client.project(
            ProjectFiles.of("sql/q.sql", "")
                .file("a.job", "type=command\ncommand=ls\nworking.dir=${where}"));
    assertThat(
            client.start(project, "a", "flowOverride[where]", "sql").ends("SUCCEEDED").output("a"))
        .containsExactly("q.sql");
    assertThat(client.start(project, "a", "flowOverride[where]", "..").ends("FAILED").reason("a"))
        .contains("working.dir");
  }

  @Test
  void secretValuesAreMaskedInTheLog(Client client) throws Exception {
    Run run =
        client.start(
            ProjectFiles.of(
                "a.job",
                "type=command\ndb.password=hunter2hunter2\ncommand=echo using ${db.password}"),
            "a");
    assertThat(run.ends("SUCCEEDED").log("a")).contains("using ********").doesNotContain("hunter2");
  }
}
