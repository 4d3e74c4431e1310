package dev.headway.run.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Processes;
import dev.headway.testing.server.ProjectFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunCommandIT {
  private static final Path EXAMPLE = Path.of("../examples/daily-sales").toAbsolutePath();

  @TempDir Path folder;

  private Headway.Result run(ProjectFiles files, String... arguments) throws Exception {
    return Headway.run(
        folder,
        Stream.concat(
                Stream.of("run", files.writeTo(folder.resolve("my project"))), Stream.of(arguments))
            .toArray());
  }

  @Test
  void theExampleRunsAndLeavesOnlyItsSavedStateBehind() throws Exception {
    Headway.Result result = Headway.run(folder, "run", EXAMPLE);
    assertThat(result.exitCode()).isZero();
    assertThat(result.errors()).isEmpty();
    assertThat(result.out())
        .contains(
            "list_rejects     | order 1009: there is no product P9\n",
            "report           | coffee        119.00\n")
        .containsPattern("daily_sales SUCCEEDED after \\S+: 5 succeeded.\n$")
        .doesNotContain("\033");
    assertThat(folder.resolve("tmp")).isEmptyDirectory();
    assertThat(folder.resolve(".headway").toFile().list()).containsExactly("saved-runs");
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(folder.resolve(".headway/saved-runs"))))
        .isEqualTo("rwx------");
    assertThat(EXAMPLE.resolve("staging")).doesNotExist();
  }

  @Test
  void aFailedRunExitsWith1AndTheSummaryNamesTheJob() throws Exception {
    Headway.Result result = Headway.run(folder, "run", EXAMPLE, "-p", "day=1999-01-01");
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.out()).contains("daily_sales FAILED").endsWith("  report: Exit code 1.\n");
  }

  @Test
  void itTakesAZipAFlowOptionsAndTheHomesDefaults() throws Exception {
    ProjectFiles.of("jobtypes/common.properties", "site=north").writeTo(folder.resolve("home"));
    ProjectFiles files =
        ProjectFiles.of(
                "报表.job",
                "type=command\ncommand=echo ${city} ${site} ${azkaban.flow.projectname}\ndependencies=bad")
            .job("bad", "false")
            .job("other", "false");
    Files.write(folder.resolve("sales.zip"), files.zip());

    Headway.Result result =
        Headway.run(
            folder,
            "run",
            "sales.zip",
            "报表",
            "-p",
            "city=北京=a b",
            "--disable",
            "bad",
            "--home",
            "home");
    assertThat(result.out()).contains("报表 | 北京=a b north sales\n");
    assertThat(result.errors()).isEmpty();
    assertThat(result.exitCode()).isZero();
  }

  @Test
  void keepLeavesWhatAnExecutableScriptWrote() throws Exception {
    ProjectFiles files = ProjectFiles.of("a.job", "type=command\ncommand=./write");
    Path script =
        ProjectFiles.of("write", "#!/bin/sh\necho 42 > answer")
            .writeTo(folder.resolve("my project"))
            .resolve("write");
    assertThat(script.toFile().setExecutable(true)).isTrue();

    String out = run(files, "--keep").out();
    assertThat(Path.of(out.substring(out.indexOf("kept under ") + 11).strip()))
        .isDirectoryRecursivelyContaining("glob:**/answer");
  }

  @Test
  void retriesAndWaitsAreExplained() throws Exception {
    Headway.Result result =
        run(
            ProjectFiles.script(
                "[ $N = 1 ]", "env.N=${azkaban.job.attempt}", "retries=1", "retry.backoff=4000"));
    assertThat(result.out())
        .containsSubsequence("retry 1 follows. Exit code 1.", "more before retry 1.", "SUCCEEDED");
  }

  @Test
  void outputArrivesLiveAndCtrlCKillsTheJobs() throws Exception {
    Path project =
        ProjectFiles.script("setsid sleep 900 & echo \"pid $!\"; wait")
            .job("next", "true", "dependencies=job")
            .writeTo(folder.resolve("p"));
    try (Headway headway = Headway.start(folder, Map.of(), "run", project)) {
      Pattern announcement = Pattern.compile("job  \\| pid (\\d+)\n");
      Matcher pid = Await.await().until(() -> announcement.matcher(headway.out()), Matcher::find);
      assertThat(Processes.isAlive(pid.group(1))).isTrue();

      headway.signal("INT");
      Headway.Result result = headway.finish();
      assertThat(result.exitCode()).isEqualTo(130);
      assertThat(result.out()).containsPattern("next KILLED after \\S+: 1 killed, 1 cancelled.");
      assertThat(Processes.isAlive(pid.group(1))).isFalse();
      assertThat(folder.resolve("tmp")).isEmptyDirectory();
    }
  }

  @Test
  void twoCanRunAtOnceOnOneHome() throws Exception {
    String script =
        "touch %1$s/$ME; until [ -e %1$s/a ] && [ -e %1$s/b ]; do sleep 0.05; done"
            .formatted(folder);
    Path project =
        ProjectFiles.script(script, "env.ME=${me}", "timeout=80s").writeTo(folder.resolve("p"));
    try (Headway first = Headway.start(folder, Map.of(), "run", project, "-p", "me=a")) {
      assertThat(Headway.run(folder, "run", project, "-p", "me=b").exitCode()).isZero();
      assertThat(first.finish().exitCode()).isZero();
    }
  }

  @Test
  void aTerminalGetsAProgressLine() throws Exception {
    Prerequisites.require("script");
    ProjectFiles.script(
            "while [ -d %1$s ] && [ ! -e %1$s/go ]; do sleep 0.05; done".formatted(folder))
        .writeTo(folder.resolve("p"));
    List<String> command =
        List.of("script", "-qec", "'" + Headway.LAUNCHER + "' run p", "/dev/null");
    try (Headway headway = new Headway(folder, Map.of("TERM", "xterm"), command)) {
      Await.await()
          .untilAsserted(
              () -> assertThat(headway.out()).containsPattern("\\[0/1] \\S+, running job"));
      Files.createFile(folder.resolve("go"));
      assertThat(headway.finish().out()).contains("\r\033[K", "\033[32mSUCCEEDED");
    }
  }

  @Test
  void aFlowMustBeNamedIfThereAreSeveral() throws Exception {
    ProjectFiles files = ProjectFiles.script("true").job("other", "true");
    assertRefused(run(files), "Name one: job, other.");
    assertRefused(run(files, "ohter"), "no flow named 'ohter'");
  }

  @Test
  void aMissingJobTypeIsRefusedBeforeAnythingRuns() throws Exception {
    assertRefused(
        run(ProjectFiles.script("true").file("q.job", "type=cobol\ndependencies=job")),
        "No job type is installed for q (cobol)");
  }

  @Test
  void badInputExitsWith2() throws Exception {
    assertRefused(run(ProjectFiles.of("notes.txt", "")), "no flows");
    assertRefused(run(ProjectFiles.of("a.job", "type=noop\ndependencies=a")), "a.job:2: error:");
    assertRefused(Headway.run(folder, "run", "absent"), "no directory or zip at absent");
    assertRefused(Headway.run(folder, "run", "--colour"), "headway run --help");
  }

  private static void assertRefused(Headway.Result result, String cause) {
    assertThat(result.errors()).contains(cause);
    assertThat(result.out()).isEmpty();
    assertThat(result.exitCode()).isEqualTo(2);
  }

  @Test
  void afterKillNineItsJobsEndAndItsFolderGoes() throws Exception {
    Path pids = folder.resolve("pids");
    String sleeper = "sh -c 'echo $$ >>%s; exec sleep 900'".formatted(pids);
    Path project =
        ProjectFiles.script(
                "(env -i setsid " + sleeper + " &); trap 'exit 0' TERM; " + sleeper + " & wait",
                "command.1=touch " + folder.resolve("second"))
            .writeTo(folder.resolve("p"));
    List<String> started;
    try (Headway headway =
        Headway.start(folder, Map.of(), "run", project, "-p", "secret.db=dummy")) {
      started = Await.awaitLines(pids, 2);
      assertThat(started).allMatch(Processes::isAlive);
      assertThat(headway.isAlive()).isTrue();
      assertThat(folder.resolve("tmp")).isDirectoryContaining("glob:**/headway-run-*");
    }

    Await.await()
        .untilAsserted(
            () ->
                assertThat(folder.resolve("tmp"))
                    .isDirectoryNotContaining("glob:**/headway-run-*"));
    assertThat(started).noneMatch(Processes::isAlive);
    assertThat(folder.resolve("second")).doesNotExist();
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

  @Test
  void theChecksOfTheShellTypesSeeWhatAJobInherits() throws Exception {
    Headway.Result result =
        Headway.run(
            folder,
            "validate",
            ProjectFiles.flow(
                    "f",
                    """
                config:
                  day: 2026-03-02
                nodes:
                  - {name: a, type: command, config: {command: cd scripts}}
                  - {name: b, type: shell, config: {script: 'echo ${day}'}}
                  - {name: c, type: hive, config: {hive.script: report.hql}}
                """)
                .writeTo(folder.resolve("p")));
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.out())
        .containsPattern("f.flow:4: error: .*'cd'.*working.dir")
        .containsPattern("f.flow:5: warning: .*env.DAY")
        .containsPattern("f.flow:6: warning: .*report.hql");
  }
}
