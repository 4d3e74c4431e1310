package dev.headway.run.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.SharedServer;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import dev.headway.testing.server.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedServer.class)
class SecretsIT {
  private static final String SECRET = "s3cr3t '$(1+1) ${x}";

  @Test
  void aSecretReachesItsJobWholeAndNoReplyOrStoredFile(Server server, @TempDir Path folder)
      throws Exception {
    Rest admin = server.rest();
    Path seen = folder.resolve("seen");
    String project =
        admin.newProject(
            new ProjectFiles()
                .job(
                    "a",
                    "printf %s \"$DB\" > '"
                        + seen
                        + "'; echo \"it is $DB\"; echo '{\"session.token\": \"made-by-the-job\"}' > \"$JOB_OUTPUT_PROP_FILE\"",
                    "env.DB=${secret.db}",
                    "job.dump.properties=true")
                .job(
                    "b",
                    "echo \"$PASSED $GIVEN pin=$PIN 4711\"; exit 1",
                    "dependencies=a",
                    "env.PASSED=${session.token}",
                    "env.GIVEN=${key_X}",
                    "env.PIN=${pin}",
                    "pin=${short.secret}",
                    "job.dump.properties=true"));
    admin.send(
        "PUT",
        "/projects/" + project + "/secrets/db",
        new Gson().toJson(Map.of("value", SECRET)).getBytes(UTF_8));
    String run =
        admin.submit(
            project, "b", "{'parameters': {'key_X': 'given-at-submit', 'short.secret': '4711'}}");
    Run same = new Run(server.client(), Long.parseLong(run.substring(6)));
    String replies =
        admin.awaitStatus(run, "FAILED").body()
            + same.log("a")
            + same.log("b")
            + same.ask("flowInfo")
            + admin.get("/projects/" + project + "/secrets").body()
            + admin.get("/projects/" + project + "/audit").body();

    assertThat(seen).hasContent(SECRET);
    assertThat(replies)
        .contains("it is ********", "******** ******** pin=4711 4711", "short.secret=********")
        .doesNotContain("s3cr3t", "made-by-the-job", "given-at-submit");
    try (Stream<Path> files = Files.list(server.home().resolve("store"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, ISO_8859_1).contains("s3cr3t"))
            .as("in %s", file)
            .isFalse();
      }
    }
  }

  @Test
  void anotherProjectsSecretIsNotThere(Server server) throws Exception {
    Rest admin = server.rest();
    admin.put(
        "/projects/" + admin.newProject(ProjectFiles.script("true")) + "/secrets/db",
        "{'value': 'theirs'}");
    assertThat(
            server
                .client()
                .start(ProjectFiles.script("true", "env.DB=${secret.db}"), "job")
                .ends("FAILED")
                .reason("job"))
        .contains("secret.db");
  }

  @Test
  void theServersOwnSecretsAreInNoJobsEnvironmentOrProperties(@TempDir Path folder)
      throws Exception {
    String key = "ab".repeat(32);
    try (Server server =
        new Server(folder)
            .withSettings("mail.password=of-the-mail")
            .withVariable("HEADWAY_SECRET_KEY", key)
            .withVariable("HEADWAY_TOKEN", "of-the-client")
            .start()) {
      Path seen = folder.resolve("seen");
      server
          .client()
          .start(ProjectFiles.script("{ env; cat \"$JOB_PROP_FILE\"; } > '" + seen + "'"), "job")
          .ends("SUCCEEDED");
      assertThat(Files.readString(seen))
          .contains("JOB_NAME=job")
          .doesNotContain(key, "of-the-mail", "of-the-client", "correct horse");
      assertThat(server.home().resolve("conf/secret.key")).doesNotExist();
    }
  }

  @Test
  void whatIsHiddenStaysHiddenInOutputsEvenOnceTheSecretHasGone(Server server, @TempDir Path folder)
      throws Exception {
    Rest admin = server.rest();
    Path seen = folder.resolve("seen");
    String project =
        admin.newProject(
            new ProjectFiles()
                .job(
                    "a",
                    "echo \"{\\\"url\\\": \\\"$DB/$OWN\\\"}\" > \"$JOB_OUTPUT_PROP_FILE\"",
                    "env.DB=${secret.db}",
                    "env.OWN=${own.password}",
                    "own.password=only-of-job-a")
                .job(
                    "b", "echo \"$URL\" | tee '" + seen + "'", "dependencies=a", "env.URL=${url}"));
    admin.put("/projects/" + project + "/secrets/db", "{'value': 'passed-along'}");
    String run = admin.submit(project, "b", "");
    admin.awaitStatus(run, "SUCCEEDED");
    admin.delete("/projects/" + project + "/secrets/db");
    assertThat(seen).hasContent("passed-along/only-of-job-a");
    assertThat(admin.get(run + "/jobs/b/log").text("text")).contains("INFO - ********/********");
    assertThat(admin.get(run).body()).contains("{\"url\":\"${secret.db}/********\"}");
  }
}
