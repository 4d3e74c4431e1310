package dev.headway.run.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.FakeProgram;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Bundles;
import dev.headway.testing.server.Processes;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Killing a job must not leave its application running on YARN. Fake scripts replace the client and
 * {@code yarn}.
 */
@Thorough
class ClusterKillIT {
  private static final String OURS = "application_1700000000000_0007";
  private static final String SUBMITS =
      """
      echo 'INFO the last run was application_1700000000000_0001'
      echo 'INFO YarnClientImpl: Submitted application %s'
      echo '   tracking URL: http://rm.example:8088/proxy/%1$s/'
      exec sleep 900
      """
          .formatted(OURS);

  @TempDir Path folder;
  Server server;

  @BeforeEach
  void makeServer() throws Exception {
    FakeProgram.write(folder.resolve("bin/spark-submit"), SUBMITS);
    // A confined job cannot write to a folder on the server's PATH.
    Files.createSymbolicLink(folder.resolve("bin/yarn.calls"), folder.resolve("yarn.calls"));
    server =
        new Server(folder)
            .withVariable("PATH", folder.resolve("bin") + ":" + System.getenv("PATH"));
  }

  @AfterEach
  void stopServer() {
    server.close();
  }

  private Run submit(String... properties) throws Exception {
    Run run =
        server
            .client()
            .start(
                ProjectFiles.of(
                    "job.job",
                    "type=command\ncommand=spark-submit app.jar\n" + String.join("\n", properties)),
                "job");
    Await.await().until(() -> run.node("job").has("trackingUrl"));
    return run;
  }

  @Test
  void aKillStopsWhatTheJobSubmittedAndNotWhatItMentioned() throws Exception {
    FakeProgram yarn = FakeProgram.write(folder.resolve("bin/yarn"), "");
    server.start();
    Run run = submit();
    assertThat(run.node("job").get("applications").toString()).isEqualTo("[\"" + OURS + "\"]");
    assertThat(run.node("job").get("trackingUrl").getAsString())
        .isEqualTo("http://rm.example:8088/proxy/" + OURS + "/");

    run.cancel().ends("KILLED");

    assertThat(yarn.calls()).containsExactly(List.of("application", "-kill", OURS));
    assertThat(run.log("job")).contains("Stopped YARN application " + OURS);
    assertThat(run.reason("job")).doesNotContain("Warning");
  }

  @Test
  void aKillAfterARestartStillKnowsTheApplication() throws Exception {
    FakeProgram yarn = FakeProgram.write(folder.resolve("bin/yarn"), "");
    server.start();
    Run run = submit();
    server.crash();
    server.start();

    run.on(server.client()).cancel().ends("KILLED");

    assertThat(yarn.calls()).containsExactly(List.of("application", "-kill", OURS));
  }

  @Test
  void aYarnThatHangsIsGivenUpAndReported() throws Exception {
    FakeProgram.write(
        folder.resolve("bin/yarn"), "echo $$ > %s/pid; exec sleep 900".formatted(folder));
    server.withSettings("headway.kill.cluster.timeout=3s").start();

    Run run = submit().cancel().ends("KILLED");

    assertThat(run.reason("job"))
        .contains(
            "YARN application " + OURS + " could not be stopped: there was no answer within 3s.");
    Await.await()
        .until(() -> Await.lines(folder.resolve("pid")).stream().noneMatch(Processes::isAlive));
  }

  @Test
  void aRefusalIsReportedInYarnsWords() throws Exception {
    FakeProgram.write(
        folder.resolve("bin/yarn"),
        "echo 'User bob cannot perform operation MODIFY_APP'; exit 255");
    server.start();

    assertThat(submit().cancel().ends("KILLED").reason("job"))
        .contains(OURS + " could not be stopped: User bob cannot perform operation MODIFY_APP.");
  }

  @Test
  void aJobCanAskToLeaveItsApplication() throws Exception {
    FakeProgram yarn = FakeProgram.write(folder.resolve("bin/yarn"), "");
    server.start();

    submit("yarn.kill.version=disabled").cancel().ends("KILLED");

    assertThat(yarn.calls()).isEmpty();
  }

  @Test
  void aTypesOwnCleanUpRunsEvenOnceItsBundleIsGone() throws Exception {
    Path jar =
        Bundles.drop(
            server.home(),
            "demo.jar",
            Bundles.sources(
                    "demo",
                    "1.0.0",
                    "",
                    """
        task.onKill(Command.of(List.of("touch", "%1$s/cleaned"), Map.of()));
        return List.of(Command.of(List.of("sh", "-c", "echo > %1$s/started; exec sleep 900"), Map.of()));
        """
                        .formatted(folder))
                .jar());
    server.start();
    Run run = server.client().start(ProjectFiles.of("job.job", "type=demo"), "job");
    Await.awaitLines(folder.resolve("started"), 1);
    server.crash();
    Files.delete(jar);
    server.start();

    run.on(server.client()).cancel().ends("KILLED");

    assertThat(folder.resolve("cleaned")).exists();
  }
}
