package dev.headway.run.durability;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Submits secrets in every possible way, and checks that none appears in a response, the store or a
 * backup.
 */
@Thorough
class EncryptedStoreIT {
  private static final String[] DUMMIES = {"dummy", "z9!q"};
  private static final String SCRIPT =
      "echo \"$A $B $C\" | tee -a '%s'; echo \"{\\\"x\\\": \\\"$A\\\", \\\"y\\\": \\\"$B\\\"}\" > \"$JOB_OUTPUT_PROP_FILE\"";

  @TempDir Path folder;

  @Test
  void secretsReachJobsAndNothingElse() throws Exception {
    Path seen = folder.resolve("seen");
    try (Server server = new Server(folder).start()) {
      Rest admin = server.rest();
      String name =
          admin.newProject(
              new ProjectFiles()
                  .job(
                      "a",
                      SCRIPT.formatted(seen),
                      "env.A=${api_key}",
                      "env.B=${secret.pin}",
                      "env.C=${headway.item}",
                      "headway.foreach=[\"item\"]")
                  .job(
                      "b",
                      SCRIPT.formatted(seen).split(";", 2)[0],
                      "dependencies=a",
                      "env.A=${x}",
                      "env.B=${y}",
                      "env.C=${url}",
                      "job.notification.success.1.url=http://127.0.0.1:1/${api_key}")
                  .job("c", "false"));
      String project = "/projects/" + name;
      String flow = project + "/flows/b";
      admin.put(project + "/secrets/pin", "{'value': 'z9!q'}");
      admin.put(
          project + "/flows/c/jobs/c/override",
          "{'properties': {'type': 'command', 'command': 'true', 'db_password': 'dummy-override'}}");
      String parameters = "'parameters': {'api_key': 'dummy-%s', 'url': 'pg://me:dummy-url@db'}";
      admin.put(
          flow + "/schedules/default",
          "{'cron': '0 0 * * *', 'start': '2090-01-01', 'options': {%s}}"
              .formatted(parameters.formatted("schedule")));
      String parcel =
          admin.send("POST", project + "/parcels", "dummy-parcel".getBytes(UTF_8)).text("hash");
      String run = admin.submit(name, "b", "{%s}".formatted(parameters.formatted("run")));
      admin.awaitStatus(run, "SUCCEEDED");
      server.stop();

      // What the schedule gives its backfill now comes from the store.
      admin = server.start().rest();
      String backfill =
          "/backfills/"
              + admin
                  .post(
                      flow + "/backfills",
                      "{'from': '2024-03-01', 'to': '2024-03-01', 'schedule': 'default'}")
                  .text("id");
      assertThat(Await.awaitLines(seen, 4))
          .containsExactly(
              "dummy-run z9!q item",
              "[\"dummy-run\"] [\"z9!q\"] pg://me:dummy-url@db",
              "dummy-schedule z9!q item",
              "[\"dummy-schedule\"] [\"z9!q\"] pg://me:dummy-url@db");
      admin.awaitStatus("/runs/2", "SUCCEEDED");

      for (String path :
          List.of(
              run,
              run + "/jobs/b/log",
              run + "/jobs/b/properties",
              run + "/jobs/a/tasks",
              backfill,
              flow + "/schedules/default",
              project + "/flows/c/jobs/c",
              "/runs",
              "/audit",
              "/outbox")) {
        assertThat(admin.get(path).body()).as(path).doesNotContain(DUMMIES);
      }
      Path backup = folder.resolve("backup.zip");
      Headway.run(folder, "backup", backup, "--home", server.home());
      assertThat(contentOf(backup)).contains(parcel, "db_password").doesNotContain(DUMMIES);
      try (Stream<Path> files = Files.walk(server.home().resolve("store"))) {
        for (Path file : files.filter(any -> any.toString().matches(".*\\.(db.*|zip)")).toList()) {
          assertThat(Stream.of(DUMMIES).filter(Files.readString(file, ISO_8859_1)::contains))
              .as("in %s", file)
              .isEmpty();
        }
      }
      server.stop();

      Files.delete(server.home().resolve("conf/secret.key"));
      admin = server.start().rest();
      admin.put(project + "/secrets/pin", "{'value': 'z9!q'}");
      admin.post(
          flow + "/backfills", "{'from': '2024-03-02', 'to': '2024-03-02', 'schedule': 'default'}");
      Rest after = admin;
      Await.await().until(() -> after.send("GET", "/runs/3", "").status() == 200);
      assertThat(admin.awaitStatus("/runs/3", "FAILED").body()).contains("another key");
      assertThat(Files.readAllLines(seen)).hasSize(4);
    }
  }

  private static String contentOf(Path zip) throws IOException {
    StringBuilder all = new StringBuilder();
    try (ZipInputStream in = new ZipInputStream(Files.newInputStream(zip))) {
      while (in.getNextEntry() != null) {
        all.append(new String(in.readAllBytes(), ISO_8859_1));
      }
    }
    return all.toString();
  }
}
