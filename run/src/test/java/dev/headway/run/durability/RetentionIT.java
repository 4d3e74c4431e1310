package dev.headway.run.durability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.Random;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a running server and its worker delete. */
@Thorough
class RetentionIT {
  @TempDir Path folder;

  @Test
  void theCacheStaysWithinItsLimitThroughTwentyVersions() throws Exception {
    try (Server server =
        new Server(folder)
            .withSettings(
                "headway.cache.limit=5m",
                "project.version.retention=3",
                "headway.keep.history.runs=1",
                "headway.keep.runs.size=1k",
                "headway.keep.sweep=200ms")
            .start()) {
      Rest admin = server.rest();
      String project = admin.newProject(ProjectFiles.script("true"));
      Random random = new Random(1);
      for (int version = 0; version < 20; version++) {
        byte[] noise = new byte[1 << 20];
        random.nextBytes(noise);
        assertThat(
                admin
                    .send(
                        "POST",
                        "/projects/" + project + "/versions",
                        ProjectFiles.script("test -s noise").file("noise", noise).zip())
                    .status())
            .isEqualTo(201);
        admin.awaitStatus(admin.submit(project, "job", ""), "SUCCEEDED");
        assertThat(PathUtils.sizeOfDirectory(server.home().resolve("worker/cache")))
            .isLessThanOrEqualTo(5 << 20);
      }

      Await.await()
          .until(() -> admin.get("/projects/" + project + "/versions").each("version").size() == 3);
      Await.await().until(() -> server.home().resolve("worker/runs").toFile().list().length == 0);
    }
  }

  @Test
  void aScheduleKeepsTickingWhileTwoHundredThousandOldRunsArePurged() throws Exception {
    try (Server server = new Server(folder).withSettings("headway.keep.sweep=200ms").start()) {
      Rest admin = server.rest();
      String project = admin.newProject(ProjectFiles.of("job.job", "type=noop"));
      admin.awaitStatus(admin.submit(project, "job", ""), "SUCCEEDED");
      server.stop();
      String database = "jdbc:sqlite:" + server.home().resolve("store/headway.db").toUri();
      try (Connection store = DriverManager.getConnection(database);
          Statement sql = store.createStatement()) {
        sql.execute(
            "CREATE TEMP TABLE old AS WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i <= 200000) SELECT runs.*, i FROM runs, n");
        sql.execute("UPDATE old SET id = i, end_time = i");
        sql.execute("ALTER TABLE old DROP COLUMN i");
        sql.execute("INSERT INTO runs SELECT * FROM old");
      }

      Rest again = server.start().rest();
      String schedule = "/projects/" + project + "/flows/job/schedules/default";
      again.put(schedule, "{'cron': '* * * ? * *', 'options': {'concurrency': 'IGNORE'}}");
      Await.await()
          .until(
              () ->
                  again.get(schedule + "/ticks").each("time").size() >= 5
                      && again.send("GET", "/runs/5000", "").status() == 404);

      assertThat(again.get(schedule + "/ticks").each("state")).containsOnly("STARTED");
      assertThat(again.get("/runs").each("id")).hasSize(100);
      assertThat(again.send("GET", "/runs/1", "").status())
          .as("the one that is not old")
          .isEqualTo(200);
    }
  }
}
