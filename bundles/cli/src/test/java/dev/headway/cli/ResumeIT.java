package dev.headway.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.io.Folders;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

/** {@code run} with {@code --resume}, {@code --only} and {@code --from}. */
class ResumeIT extends LocalFixture {

  private static final String CHAIN =
      """
      config: {table: t1, target: first}
      nodes:
        - name: extract
          type: shell
          config:
            env.TABLE: ${table}
            script: |
              mkdir -p out/empty; echo "made $TABLE" > out/day.csv; ln -s out/day.csv link
              echo '{"rows": 3, "path": "'$PWD'/out/day.csv"}' > "$JOB_OUTPUT_PROP_FILE"
        - {name: load, type: command, dependsOn: [extract], condition: '${extract:rows} > 0', config: {command: 'sh load.sh ${rows} ${path} ${target}'}}
        - {name: report, type: shell, dependsOn: [load], config: {script: 'echo "for $HEADWAY_LOGICAL_DATE"'}}
      """;
  private static final String MENDED =
      "set -e; test -d out/empty; test -L link; echo \"$1 rows, $(cat \"$2\"), $3\"";

  private void failAtLoad(Object... options) throws Exception {
    flow(CHAIN);
    write("load.sh", "exit 1");
    assertThat(says(1, "run", options)).contains("--resume");
    write("load.sh", MENDED);
  }

  private String savedText() throws IOException {
    StringBuilder text = new StringBuilder();
    for (File file : FileUtils.listFiles(home().toFile(), null, true)) {
      text.append(file).append(Files.readString(file.toPath(), ISO_8859_1));
    }
    return text.toString();
  }

  @Test
  void whatSucceededStandsWithItsOutputsItsFilesAndTheRunsOptions() throws Exception {
    assertThat(says(2, "run", "--resume")).contains("No local run");
    failAtLoad("--date", "2026-03-02", "-p", "table=t2");

    assertThat(says(0, "run", "--resume"))
        .contains(
            "not run again: extract.", "3 rows, made t2, first", "for 2026-03-02", "2 succeeded.")
        .doesNotContain("extract -");
    assertThat(says(0, "run", "--resume")).contains("nothing to resume");
    assertThat(says(0, "run", "--only", "load"))
        .contains("3 rows, made t2")
        .doesNotContain("report", "Warning");
    assertThat(says(0, "run", "--resume")).contains("report - SUCCEEDED", "1 succeeded.");
    assertThat(says(0, "run", "--from", "load", "-p", "target=second"))
        .contains("made t2, second", "2 succeeded.");
    assertThat(Folders.names(home().resolve("saved-runs"))).hasSize(1);
  }

  @Test
  void aResumeRefusesValuesThatASucceededJobDidNotHave() throws Exception {
    write("headway.yaml", "environments: {prod: {}}");
    failAtLoad("--env", "prod", "--date", "2026-03-02");

    assertThat(says(2, "run", "--resume", "-p", "table=t9"))
        .contains("extract ran without this value of 'table'");
    assertThat(says(2, "run", "--resume", "--set", "extract:table=t9"))
        .contains("extract ran without");
    assertThat(says(2, "run", "--resume", "--date", "2026-03-03")).contains("was for 2026-03-02");
    assertThat(says(2, "run", "--resume", "--env", "none")).contains("had the environment prod");
    assertThat(says(0, "run", "--resume", "--date", "2026-03-02", "-p", "target=second"))
        .contains("in the environment prod", "made t1, second");
    assertThat(says(1, "run", "--only", "load", "-p", "table=t9"))
        .contains("are not used", "of extract are not there")
        .doesNotContain("made t1");
  }

  @Test
  void onlyAndFromSayWhoseOutputsAreMissingAndALaterResumeMakesUpForThem() throws Exception {
    flow(CHAIN);
    write("load.sh", MENDED);

    assertThat(says(2, "run", "--only", "lod")).contains("no job named 'lod'", "load");
    assertThat(says(2, "run", "--only", "load", "--resume")).contains("only one of");
    assertThat(says(2, "run", "--only", "load", "--disable", "load")).contains("nothing to run");
    assertThat(says(0, "run", "--only", "report"))
        .contains("The outputs of load are not there", "1 succeeded.");
    assertThat(says(0, "run", "--resume")).contains("3 succeeded.");
  }

  @Test
  void aJobThatWasAskedForAndThatItsConditionCancelsIsNoSuccess() throws Exception {
    flow(
        """
        nodes:
          - {name: a, type: shell, config: {script: 'echo ''{"n": 0}'' > "$JOB_OUTPUT_PROP_FILE"'}}
          - {name: branch, type: noop, dependsOn: [a], condition: '${a:n} > 0'}
          - {name: join, type: noop, dependsOn: [a, branch], condition: one_success}
          - {name: last, type: command, dependsOn: [join], config: {command: sh last.sh}}
        """);
    write("last.sh", "exit 1");
    says(1, "run");
    write("last.sh", "");

    assertThat(says(0, "run", "--resume"))
        .contains("not run again: a, join.", "branch - CANCELLED");
    assertThat(says(1, "run", "--only", "branch"))
        .contains("which was asked for, has not succeeded");
  }

  @Test
  void aCleanUpAndTheJobsAfterANewOneRunAgainAndAChangedOneIsNamed() throws Exception {
    String nodes =
        """
        config: {failure.action: finishPossible}
        nodes:
          - {name: kept, type: shell, config: {script: 'echo %s'}}
          - {name: work, type: command, config: {command: sh work.sh}}
          - {name: cleanup, type: noop, dependsOn: [work], condition: all_done}
          - {name: later, type: noop, dependsOn: [%s]}
        """;
    flow(nodes.formatted("one", ""));
    write("work.sh", "exit 1");
    says(1, "run");
    flow(nodes.formatted("two", "added") + "  - {name: added, type: noop}");
    write("work.sh", "");

    assertThat(says(0, "run", "--resume"))
        .contains("not run again: kept.", "Changed since then: kept.", "4 succeeded.");
  }

  @Test
  void theProjectsOwnChangesWinOverThoseOfTheJobs() throws Exception {
    flow(
        """
        nodes:
          - {name: a, type: shell, config: {script: 'for f in edited both added; do echo job > $f; done; rm -r deleted revived; ln -s /etc/hostname out; chmod +x mode'}}
          - {name: b, type: shell, dependsOn: [a], config: {script: 'test -e go; test -x mode; test ! -e deleted; test ! -e dropped; echo $(cat edited both added revived out/file)'}}
        """);
    for (String name : List.of("edited", "both", "deleted/file", "revived", "dropped", "mode")) {
      write(name, "old\n");
    }
    says(1, "run", "--keep");
    Files.delete(project().resolve("dropped"));
    for (String name : List.of("go", "both", "added", "revived", "out/file")) {
      write(name, "new\n");
    }

    assertThat(says(0, "run", "--resume")).contains("job new new new new");
  }

  @Test
  void theOutputsOfAnEmbeddedFlowAndPathsInAKeptRunReachLaterJobs() throws Exception {
    flow(
        """
        nodes:
          - name: inner
            type: flow
            nodes:
              - {name: first, type: noop}
              - {name: last, type: shell, dependsOn: [first], config: {script: 'echo hello > f; echo "{\\"path\\": \\"$PWD/f\\"}" > "$JOB_OUTPUT_PROP_FILE"'}}
          - {name: after, type: shell, dependsOn: [inner], config: {env.F: '${path}', script: 'test "$F" = "$PWD/f"; cat "$F"'}}
        """);
    says(0, "run", "--keep");

    assertThat(says(0, "run", "--only", "after"))
        .contains("after | hello")
        .doesNotContain("Warning");
    assertThat(says(0, "run", "--only", "inner")).contains("2 succeeded.");
    assertThat(says(0, "run", "--from", "last"))
        .contains("inner:last - SUCCEEDED", "| hello", "2 succeeded.");
  }

  @Test
  void noSecretIsSavedAndAJobWhoseOutputIsOneRunsAgain() throws Exception {
    flow(
        """
        parameters: {dsn: {type: secret, required: true}, pin: {type: secret, required: true}}
        nodes:
          - {name: login, type: shell, config: {script: 'echo "{\\"token\\": \\"made-$((6 * 7))-up\\"}" > "$JOB_OUTPUT_PROP_FILE"'}}
          - {name: slow, type: noop, dependsOn: [login]}
          - name: use
            type: shell
            dependsOn: [login, slow]
            config: {env.A: '${dsn}', env.B: '${pin}', env.C: '${token}', script: 'echo "$A $B $C"; test -e go; echo "$A $B $C" | wc -c'}
        """);
    Path secrets = write("secrets.env", "dsn=from-the-file");
    assertThat(says(1, "run", "--secrets-file", secrets, "-p", "pin=x9y"))
        .doesNotContain("from-the-file", "x9y", "made-42");
    write("go", "");

    assertThat(savedText()).contains("slow").doesNotContain("from-the-file", "x9y", "made-42");
    assertThat(says(2, "run", "--resume", "--secrets-file", secrets)).contains("was given pin");
    assertThat(says(2, "run", "--resume", "-p", "pin=x9y")).contains("--secrets-file again");
    assertThat(says(1, "run", "--only", "use", "--secrets-file", secrets, "-p", "pin=x9y"))
        .contains("they hold a secret: login:token");
    assertThat(says(0, "run", "--resume", "--secrets-file", secrets, "-p", "pin=x9y"))
        .contains("not run again: slow.", "are not saved: login.", "| 29");
    assertThat(says(0, "run", "--resume", "--secrets-file", secrets, "-p", "pin=x9y"))
        .contains("nothing to resume");
  }

  @Test
  void aFileThatHoldsASecretIsNotSavedAndAResumeSaysSo() throws Exception {
    flow(
        """
        nodes:
          - {name: a, type: shell, config: {env.P: '${secret.db}', script: '{ head -c 1048570 /dev/zero; echo "$P"; } > profile; touch "$P.lock" plain'}}
          - {name: b, type: shell, dependsOn: [a], config: {script: 'test -e go; ls plain'}}
        """);
    Path secrets = Files.writeString(folder.resolve("secrets"), "db=hunter2-hunter2");
    says(1, "run", "--secrets-file", secrets);
    write("go", "");

    assertThat(savedText()).doesNotContain("hunter2");
    assertThat(says(2, "run", "--resume", "--secrets-file", secrets))
        .contains("hold a secret", "profile", "--from b")
        .doesNotContain("hunter2");
    assertThat(says(0, "run", "--from", "b", "--secrets-file", secrets))
        .contains("Warning: These files were not saved", "| plain");
  }

  @Test
  void aSecretsFileThatAnUploadWouldTakeAlongIsRefused() throws Exception {
    flow("nodes: [{name: a, type: noop}]");

    assertThat(says(2, "run", "--secrets-file", write("conf/secrets.properties", "db=hunter2")))
        .contains("inside the project");
    write(".headwayignore", "conf/");
    says(0, "run", "--secrets-file", project().resolve("conf/secrets.properties"));
  }

  @Test
  void theSavedFilesStayWithinTheirLimit() throws Exception {
    Files.writeString(
        Files.createDirectories(home().resolve("conf")).resolve("headway.properties"),
        "headway.saved.runs.size=100k");
    String nodes =
        "nodes: [{name: a, type: shell, config: {script: 'head -c %d /dev/zero > big'}}, {name: b, type: command, dependsOn: [a], config: {command: 'false'}}]";
    flow(nodes.formatted(200_000));
    write("g.flow", nodes.formatted(60_000));
    write("h.flow", nodes.formatted(60_000));

    says(1, "run", "g");
    says(1, "run", "h");
    says(1, "run", "f");

    assertThat(FileUtils.sizeOfDirectory(home().resolve("saved-runs").toFile()))
        .isBetween(60_000L, 100_000L);
    assertThat(says(2, "run", "--resume")).contains("headway.saved.runs.size");
    assertThat(says(2, "run", "g", "--resume")).contains("No local run of flow g");
  }

  @Test
  void onlyTheRunsOfTheLastTwentyFlowsAndThirtyDaysAreKept() throws Exception {
    Path saved = home().resolve("saved-runs");
    for (int i = 0; i <= 20; i++) {
      write("f" + i + ".flow", "nodes: [{name: a, type: noop}]");
    }
    write("flow20.project", "azkaban-flow-version: 2.0");
    for (int i = 0; i <= 20; i++) {
      says(0, "run", "f" + i);
    }

    assertThat(Folders.names(saved)).hasSize(20);
    assertThat(says(2, "run", "f0", "--resume")).contains("No local run of flow f0");

    long longAgo = Instant.now().minus(Duration.ofDays(31)).toEpochMilli();
    for (String name : Folders.names(saved)) {
      Files.move(
          saved.resolve(name), saved.resolve(name.replaceFirst("-\\d{13}-", "-" + longAgo + "-")));
    }
    says(0, "run", "f0");

    assertThat(Folders.names(saved)).hasSize(1);
  }

  @Test
  void aDamagedOrUnwritableStateStopsNoPlainRun() throws Exception {
    failAtLoad();
    Path saved = Folders.entries(home().resolve("saved-runs")).findFirst().orElseThrow();
    Files.writeString(saved.resolve("run.json"), "{\"flow\": \"f\"}");

    assertThat(says(2, "run", "--resume")).contains("cannot be read");
    Folders.deleteRecursively(saved.getParent());
    Files.writeString(saved.getParent(), "A file is in the way.");
    assertThat(says(0, "run")).contains("could not be saved");
  }

  @Test
  void anEditedDefaultIsAnotherValueAndAnEditedKeyIsNamed() throws Exception {
    String text =
        """
        parameters: {mode: {default: %s}}
        config: {table: %s, target: %2$s}
        nodes:
          - {name: a, type: command, config: {command: 'echo ${mode} ${table}'}}
          - {name: b, type: command, dependsOn: [a], config: {command: 'test ${target} = t2'}}
        """;
    flow(text.formatted("delta", "t1"));
    says(1, "run");

    flow(text.formatted("full", "t2"));
    assertThat(says(2, "run", "--resume")).contains("a ran without this value of 'mode'");
    flow(text.formatted("delta", "t2"));
    assertThat(says(0, "run", "--resume")).contains("now gives table another value");
  }

  @Test
  void aJobThatReadsItsPropertiesFileUsesEveryParameter() throws Exception {
    flow(
        "nodes: [{name: a, type: command, config: {command: sh bin/a.sh}}, {name: b, type: command, dependsOn: [a], config: {command: 'test ${day} = 2'}}]");
    write("bin/a.sh", "grep day= \"$JOB_PROP_FILE\"");
    says(1, "run", "-p", "day=1");

    assertThat(says(2, "run", "--resume", "-p", "day=2"))
        .contains("a ran without this value of 'day'");
  }

  @Test
  void aJobRunsAgainIfItGainsAParentOrABranchBeforeItIsNowTaken() throws Exception {
    String text =
        """
        nodes:
          - {name: check, type: shell, config: {script: 'echo ''{"n": 5}'' > "$JOB_OUTPUT_PROP_FILE"'}}
          - {name: extra, type: noop, dependsOn: [check], condition: '${check:n} > %d'}
          - {name: merge, type: noop, dependsOn: [check, extra], condition: one_success}
          - {name: early, type: noop, dependsOn: [%s]}
          - {name: publish, type: command, dependsOn: [merge, early], config: {command: test -e go}}
        """;
    flow(text.formatted(10, ""));
    says(1, "run");
    flow(text.formatted(1, "check"));
    write("go", "");

    assertThat(says(0, "run", "--resume")).contains("not run again: check.", "4 succeeded.");
  }

  @Test
  void theFilesOfAnotherValueAreDroppedOrNamed() throws Exception {
    flow(
        """
        nodes:
          - {name: a, type: shell, config: {env.DAY: '${day}', script: 'echo "day $DAY" > "part-$DAY"'}}
          - {name: b, type: shell, dependsOn: [a], config: {env.TO: '${to}', script: 'cat part-* | tee "out-$TO"'}}
        """);
    says(0, "run", "-p", "day=1", "-p", "to=x");
    says(0, "run", "--only", "a", "-p", "day=2");

    assertThat(says(0, "run", "--resume")).contains("day 2").doesNotContain("day 1");
    assertThat(says(0, "run", "--only", "b", "-p", "to=y"))
        .contains("b ran without this value of 'to'. Any files that it made are still there.");
  }

  @Test
  void aCredentialOfTheProjectsFilesIsNotSavedEither() throws Exception {
    write("headway.yaml", "defaults: {db_password: yamlPassw0rd, tokenizer: whitespace}");
    flow(
        "nodes: [{name: a, type: shell, config: {env.P: '${db_password}', env.API_TOKEN: jobTok3nValue, script: 'echo $P > p; echo $API_TOKEN > q; echo whitespace > r'}}]");

    says(0, "run");

    assertThat(savedText()).contains("whitespace").doesNotContain("yamlPassw0rd", "jobTok3nValue");
  }

  @Test
  void aSecretThatDiffersFromItsParameterInCaseIsRefused() throws Exception {
    flow("parameters: {api: {type: secret, default: ''}}\nnodes: [{name: a, type: noop}]");

    assertThat(says(2, "run", "--secrets-file", write("secrets.env", "API=abcdefgh")))
        .contains("their case differs");
  }
}
