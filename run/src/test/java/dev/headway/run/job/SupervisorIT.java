package dev.headway.run.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Processes;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A supervisor serves one attempt after another, and nothing of one may reach the next. */
@Thorough
class SupervisorIT {
  @TempDir Path folder;

  private Server oneSlot() throws IOException {
    return new Server(folder).start("--slots", "1");
  }

  private static void killCopiersOf(Server server) {
    for (ProcessHandle copier :
        Await.await().until(() -> server.copiers(), found -> !found.isEmpty())) {
      long shell = copier.parent().orElseThrow().pid();
      copier.destroyForcibly();
      Await.await().until(() -> !Processes.isAlive(String.valueOf(shell)));
    }
  }

  private static String[] supervisorFolders(Server server) {
    return server.home().resolve("worker/supervisors").toFile().list();
  }

  @Test
  void eachOfHundredsOfJobsGetsItsOwnOutputAndNoOther() throws Exception {
    int jobs = 600;
    ProjectFiles chain = new ProjectFiles();
    for (int job = 1; job <= jobs; job++) {
      chain.file(
          "j" + job + ".job",
          "type=command\ncommand=printf " + job + (job > 1 ? "\ndependencies=j" + (job - 1) : ""));
    }
    try (Server server = oneSlot()) {
      Run run = server.client().start(chain, "j" + jobs).ends("SUCCEEDED");
      for (int job = 1; job <= jobs; job++) {
        assertThat(run.output("j" + job)).containsExactly(String.valueOf(job));
      }
    }
  }

  @Test
  void theOneThatIsStartedAheadOfARunServesItsFirstJob() throws Exception {
    try (Server server = oneSlot()) {
      server.client().start(ProjectFiles.script("true"), "job").ends("SUCCEEDED");

      assertThat(supervisorFolders(server)).hasSize(1);
    }
  }

  @Test
  void whatADaemonPrintsLaterIsInNoOtherLog() throws Exception {
    Path pid = folder.resolve("pid");
    try (Server server = oneSlot()) {
      server
          .client()
          .start(
              ProjectFiles.script(
                  "setsid sh -c 'trap \"\" PIPE; while :; do echo stray; sleep 0.02; done' & echo $! > "
                      + pid),
              "job")
          .ends("SUCCEEDED");
      String daemon = Await.awaitLines(pid, 1).get(0);
      try {
        String project = server.client().project(ProjectFiles.script("sleep 0.3; echo own"));
        for (int round = 0; round < 3; round++) {
          assertThat(server.client().start(project, "job").ends("SUCCEEDED").output("job"))
              .containsExactly("own");
        }
        assertThat(Processes.isAlive(daemon)).isTrue();
      } finally {
        Processes.kill(daemon);
      }
    }
  }

  @Test
  void aJobKeepsItsOutputAfterSomeoneHasKilledTheIdleCopier() throws Exception {
    try (Server server = oneSlot()) {
      String project = server.client().project(ProjectFiles.script("echo heard"));
      server.client().start(project, "job").ends("SUCCEEDED");
      for (int round = 0; round < 3; round++) {
        killCopiersOf(server);
        assertThat(server.client().start(project, "job").ends("SUCCEEDED").output("job"))
            .containsExactly("heard");
      }
    }
  }

  @Test
  void aDaemonThatOpensItsOutputAgainDoesNotHang() throws Exception {
    Path go = folder.resolve("go");
    Path done = folder.resolve("done");
    try (Server server = oneSlot()) {
      String daemon =
          "trap '' PIPE; until [ -e %s ]; do sleep 0.05; done; echo late >/dev/stderr; echo > %s"
              .formatted(go, done);
      server
          .client()
          .start(ProjectFiles.script("setsid sh daemon.sh &").file("daemon.sh", daemon), "job")
          .ends("SUCCEEDED");
      Files.createFile(go);
      assertThat(Await.awaitLines(done, 1)).hasSize(1);
    }
  }

  @Test
  void aJobWhoseCopierIsKilledFailsAndDoesNotHang() throws Exception {
    Path go = folder.resolve("go");
    try (Server server = oneSlot()) {
      Run run =
          server
              .client()
              .start(
                  ProjectFiles.script(
                      "echo > %s.ready; until [ -e %s ]; do sleep 0.05; done; echo late >/dev/stderr"
                          .formatted(go, go)),
                  "job");
      Await.awaitLines(folder.resolve("go.ready"), 1);
      killCopiersOf(server);
      Files.createFile(go);
      assertThat(run.ends("FAILED").reason("job")).contains("141");
    }
  }

  @Test
  void supervisorsThatDiedWithTheWorkerLeaveNothingBehind() throws Exception {
    try (Server server = oneSlot()) {
      server.client().start(ProjectFiles.script("true"), "job").ends("SUCCEEDED");
      List<ProcessHandle> copiers =
          Await.await().until(() -> server.copiers(), found -> !found.isEmpty());
      server.process().signal("STOP");
      for (ProcessHandle copier : copiers) {
        ProcessHandle supervisor = copier.parent().flatMap(ProcessHandle::parent).orElseThrow();
        supervisor.destroyForcibly();
        Await.await().until(() -> !Processes.isAlive(String.valueOf(supervisor.pid())));
      }
      server.crash();
      String[] abandoned = supervisorFolders(server);
      assertThat(abandoned).isNotEmpty();

      server.start("--slots", "1");
      assertThat(supervisorFolders(server)).doesNotContain(abandoned);
      Await.await()
          .until(
              () ->
                  copiers.stream()
                      .noneMatch(copier -> Processes.isAlive(String.valueOf(copier.pid()))));
    }
  }
}
