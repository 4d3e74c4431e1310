package dev.headway.run.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.SharedServer;
import dev.headway.testing.server.Client;
import dev.headway.testing.server.Http;
import dev.headway.testing.server.ProjectFiles;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Projects as people really save them. The server runs under LANG=C. */
@ExtendWith(SharedServer.class)
class SavedFilesIT {
  private static final ProjectFiles CALLS_A_SCRIPT =
      ProjectFiles.of("a.job", "type=command\ncommand=sh scripts/a.sh")
          .file("scripts/a.sh", "echo found");

  @Test
  void chineseNamesArgumentsAndOutputSurvive(Client client) throws Exception {
    String project =
        client.project(
            ProjectFiles.of(
                    "报表.job",
                    "type=command\ncommand=echo 地理 é\ncommand.1=cat 数据/表.txt\ncommand.2=echo ${city}")
                .file("数据/表.txt", "内容\n"));
    assertThat(client.flows(project)).containsExactly("报表");
    assertThat(
            client.start(project, "报表", "flowOverride[city]", "北京").ends("SUCCEEDED").output("报表"))
        .containsExactly("地理 é", "内容", "北京");
  }

  @Test
  void aSingleTopFolderWorksLikeAFlatZip(Client client) throws Exception {
    for (ProjectFiles files : List.of(CALLS_A_SCRIPT, CALLS_A_SCRIPT.inFolder("proj"))) {
      assertThat(client.start(files, "a").ends("SUCCEEDED").output("a")).containsExactly("found");
    }
  }

  @Test
  void aFlow2FolderZippedByRightClickRunsWithEitherKindOfPath(Client client) throws Exception {
    assertThat(outputIn("sales", "cat data.csv; find . -name '*.csv'", client))
        .containsExactly("1", "./data.csv");
    assertThat(outputIn("sales", "cat sales/data.csv; find . -type f -name 'd*'", client))
        .containsExactly("1", "./sales/data.csv");
    assertThat(
            outputIn(
                "sales",
                "cat data.csv sales/data.csv; cp -rL sales copy; cat copy/data.csv",
                client))
        .containsExactly("1", "1", "1");
  }

  private static List<String> outputIn(String folder, String script, Client client)
      throws Exception {
    ProjectFiles files =
        ProjectFiles.flow(
                "a",
                "nodes: [{name: job, type: shell, config: {script: \"%s\"}}]".formatted(script))
            .file("data.csv", "1\n")
            .inFolder(folder)
            .file("__MACOSX/" + folder + "/._a.flow", new byte[] {0, 5, 22, 7, (byte) 0xff})
            .file(".DS_Store", new byte[] {0, 1});
    return client.start(files, "a").ends("SUCCEEDED").output("job");
  }

  @Test
  void aCommandFoldedOverLinesGetsNoLineEndInItsLastArgument(Client client) throws Exception {
    ProjectFiles files =
        ProjectFiles.flow(
            "a",
            """
            nodes:
              - name: job
                type: command
                config:
                  command: >
                    printf [%s]
                    day
            """);
    assertThat(client.start(files, "a").ends("SUCCEEDED").output("job")).containsExactly("[day]");
  }

  @Test
  void aZipFromWindowsMayHaveBackslashes(Client client) throws Exception {
    ProjectFiles files =
        ProjectFiles.of("p\\a.job", "type=command\ncommand=sh scripts/a.sh")
            .file("p\\scripts\\a.sh", "echo found");
    assertThat(client.start(files, "a").ends("SUCCEEDED").output("a")).containsExactly("found");
  }

  @Test
  void aJobSavedByNotepadRunsAndItsCrlfScriptGetsAWarning(Client client) throws Exception {
    ProjectFiles files =
        ProjectFiles.of("a.job", "\ufefftype=command \r\ncommand=sh a.sh\r\n")
            .file("a.sh", "#!/bin/sh\r\ntouch out\r\ntest -f \"out\" && echo ran\r\n");
    String project = client.create();
    assertThat(Http.json(client.upload(project, files.zip())).get("warn").getAsString())
        .contains("a.sh", "CRLF");
    assertThat(client.start(project, "a").ends("SUCCEEDED").output("a")).containsExactly("ran");
  }

  @Test
  void anUploadWithNoFlowsSaysSo(Client client) throws Exception {
    var reply = client.upload(client.create(), ProjectFiles.of("notes.txt", "").zip());
    assertThat(reply.statusCode()).isEqualTo(200);
    assertThat(Http.json(reply).get("warn").getAsString()).containsIgnoringCase("no flows");
  }
}
