package dev.headway.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.jobtype.PropertyDescription;
import dev.headway.core.notice.Notifier;
import dev.headway.core.notice.RunReport;
import dev.headway.internal.project.ProjectLimits;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeyNamesTest extends ProjectFixture {
  private static final JobTypeDescription HIVE =
      new JobTypeDescription(
          "hive",
          "",
          List.of(
              PropertyDescription.optional("hive.script", ""),
              PropertyDescription.optional("headway.own.key", ""),
              PropertyDescription.optional("headway.own.conf.K", "")));

  private final ArchiveProjectReader reader = new ArchiveProjectReader();

  @ParameterizedTest
  @CsvSource({
    "timout, timeout",
    "Timeout, timeout",
    "retry, retries",
    "retires, retries",
    "retry_backoff, retry.backoff",
    "failure.email, failure.emails",
    "succes.emails, success.emails",
    "job.succeed.on.faliure, job.succeed.on.failure",
    "workingDir, working.dir",
    "headwy.pool, headway.pool",
    "command1, command.1"
  })
  void aMisspeltKeyGetsAWarningInEveryKindOfFile(String written, String meant) throws IOException {
    String advice = "Did you mean '" + meant + "'?";

    project.job("a", written + "=3").read().hasOneWarning("a.job:2", advice);
    new TestProject(folder)
        .job("a")
        .file("all.properties", written + "=3")
        .read()
        .hasOneWarning("all.properties:1", advice);
    new TestProject(folder)
        .flow("config: {%s: 3}\nnodes: [{name: a, type: noop}]".formatted(written))
        .read()
        .hasOneWarning("main.flow:1", advice);
    new TestProject(folder)
        .flow("nodes: [{name: a, type: noop, config: {%s: 3}}]".formatted(written))
        .read()
        .hasOneWarning("main.flow:1", advice);
  }

  @ParameterizedTest
  @CsvSource({
    "dependsOn, dependencies",
    "dependancies, dependencies",
    "Dependencies, dependencies",
    "conditon, condition",
    "job.notification.failed.1.url, job.notification.<started|success|failure|completed>"
  })
  void aMisspeltStructuralKeyIsPointedOut(String written, String meant) throws IOException {
    project.job("a", written + "=x").read().hasOneWarning("a.job:2", "Did you mean '" + meant);
  }

  @Test
  void aMisspeltKeyOfTheJobsTypeGetsAWarning() throws IOException {
    project.file("a.job", "type=hive\nhive.scirpt=a.hql");

    read().hasOneWarning("a.job:2", "Did you mean 'hive.script'?");
  }

  @Test
  void aVariableOrAnOrdinaryWordIsNotTakenForAMisspelling() throws IOException {
    project.file("all.properties", "retry=3").job("a", "args=${retry}", "partition=1", "entries=2");

    assertThat(project.read().report().findings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "headway.foreach.parallel",
        "headway.schedule.timezone",
        "headway.kill.grace",
        "headway.notify.webook",
        "param.override.headway.pol"
      })
  void anUnknownKeyOfHeadwaysIsAnError(String key) throws IOException {
    project
        .flow("config: {%s: x}\nnodes: [{name: a, type: noop}]".formatted(key))
        .read()
        .hasOneError("main.flow:1", key.replace("param.override.", ""));
  }

  @Test
  void aKeyThatAJobTypeDescribesIsKnown() throws IOException {
    project.file("a.job", "type=hive\nheadway.own.key=1\nheadway.own.conf.a.b=2");

    assertThat(read().report().findings()).isEmpty();
  }

  @Test
  void theChannelOfAPlugInIsKnownWhileItIsInstalled() throws IOException {
    Notifier pager =
        new Notifier() {
          @Override
          public String channel() {
            return "pager";
          }

          @Override
          public void send(String destination, RunReport run) {}
        };
    project.file("a.job", "type=hive\nheadway.notify.pager=ops");

    reader.addNotifier(pager);
    assertThat(read().report().findings()).isEmpty();
    reader.removeNotifier(pager);
    read().hasOneError("a.job:2", "no channel");
  }

  @ParameterizedTest
  @ValueSource(strings = {"dependsOn: [a]", "dependencies: a", "condition: one_failed"})
  void aNodesKeyInsideItsConfigIsAnError(String line) throws IOException {
    project
        .flow(
            "nodes:\n- {name: a, type: noop}\n- {name: b, type: noop, config: {%s}}"
                .formatted(line))
        .read()
        .hasOneError("main.flow:3", "beside 'type'");
  }

  @Test
  void aFlowParameterInAnotherFileGetsAWarning() throws IOException {
    project.job("a").file("all.properties", "param.override.day=1");

    project.read().hasOneWarning("all.properties:1", "param_override.properties");
  }

  @Test
  void aJobMayHaveAVariableCalledCondition() throws IOException {
    project.flow("nodes: [{name: a, type: noop, config: {condition: n > 1, sql: '${condition}'}}]");

    assertThat(project.read().report().findings()).isEmpty();
  }

  @Test
  void aScriptThatTheProjectLacksGetsAWarning() throws IOException {
    project
        .file("etl/a.job", "type=hive\nfolder=sql\nhive.script=${folder}/report.hql")
        .file("etl/sql/Report.hql", "");

    read().hasOneWarning("etl/a.job:3", "no such file", "Did you mean 'sql/Report.hql'?");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hive.script=sql/a.hql",
        "hive.script=../shared.hql",
        "hive.script=linked/a.hql",
        "hive.script=/srv/a.hql",
        "hive.script=${azkaban.flow.flowid}.hql",
        "hive.script=a.hql\nworking.dir=sql"
      })
  void aScriptThatExistsOrMayExistGetsNoWarning(String lines) throws IOException {
    project
        .file("etl/a.job", "type=hive\n" + lines)
        .file("etl/sql/a.hql", "")
        .link("etl/linked", "sql")
        .file("shared.hql", "");

    assertThat(read().report().findings()).isEmpty();
  }

  private ReadResult read() throws IOException {
    return new ReadResult(
        reader.read(project.zip(), List.of(HIVE), Set.of(), ProjectLimits.DEFAULT));
  }
}
