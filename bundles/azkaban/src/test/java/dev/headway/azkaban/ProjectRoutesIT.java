package dev.headway.azkaban;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.headway.testing.server.Client;
import dev.headway.testing.server.Http;
import dev.headway.testing.server.InProcessServer;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import dev.headway.testing.server.SharedInProcessServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(SharedInProcessServer.class)
class ProjectRoutesIT {
  @Test
  void aNameCanBeTakenOnceInAnyCaseAndIsFreeAfterDeletion(InProcessServer server, Client client)
      throws Exception {
    String name = client.create();
    assertThat(create(client, name.toUpperCase(Locale.ROOT), "d").get("message").getAsString())
        .contains("already exists");

    var deleted = client.get("/manager?delete=true&project=" + name);
    String notice = deleted.headers().firstValue("Set-Cookie").orElseThrow().split(";", 2)[0];
    var page =
        server
            .http()
            .get(
                deleted.headers().firstValue("Location").orElseThrow()
                    + "?session.id="
                    + client.session(),
                "Cookie",
                notice);

    assertThat(page.body()).contains("Project '" + name + "' was successfully deleted");
    assertThat(create(client, name, "d").get("path").getAsString())
        .isEqualTo("manager?project=" + name);
  }

  @ParameterizedTest
  @CsvSource({"9lives,d,letter", "a b,d,letter", "fine,' ',description"})
  void aBadNameOrDescriptionIsRefused(String name, String description, String cause, Client client)
      throws Exception {
    JsonObject reply = create(client, name, description);
    assertThat(reply.get("status").getAsString()).isEqualTo("error");
    assertThat(reply.get("message").getAsString()).contains(cause);
  }

  @Test
  void usersTextStaysTextInPagesAndFindings(Client client) throws Exception {
    create(client, "markup", "<script>alert(1)</script>");
    client.upload("markup", ProjectFiles.of("<b>.job", "type=noop").zip());

    assertThat(client.get("/index").body()).contains("&lt;script&gt;").doesNotContain("<script>");
    assertThat(client.get("/manager?project=markup").body()).doesNotContain("<b>", "<script>");
    assertThat(
            client
                .upload("markup", ProjectFiles.of("a.job", "type=noop\ndependencies=<i>").zip())
                .body())
        .contains("&lt;i&gt;");
  }

  @Test
  void theGraphIsSortedAndOpensEmbeddedFlows(Client client) throws Exception {
    String project =
        client.project(
            ProjectFiles.flow(
                "f",
                """
        nodes:
          - {name: z, type: noop}
          - name: inner
            type: flow
            dependsOn: [z]
            condition: all_done
            nodes:
              - {name: a, type: noop}
        """));
    assertThat(client.flows(project)).containsExactly("f");
    assertThat(
            client
                .post("/manager", "ajax", "fetchflowgraph", "project", project, "flow", "f")
                .get("nodes"))
        .isEqualTo(
            JsonParser.parseString(
                """
            [{id: inner, type: flow, in: [z], condition: all_done, flowId: 'f:inner', flow: 'f:inner', nodes: [{id: a, type: noop}]},
             {id: z, type: noop}]
            """));
  }

  @Test
  void aRefusedUploadListsEveryErrorAndChangesNothing(Client client) throws Exception {
    String project = client.project(ProjectFiles.script("true"));
    var reply =
        client.upload(
            project,
            ProjectFiles.of("extract.job", "command=true")
                .file("load.job", "type=noop\ndependencies=extrakt")
                .zip());

    assertThat(reply.statusCode()).isEqualTo(500);
    assertThat(Http.json(reply).get("version").getAsString()).isEqualTo("1");
    assertThat(Http.json(reply).get("error").getAsString())
        .contains("extract.job", "<br>load.job:2", "Did you mean 'extract'?");
    assertThat(client.flows(project)).containsExactly("job");
  }

  @Test
  void eachWrongUploadHasItsStatusCode(InProcessServer server, Client client) throws Exception {
    byte[] zip = ProjectFiles.script("true").zip();
    String project = client.create();
    Map<String, String> fields =
        Map.of("session.id", client.session(), "ajax", "upload", "project", project);

    assertThat(client.upload("", zip).statusCode()).isEqualTo(400);
    assertThat(server.http().multipart(fields, "p.tar", "application/zip", zip).statusCode())
        .isEqualTo(400);
    assertThat(server.http().multipart(fields, "p.zip", "text/plain", zip).statusCode())
        .isEqualTo(400);
    assertThat(client.upload("absent", zip).statusCode()).isEqualTo(410);
    assertThat(client.upload(project, "not a zip".getBytes(UTF_8)).statusCode()).isEqualTo(500);
    assertThat(client.upload(project, new byte[0]).statusCode()).isEqualTo(500);
    assertThat(server.home().resolve("uploads")).isEmptyDirectory();
  }

  @Test
  void aRunKeepsItsVersionThroughUploadsAndDeletion(Client client, @TempDir Path folder)
      throws Exception {
    ProjectFiles files =
        ProjectFiles.of("version.txt", "1")
            .job("hold", "until [ -e " + folder + "/go ]; do sleep 0.05; done")
            .job("show", "cat version.txt", "dependencies=hold");
    String project = client.project(files);
    Run first = client.start(project, "show");
    for (int version = 2; version <= 6; version++) {
      assertThat(
              Http.json(client.upload(project, files.file("version.txt", "" + version).zip()))
                  .get("version")
                  .getAsInt())
          .isEqualTo(version);
    }
    assertThat(client.upload(project, Arrays.copyOf(files.zip(), 100)).statusCode()).isEqualTo(500);
    Run second = client.start(project, "show", "concurrentOption", "ignore");
    client.get("/manager?delete=true&project=" + project);
    Files.createFile(folder.resolve("go"));

    assertThat(first.ends("SUCCEEDED").output("show")).containsExactly("1");
    assertThat(second.ends("SUCCEEDED").output("show")).containsExactly("6");
  }

  @ParameterizedTest
  @CsvSource({
    "/manager?ajax=fetchprojectflows, 'project'",
    "/manager?ajax=fetchprojectflows&project=absent, doesn't exist.",
    "/executor?ajax=dance, dance",
    "/executor?ajax=fetchexecflow&execid=abc, whole number",
    "/executor?ajax=fetchexecflow&execid=987654321, no run",
    "/executor?ajax=fetchexecflow&execid=%ff, could not be read",
    "/nowhere, nothing at"
  })
  void aWrongRequestGetsASentence(String target, String cause, Client client) throws Exception {
    assertThat(Http.json(client.get(target)).get("error").getAsString())
        .contains(cause)
        .doesNotContain("Exception");
  }

  private static JsonObject create(Client client, String name, String description)
      throws Exception {
    return client.post("/manager", "action", "create", "name", name, "description", description);
  }
}
