package dev.headway.run.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.FakeProgram;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.Postgres;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A retry never runs at the same time as an application of the previous attempt. Fake scripts
 * replace Hadoop.
 */
@Thorough
class YarnRetryIT {
  private static final String NAMED = "application_1700000000000_0007";
  private static final String UNNAMED = "application_1700000000000_0008";
  private static final String KILL = "yarn application -kill " + NAMED;

  @TempDir Path folder;

  private Server node(String name) {
    return new Server(folder.resolve(name))
        .withVariable("PATH", folder.resolve("hadoop/bin") + ":" + System.getenv("PATH"))
        .withVariable("HADOOP_HOME", folder.resolve("hadoop").toString());
  }

  /** Each program notes its calls in one file, so that their order shows. */
  private void program(String name, String body) throws IOException {
    FakeProgram.write(
        folder.resolve("hadoop/bin/" + name),
        "cd '%s'; echo \"%s $*\" >> calls\n%s".formatted(folder, name, body));
  }

  private List<String> calls() throws IOException {
    return Await.lines(folder.resolve("calls"));
  }

  private void failOnceWithYarnAway() throws IOException {
    program(
        "client",
        "[ -e failed ] && exit; touch failed; echo 'Submitted application %s'; exit 1"
            .formatted(NAMED));
    program("yarn", "[ -e back ] || { echo 'Connection refused'; exit 255; }");
  }

  @Test
  void aFailedAttemptsApplicationIsKilledAndNoRetryStartsUntilItIs() throws Exception {
    failOnceWithYarnAway();

    try (Server server = node("server").start()) {
      Run run =
          server
              .client()
              .start(
                  ProjectFiles.of("job.job", "type=command\ncommand=client go\nretries=1"), "job")
              .ends("FAILED");
      assertThat(run.reason("job")).contains("It was not started", NAMED, "Connection refused");
      assertThat(calls()).containsExactly("client go", KILL, KILL);

      server.crash();
      Files.createFile(folder.resolve("back"));
      server.start().rest().post("/runs/1/retry", "");
      run.on(server.client()).ends("SUCCEEDED");
      assertThat(calls()).containsExactly("client go", KILL, KILL, KILL, "client go");
    }
  }

  @Test
  void noRetryOfTheWholeFlowStartsItUntilThenEither() throws Exception {
    failOnceWithYarnAway();
    try (Server server = node("server").start()) {
      server
          .client()
          .start(
              ProjectFiles.of("job.job", "type=command\ncommand=client go"),
              "job",
              "flowOverride[flow.retry.statuses]",
              "FAILED",
              "flowOverride[flow.max.retries]",
              2)
          .ends("FAILED");
      new Run(server.client(), 2).ends("FAILED");
      Run last = new Run(server.client(), 3).ends("FAILED");
      assertThat(last.reason("job")).contains("It was not started", NAMED);
      assertThat(calls()).containsExactly("client go", KILL, KILL, KILL);

      Files.createFile(folder.resolve("back"));
      server.rest().post("/runs/3/retry", "");
      last.ends("SUCCEEDED");
      assertThat(calls()).containsExactly("client go", KILL, KILL, KILL, KILL, "client go");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anotherWorkerKillsWhatALostAttemptSubmittedWhetherItSaidSoOrNot(boolean retriesFlow)
      throws Exception {
    ProjectFiles.of(
            "mapred-site.xml",
            "<configuration><property><name>mapreduce.framework.name</name><value>yarn</value></property>"
                + "<property><name>yarn.resourcemanager.connect.max-wait.ms</name><value>1</value></property></configuration>")
        .writeTo(folder.resolve("hadoop/etc/hadoop"));
    program(
        "hadoop",
        """
        [ -e tag ] && exit
        grep -o 'headway_attempt_[0-9_-]*' "$HADOOP_CONF_DIR/mapred-site.xml" | head -n 1 > tag
        echo 'Submitted application %s'
        while [ -e tag ]; do sleep 0.2; done"""
            .formatted(NAMED));
    program(
        "yarn",
        "case \"$*\" in *\"-appTags $(cat tag)\") printf '%s\\tquiet\\n';; esac"
            .formatted(UNNAMED));
    String port = String.valueOf(Postgres.freePort());
    String url = "http://127.0.0.1:" + port;
    try (Server server =
            node("server")
                .withSettings("headway.worker.expiry=8s")
                .start("--port", port, "--slots", "0");
        Server lost = node("lost").startWorker(url);
        Server other = node("other")) {
      Run run =
          server
              .client()
              .start(
                  ProjectFiles.of(
                      "job.job",
                      "type=hadoopShell\ncommand=hadoop go\nretries=" + (retriesFlow ? 0 : 1)),
                  "job",
                  "flowOverride[flow.retry.statuses]",
                  "EXECUTION_STOPPED");
      Await.await().until(() -> run.node("job").has("applications"));
      lost.crash();
      if (retriesFlow) {
        run.ends("FAILED");
        server.crash();
        server.start("--port", port, "--slots", "0");
      }
      other.startWorker(url);

      new Run(server.client(), retriesFlow ? 2 : 1).ends("SUCCEEDED");
      assertThat(calls())
          .filteredOn(call -> !call.contains("-list"))
          .containsExactly("hadoop go", KILL, "yarn application -kill " + UNNAMED, "hadoop go");
    } finally {
      Files.deleteIfExists(folder.resolve("tag"));
    }
  }
}
