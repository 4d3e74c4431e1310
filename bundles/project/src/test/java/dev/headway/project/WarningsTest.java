package dev.headway.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.project.ProjectLimits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WarningsTest extends ProjectFixture {
  private static final String CLEANUP =
      """
      nodes:
        - {name: a, type: command, config: {command: 'false'}}
        - {name: b, type: noop, dependsOn: [a]}
        - {name: c, type: noop, dependsOn: [b], condition: all_done}
      """;

  @Test
  void anUnknownTypeIsAcceptedWithASuggestion() throws IOException {
    project.file("a.job", "type=comand").read().hasOneWarning("a.job:1", "Did you mean 'command'?");
  }

  @Test
  void typesAreNotCheckedWhenNoneAreOnOffer() throws IOException {
    Path archive = project.file("a.job", "type=hive").zip();

    assertThat(
            new ArchiveProjectReader()
                .read(archive, List.of(), Set.of(), ProjectLimits.DEFAULT)
                .findings())
        .isEmpty();
  }

  @Test
  void aMissingRequiredKeyPointsAtTheMisspeltKey() throws IOException {
    project
        .file("a.job", "type=command\ncomand=ls")
        .read()
        .hasOneError("a.job:2", "Did you mean 'command'?");
  }

  @Test
  void anUndefinedNameIsReportedWithItsKeyAndASuggestion() throws IOException {
    project
        .file("all.properties", "output.dir=out")
        .job("a", "path=${ouput.dir}")
        .read()
        .hasOneWarning("a.job:2", "'path' uses '${ouput.dir}'", "Did you mean 'output.dir'?");
  }

  @Test
  void generatedAndSuppliedNamesCountAsDefined() throws IOException {
    project.job("a", "path=${azkaban.flow.start.year}/${day}/${working.dir}");

    assertThat(project.read("day").report().findings()).isEmpty();
  }

  @Test
  void aVerbatimScriptIsNotSearchedForNames() throws IOException {
    assertThat(project.file("a.job", "type=shell\nscript=echo ${HOME}").read().report().findings())
        .isEmpty();
  }

  @Test
  void anInheritedKeyIsJudgedForEachJob() throws IOException {
    project.file("all.properties", "path=${table}").job("a", "table=x");
    assertThat(project.read().report().findings()).isEmpty();

    new TestProject(folder)
        .file("all.properties", "path=${table}")
        .job("a", "table=x")
        .job("b")
        .job("c")
        .read()
        .hasOneWarning("all.properties:1", "'${table}'");
  }

  @Test
  void anEmbeddingNodesOwnKeysReachInnerJobsButThoseOfItsFolderDoNot() throws IOException {
    project
        .job("inner/a", "path=${own}/${folder}")
        .file("outer/all.properties", "folder=1")
        .file("outer/b.job", "type=flow\nflow.name=a\nown=1")
        .read()
        .hasOneWarning("inner/a.job:2", "'${folder}'");
  }

  @Test
  void aCircularKeyIsReportedWithItsPath() throws IOException {
    project.job("a", "x=${y}", "y=${x}").read().hasOneError("a.job:2", "x -> y -> x");
  }

  @Test
  void anInheritedKeyThatOnlyNamesItselfStandsForAFlowParameter() throws IOException {
    project.flow("config: {day: '${day}'}\nnodes: [{name: a, type: noop}]");

    project.read().hasOneWarning("main.flow:1", "unless a flow parameter sets it");
    assertThat(project.read("day").report().findings()).isEmpty();
  }

  @Test
  void aJobsOwnKeyThatNamesItselfIsAnErrorEvenWithThatParameter() throws IOException {
    project.job("a", "day=${day}").read("day").hasOneError("a.job:2", "circular");
  }

  @Test
  void aJobThatDoesNotSayWhatToRunIsAnError() throws IOException {
    project.file("a.job", "type=command").read().hasOneError("a.job:1", "has no 'command'");
  }

  @ParameterizedTest
  @CsvSource({
    "env.PASSWORD",
    "headway.notify.webhook",
    "job.notification.failure.1.url",
    "job.end.notification.url"
  })
  void aSecretThatIsNotSetYetIsNoFinding(String key) throws IOException {
    assertThat(project.job("a", key + "=${secret.x}").read().report().findings()).isEmpty();
  }

  @Test
  void anUndefinedNameInAWebhookIsSaidToFailTheNotice() throws IOException {
    project
        .job("a", "headway.notify.webhook=${hook}")
        .read()
        .hasOneWarning("a.job:2", "The notice will fail");
  }

  @Test
  void theWorkingDirectoryMayExtendItsDefault() throws IOException {
    assertThat(project.job("a", "working.dir=${working.dir}/scripts").read().report().findings())
        .isEmpty();
  }

  @Test
  void aCleanupThatFinishCurrentWouldCancelGetsAWarning() throws IOException {
    project
        .flow(CLEANUP)
        .read()
        .hasOneWarning("main.flow:4", "'c'", "if 'a' fails", "finishPossible");
  }

  @Test
  void aCleanupUnderFinishPossibleGetsNoWarning() throws IOException {
    assertThat(
            project
                .flow(CLEANUP + "config: {failure.action: finishPossible}")
                .read()
                .report()
                .findings())
        .isEmpty();
  }

  @Test
  void aCleanupThatIsTheOnlyChildOfTheFailingJobGetsNoWarning() throws IOException {
    project
        .file("a.job", "type=command\ncommand=false")
        .job("b", "dependencies=a", "condition=all_done");

    assertThat(project.read().report().findings()).isEmpty();
  }

  @Test
  void anUnknownFailureActionGetsASuggestion() throws IOException {
    project
        .flow("config: {failure.action: finishPosible}\nnodes: [{name: a, type: noop}]")
        .read()
        .hasOneError("main.flow:1", "Did you mean 'finishPossible'?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "notes.txt | project | Add .job files",
        "a.flow | a.flow | .project file",
        "a.job.txt | a.job.txt | 'a.job'",
        "a.JOB | a.JOB | 'a.job'",
        "inner.zip | inner.zip | not opened"
      })
  void aProjectWithoutFlowsIsToldTheLikeliestCause(String file, String location, String cause)
      throws IOException {
    project.file(file, "text").read().hasOneWarning(location, "no flows", cause);
  }

  @Test
  void jobsHiddenByAProjectFileAreExplained() throws IOException {
    project
        .job("a")
        .file("p.project", "azkaban-flow-version: 2.0")
        .read()
        .hasOneWarning("p.project", "ignores .job files");
  }

  @ParameterizedTest
  @CsvSource({"run.sh, echo", "run, #!/bin/sh"})
  void aShippedScriptWithCrlfGetsAWarning(String name, String firstLine) throws IOException {
    project
        .job("a")
        .file("data.csv", "x\r\n")
        .file(name, firstLine + "\r\nls\r\n")
        .read()
        .hasOneWarning(name + ":1", "CRLF");
  }
}
