package dev.headway.run.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.SparkJobs;
import dev.headway.run.harness.Thorough;
import dev.headway.run.harness.Yarn;
import dev.headway.testing.server.ProjectFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The pinned Spark on a real YARN. */
@Thorough
class SparkYarnIT {
  @TempDir static Path clusterFolder;
  static Yarn yarn;
  static SparkJobs jobs;
  static String settings;
  @TempDir Path folder;

  @BeforeAll
  static void startCluster() throws Exception {
    jobs = new SparkJobs(clusterFolder);
    settings =
        SparkJobs.onYarn(clusterFolder)
            + "conf.spark.yarn.stagingDir=file:"
            + clusterFolder.resolve("staging");
    yarn = new Yarn(clusterFolder);
  }

  @AfterAll
  static void stopCluster() {
    if (yarn != null) {
      yarn.close();
    }
  }

  private Headway start(ProjectFiles project) throws IOException {
    return yarn.headway(folder, "run", project.writeTo(folder.resolve("project")));
  }

  @Test
  void aScriptRunsOnTheClusterAndTheLogLinksToIt() throws Exception {
    try (Headway headway =
        start(SparkJobs.sql("SELECT sum(id) AS total FROM range(1, 101, 1, 2)", settings))) {
      Headway.Result result = headway.finishEngine();

      assertThat(result.exitCode()).as(result.out()).isZero();
      assertThat(result.out())
          .containsSubsequence(
              "Submitting application application_", "tracking URL: http://", "total\n", "5050\n");
    }
  }

  @Test
  void theExceptionOfADriverInTheClusterIsTheReason() throws Exception {
    try (Headway headway = start(jobs.probe(settings, "deploy-mode=cluster", "params=throw"))) {
      assertThat(headway.finishEngine().out())
          .containsPattern("FAILED after .*The ledger does not balance");
    }
  }

  @Test
  void aKillStopsAnApplicationWhoseDriverRunsInTheCluster() throws Exception {
    int before = yarn.applications().size();
    Path started = folder.resolve("started");
    try (Headway headway =
        start(jobs.probe(settings, "deploy-mode=cluster", "params=hang " + started))) {
      Yarn.await(() -> Files.exists(started) || !headway.isAlive());
      assertThat(headway.isAlive()).as(headway.out()).isTrue();
      headway.signal("INT");

      assertThat(headway.finishEngine().out()).contains("KILLED").doesNotContain("could not");
    }
    assertThat(yarn.state(yarn.applications().get(before))).isEqualTo("KILLED");
  }
}
