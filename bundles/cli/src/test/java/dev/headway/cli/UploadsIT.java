package dev.headway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.server.Client;
import dev.headway.testing.server.Http;
import dev.headway.testing.server.InProcessServer;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import dev.headway.testing.server.SharedInProcessServer;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What an upload refuses and reports, and requests that would otherwise be silently ignored. */
@ExtendWith(SharedInProcessServer.class)
class UploadsIT {
  private static final ProjectFiles SOUND = ProjectFiles.script("true");
  private static final ProjectFiles NO_FLOWS = ProjectFiles.of("notes.txt", "none");

  private static Rest.Reply upload(Rest rest, String project, String query, ProjectFiles files)
      throws Exception {
    return rest.send("POST", "/projects/" + project + "/versions" + query, files.zip());
  }

  @Test
  void aZipWithNoFlowsReplacesNoneThroughEitherApi(InProcessServer server) throws Exception {
    Rest admin = server.rest();
    String project = admin.newProject(SOUND);

    assertThat(upload(admin, project, "", NO_FLOWS).text("error")).contains("no flows");
    assertThat(
            Http.json(server.client().upload(project, NO_FLOWS.zip())).get("error").getAsString())
        .contains("no flows");
    assertThat(admin.get("/projects/" + project).text("version")).isEqualTo("1");
  }

  @Test
  void aRefusedFirstUploadLeavesNoProject(InProcessServer server) throws Exception {
    Rest admin = server.rest();

    for (ProjectFiles refused :
        List.of(NO_FLOWS, ProjectFiles.script("true", "dependencies=absent"))) {
      assertThat(upload(admin, "first", "?createAs=First", refused).status()).isEqualTo(422);
      assertThat(admin.send("GET", "/projects/first", "").status()).isEqualTo(404);
    }
    assertThat(upload(admin, "first", "?createAs=First", SOUND).status()).isEqualTo(201);
    assertThat(admin.get("/projects/first").text("description")).isEqualTo("First");
  }

  @Test
  void anUploadNamesTheOverridesThatItDropsAndAStrictOneKeepsThem(InProcessServer server)
      throws Exception {
    Rest admin = server.rest();
    String project = admin.newProject(SOUND);
    String job = "/projects/" + project + "/flows/job/jobs/job";
    admin.put(job + "/override", "{'properties': {'command': 'false'}}");

    assertThat(upload(admin, project, "?strict=true", SOUND).status()).isEqualTo(422);
    assertThat(admin.get(job).json().has("override")).isTrue();
    Rest.Reply plain = upload(admin, project, "", SOUND);
    assertThat(plain.status()).isEqualTo(201);
    assertThat(plain.body()).contains("Job job has an override in version 1");
  }

  @Test
  void aJobThatAScheduleDisablesCannotComeBackUnderANewName(InProcessServer server)
      throws Exception {
    Rest admin = server.rest();
    Function<String, ProjectFiles> with =
        name -> new ProjectFiles().job(name, "true").job("end", "true", "dependencies=" + name);
    String project = admin.newProject(with.apply("drop"));
    admin.put(
        "/projects/" + project + "/flows/end/schedules/default",
        "{'cron': '0 4 1 1 *', 'options': {'disabled': ['drop']}}");

    Rest.Reply renamed = upload(admin, project, "", with.apply("drop_table"));

    assertThat(renamed.status()).isEqualTo(422);
    assertThat(renamed.body()).contains("disables 'drop'");
    assertThat(upload(admin, project, "", new ProjectFiles().job("end", "true")).status())
        .isEqualTo(201);
  }

  @Test
  void anOverrideThatWouldChangeTheGraphIsRefused(InProcessServer server) throws Exception {
    Rest admin = server.rest();
    String override = "/projects/" + admin.newProject(SOUND) + "/flows/job/jobs/job/override";

    assertThat(admin.send("PUT", override, "{'properties': {'type': 'noop'}}").text("error"))
        .contains("'type'");
    assertThat(admin.send("PUT", override, "{'properties': {'condition': 'all_done'}}").status())
        .isEqualTo(400);
    assertThat(
            admin
                .send("PUT", override, "{'properties': {'type': 'command', 'command': 'true'}}")
                .status())
        .isEqualTo(204);
  }

  @Test
  void strictValidationFailsForAWarning(@TempDir Path folder) throws Exception {
    Path project = ProjectFiles.script("true", "env.X=${nowhere}").writeTo(folder.resolve("p"));

    assertThat(new InProcessCli(folder).run("validate", project).exitCode()).isZero();
    InProcessCli.Result strict = new InProcessCli(folder).run("validate", project, "--strict");
    assertThat(strict.exitCode()).isEqualTo(2);
    assertThat(strict.out()).contains("nowhere", "--strict");
  }

  private static HttpResponse<String> post(
      InProcessServer server, String target, String type, byte[] body) throws Exception {
    return HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(URI.create(server.http().url() + target))
                .header("Content-Type", type)
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .build(),
            HttpResponse.BodyHandlers.ofString());
  }

  @Test
  void anUploadSentAsMultipartMixedIsStored(InProcessServer server) throws Exception {
    Client client = server.client();
    String project = client.create();
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    // As curl writes the parts of a body that is not multipart/form-data.
    Map.of("session.id", client.session(), "ajax", "upload", "project", project)
        .forEach(
            (name, value) ->
                body.writeBytes(
                    "--b\r\nContent-Disposition: attachment; name=\"%s\"\r\n\r\n%s\r\n"
                        .formatted(name, value)
                        .getBytes(UTF_8)));
    body.writeBytes(
        "--b\r\nContent-Disposition: attachment; name=\"file\"; filename=\"p.zip\"\r\nContent-Type: application/zip\r\n\r\n"
            .getBytes(UTF_8));
    body.writeBytes(SOUND.zip());
    body.writeBytes("\r\n--b--\r\n".getBytes(UTF_8));

    post(server, "/manager", "multipart/mixed; boundary=b", body.toByteArray());

    assertThat(client.flows(project)).containsExactly("job");
  }

  @Test
  void aRequestOfAzkabansThatAsksForNothingGetsAnError(InProcessServer server) throws Exception {
    Client client = server.client();
    String login = "?session.id=" + client.session();
    String form = "application/x-www-form-urlencoded";

    for (HttpResponse<String> response :
        List.of(
            post(
                server,
                "/manager" + login,
                "application/json",
                "{\"action\": \"create\"}".getBytes(UTF_8)),
            post(server, "/manager" + login, form, "project=p&delete=true".getBytes(UTF_8)),
            post(server, "/index" + login, form, "action=create&name=p".getBytes(UTF_8)),
            server.http().get("/manager" + login + "&action=create&name=p&description=d"),
            server.http().get("/schedule" + login + "&action=removeSched&scheduleId=1"),
            server.http().get("/manager" + login + "&project=p&delete=yes"))) {
      assertThat(Http.json(response).has("error")).as("%s", response.request()).isTrue();
    }
    assertThat(post(server, "/manager" + login, form, new byte[0]).statusCode())
        .as("a check of the login")
        .isEqualTo(200);
  }

  @Test
  void azkabansRouteRefusesANearMissOfAJobOrOfAnOption(InProcessServer server) throws Exception {
    Client client = server.client();
    String project =
        client.project(
            new ProjectFiles()
                .job("drop_table", "true")
                .job("end", "true", "dependencies=drop_table"));

    for (List<String> option :
        List.of(
            List.of("disabled", "[\"drop-table\"]"),
            List.of("concurrentOption", "Skip"),
            List.of("failureAction", "cancelImmediatly"))) {
      assertThat(client.execute(project, "end", option.toArray()).get("error").getAsString())
          .contains("Did you mean");
    }
    assertThat(client.execute(project, "end", "disabled", "[\"elsewhere\"]").has("error"))
        .isFalse();
  }
}
