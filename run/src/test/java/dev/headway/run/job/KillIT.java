package dev.headway.run.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Server;
import dev.headway.run.harness.SharedServer;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Client;
import dev.headway.testing.server.Processes;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** KILLED means that the processes are gone. */
@ExtendWith(SharedServer.class)
class KillIT {
  @TempDir Path folder;

  private ProjectFiles script(String text, String... properties) {
    return ProjectFiles.script("pids=" + folder + "/pids\n" + text, properties);
  }

  private List<String> pids(int count) {
    return Await.awaitLines(folder.resolve("pids"), count);
  }

  @Test
  void aKillFollowsTheSessionTheDescendantsAndTheMarker(Client client) throws Exception {
    Run run =
        client.start(
            script(
                """
        sleep 900 & echo $! >> $pids
        setsid sleep 901 & echo $! >> $pids
        (env -i /bin/sh -c "echo \\$\\$ >> $pids; exec sleep 902" &)
        setsid env -i /bin/sh -c "echo \\$\\$ >> $pids; exec sleep 903" &
        (setsid sh -c "echo \\$\\$ >> $pids; exec sleep 904" &)
        wait
        """,
                "retries=3"),
            "job");
    List<String> pids = pids(5);
    assertThat(pids).allMatch(Processes::isAlive);

    run.cancel().ends("KILLED");
    assertThat(pids).noneMatch(Processes::isAlive);
    assertThat(run.node("job").get("attempt").getAsInt()).isZero();
    assertThat(run.reason("job")).contains("admin");
  }

  @Test
  void aJobIsAskedBeforeItIsForced(Client client) throws Exception {
    Run run =
        client.start(
            script("trap 'echo rolling back' TERM; echo $$ >> $pids; while :; do sleep 0.05; done"),
            "job");
    List<String> pids = pids(1);
    assertThat(run.cancel().ends("KILLED").output("job")).contains("rolling back");
    assertThat(pids).noneMatch(Processes::isAlive);
  }

  @Test
  void aKillLeavesOtherRunsAlone(Client client) throws Exception {
    String project = client.project(script("echo $$ >> $pids; exec sleep 900"));
    Run doomed = client.start(project, "job");
    pids(1);
    Run spared = client.start(project, "job", "concurrentOption", "ignore");
    List<String> pids = pids(2);

    doomed.cancel().ends("KILLED");
    assertThat(pids).map(Processes::isAlive).containsExactly(false, true);
    spared.cancel().ends("KILLED");
  }

  @Test
  void aTimeoutEndsAJobThatIgnoresTermAndFollowsRetries(Server server, Client client)
      throws Exception {
    Run run =
        client
            .start(
                script(
                    "trap '' TERM; sleep 900 & echo $! >> $pids; wait", "timeout=2s", "retries=1"),
                "job")
            .ends("FAILED");
    assertThat(run.reason("job")).contains("timeout of 2s");
    assertThat(pids(2)).noneMatch(Processes::isAlive);
    Await.await().until(() -> Processes.zombiesUnder(server.process().pid()).isEmpty());
  }

  @Test
  void aForgottenBackgroundProcessIsStoppedAndFailsTheJob(Server server, Client client)
      throws Exception {
    Run run = client.start(script("sleep 900 & echo $! >> $pids; exit 0"), "job").ends("FAILED");
    assertThat(pids(1)).noneMatch(Processes::isAlive);
    assertThat(run.reason("job")).contains("Stopped what the job left running", "sleep", "wait");
    Await.await().until(() -> Processes.zombiesUnder(server.process().pid()).isEmpty());
  }

  @Test
  void aDaemonThatAskedToLiveOnDoesSoWithoutHoldingTheJobUp(Client client) throws Exception {
    client.start(script("setsid sleep 900 & echo $! >> $pids"), "job").ends("SUCCEEDED");
    String daemon = pids(1).get(0);
    boolean survived = Processes.isAlive(daemon);
    Processes.kill(daemon);
    assertThat(survived).isTrue();
  }

  @Test
  void aJobThatSignalsItsWholeGroupStillGetsItsExitCode(Client client) throws Exception {
    assertThat(client.start(script("kill -9 0"), "job").ends("FAILED").reason("job"))
        .contains("137");
  }

  /**
   * A daemon like one started through "su -": it keeps none of the job's variables, its session or
   * its limit.
   */
  private static final String DAEMON =
      "(env -i setsid prlimit --locks=unlimited sh -c 'echo $$ >> $0; exec sleep 900' $pids &)\n";

  @Test
  void eachRetryFindsNothingLeftOfTheAttemptBefore(Client client) throws Exception {
    Run run =
        client.start(
            script(
                """
                touch $pids; for pid in $(cat $pids); do ! grep -qs 'State:.[RS]' /proc/$pid/status || exit 9; done
                before=$(wc -l < $pids)
                nohup sleep 900 >/dev/null 2>&1 & echo $! >> $pids
                """
                    + DAEMON
                    + "until [ $(wc -l < $pids) = $((before + 2)) ]; do sleep 0.02; done; exit 3",
                "retries=2"),
            "job");

    assertThat(run.ends("FAILED").reason("job")).contains("3");
    assertThat(pids(6)).noneMatch(Processes::isAlive);
  }

  @Test
  void aKillBetweenJobsEndsWhatEarlierJobsLeftButNotWhatAnotherRunLeft(Client client)
      throws Exception {
    ProjectFiles files =
        script(DAEMON)
            .job(
                "last",
                "exit $CODE",
                "dependencies=job",
                "env.CODE=${code}",
                "retries=1",
                "retry.backoff=600000");
    String project = client.project(files.file("p.properties", "code=0"));
    client.start(project, "last").ends("SUCCEEDED");
    String spared = pids(1).get(0);
    Run run = client.start(project, "last", "flowOverride[code]", 1);
    String doomed = pids(2).get(1);
    Await.await().until(() -> run.reason("last").contains("retry"));

    run.cancel().ends("KILLED");

    Await.await().until(() -> !Processes.isAlive(doomed));
    boolean survived = Processes.isAlive(spared);
    Processes.kill(spared);
    assertThat(survived).isTrue();
  }

  @Test
  void theJobAfterOneThatDeletedTheDirectorySaysSo(Client client) throws Exception {
    Run run =
        client.start(script("rm -rf \"$PWD\"").job("next", "true", "dependencies=job"), "next");

    assertThat(run.ends("FAILED").reason("next"))
        .contains("directory was deleted while job 'job' ran");
  }
}
