package dev.headway.run.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Server;
import dev.headway.run.harness.SparkCluster;
import dev.headway.run.harness.SparkJobs;
import dev.headway.run.harness.Thorough;
import dev.headway.run.harness.Yarn;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real master and worker, which only the site's {@code spark-defaults.conf} points to. */
@Thorough
class SparkStandaloneIT {
  @TempDir static Path siteFolder;
  static SparkCluster cluster;
  static Server server;
  static SparkJobs jobs;
  @TempDir Path folder;

  @BeforeAll
  static void startCluster() throws Exception {
    jobs = new SparkJobs(siteFolder);
    cluster = new SparkCluster(siteFolder);
    cluster.start();
    Path settings =
        ProjectFiles.of(
                "spark-defaults.conf",
                """
                spark.master %s
                spark.ui.enabled false
                spark.cores.max 1
                spark.driver.extraJavaOptions -XX:TieredStopAtLevel=1
                spark.executor.extraJavaOptions -XX:TieredStopAtLevel=1
                """
                    .formatted(cluster.address()))
            .writeTo(siteFolder.resolve("site-conf"));
    server =
        new Server(siteFolder)
            .withVariable("SPARK_CONF_DIR", settings.toString())
            .withVariable("SPARK_LOCAL_IP", "127.0.0.1")
            .start();
  }

  @AfterAll
  static void stopCluster() {
    if (server != null) {
      server.close();
    }
    if (cluster != null) {
      cluster.close();
    }
  }

  @Test
  void aJarRunsOnTheWorker() throws Exception {
    Run run = SparkJobs.run(server, jobs.probe("params=sum total"), "SUCCEEDED");

    assertThat(run.output("job")).contains("INFO Probe: total: 140 on " + cluster.address());
  }

  @Test
  void aKillEndsTheApplicationAndItsExecutor() throws Exception {
    killMidRun("client");
  }

  @Test
  void aKillStopsADriverThatRunsInTheCluster() throws Exception {
    killMidRun("cluster");

    assertThat(cluster.states("activedrivers")).isEmpty();
    assertThat(cluster.states("completeddrivers")).containsOnlyOnce("KILLED");
  }

  @Test
  void aDriverThatFailsInTheClusterFailsTheJob() throws Exception {
    Run run = SparkJobs.run(server, jobs.probe("deploy-mode=cluster", "params=throw"), "FAILED");

    assertThat(run.reason("job")).containsPattern("^The driver driver-[\\d-]+ ended as FAILED");
  }

  private void killMidRun(String mode) throws Exception {
    Path started = folder.resolve("started");
    Run run =
        server.client().start(jobs.probe("deploy-mode=" + mode, "params=hang " + started), "job");
    Yarn.await(() -> Files.exists(started) || SparkJobs.hasEnded(run));
    assertThat(cluster.states("activeapps")).as(run.log("job")).containsExactly("RUNNING");

    SparkJobs.finish(run.cancel(), "KILLED");

    assertThat(run.reason("job")).doesNotContain("Warning");
    Yarn.await(() -> cluster.states("activeapps").isEmpty() && cluster.processes() == 0);
  }
}
