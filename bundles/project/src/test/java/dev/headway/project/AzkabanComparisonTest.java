package dev.headway.project;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.project.ProjectReport;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AzkabanComparisonTest extends ProjectFixture {

  private List<String> differences() throws IOException {
    ProjectReport report = project.read().report();
    assertThat(report.hasErrors()).as("%s", report.findings()).isFalse();
    return new ArchiveProjectReader()
        .compareWithAzkaban(project.zip(), report.definition()).stream()
            .map(difference -> difference.places() + " " + difference.description())
            .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      command    | command=sudo systemctl restart x                      | [a.job:2] Jobs are confined
      command    | command=sh -c 'cd /; docker run x'                    | [a.job:2] Jobs are confined
      command    | command=sh -c 'echo {} > $JOB_OUTPUT_PROP_FILE'       | [a.job:2] If the job writes outputs
      noop       | user.to.proxy=etl                                     | [a.job:2] The job runs as the server's
      noop       | job.notification.success.1.url=http://localhost:90/x  | [a.job:2] A callback to this machine
      noop       | timeout=1h                                            | [a.job:2] 'timeout' limits
      noop       | city=Köln                                             | [a.job:2] The file is read as UTF-8
      hadoopJava | job.class=A                                           | [a.job:1] The job fails if its last MapReduce job fails
      spark      | params=--title "two words"                            | [a.job:2] Quotes in 'params'
      hive       | hiveconf.filter=a=b                                   | [a.job:2] This value reaches Hive
      """)
  void aPropertyWithAnotherEffectIsListed(String type, String line, String expected)
      throws IOException {
    project.file("a.job", "type=" + type + "\n" + line);

    assertThat(differences()).singleElement().asString().startsWith(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      all_done                                  ; its all_done children still run
      one_failed                                ; the run can still succeed
      ${a:mode} == 'full'                       ; the run can still succeed
      ${a:mode} == 'full' && !(${a:rows} == 0)  ; is missing or is not a number
      """)
  void aConditionWithAnotherResultIsListed(String condition, String expected) throws IOException {
    project
        .file("a.job", "type=command\ncommand=true")
        .job("b", "dependencies=a", "condition=" + condition);

    assertThat(differences()).last().asString().contains(expected);
  }

  @Test
  void aFlowsFailureActionAndTheOutputsOfAnEmbeddedFlowAreListed() throws IOException {
    project.flow(
        """
        config: {failure.action: cancel_all}
        nodes:
          - {name: inner, type: flow, nodes: [{name: a, type: noop}, {name: b, type: noop}]}
          - {name: last, type: noop, dependsOn: [inner]}
        """);

    assertThat(differences())
        .satisfiesExactly(
            first -> assertThat(first).startsWith("[main.flow:1] 'failure.action'"),
            second -> assertThat(second).startsWith("[main.flow:3] The children"));
  }

  @Test
  void scriptsAreRead() throws IOException {
    project
        .job("a")
        .file("bin/load", "#!/bin/sh\r\n# sudo is needed\r\nif true; then sudo -u etl id; fi\r\n");

    assertThat(differences())
        .satisfiesExactly(
            first -> assertThat(first).startsWith("[bin/load:3] Jobs are confined"),
            second -> assertThat(second).startsWith("[bin/load] The script runs with LF"));
  }

  @Test
  void whatBehavesAlikeIsNotListed() throws IOException {
    project
        .file("a.job", "# Köln\ntype=command\ncommand=echo sudo docker su")
        .file("b.job", "type=spark\nparams=\"a\" \"b\"\ndependencies=a\ncondition=one_success")
        .file("c.job", "type=noop\ncity=Köln".getBytes(ISO_8859_1))
        .file("notes.txt", "sudo reboot\r\n");

    assertThat(differences()).isEmpty();
  }
}
