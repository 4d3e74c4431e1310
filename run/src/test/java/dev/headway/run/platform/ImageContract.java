package dev.headway.run.platform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.secret.Masks;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Client;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import dev.headway.testing.server.Run;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.function.Executable;

/** What a job with an image can rely on, whether it runs in a local container or as a Pod. */
@Thorough
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ImageContract {
  static final String IMAGE = "localhost/tools:1";

  Client client;
  Rest admin;

  /** Returns the containers, or the Pods and Secrets, that exist. */
  abstract List<String> remains() throws Exception;

  /** Returns everything that the platform shows of the running job. */
  abstract String inspection() throws Exception;

  /** Kills the worker with SIGKILL, does something while it is away, and starts it again. */
  abstract void restartWorker(Executable meanwhile) throws Throwable;

  /** Runs a command in the container of the one running job. */
  abstract void exec(String command) throws Exception;

  static ProjectFiles job(String script, String... properties) {
    return ProjectFiles.script(
        script,
        Stream.concat(Stream.of("headway.image=" + IMAGE), Stream.of(properties))
            .toArray(String[]::new));
  }

  Run start(String script, String... properties) throws Exception {
    return client.start(job(script, properties), "job");
  }

  Run started(String script, String... properties) throws Exception {
    Run run = start(script, properties);
    Await.await()
        .until(
            () -> run.log("job") + run.status(""),
            text -> text.contains("INFO - started") || text.endsWith("FAILED"));
    assertThat(run.status("")).as(run.log("job")).isEqualTo("RUNNING");
    return run;
  }

  static void awaitReason(Run run, String part) {
    Await.await().until(() -> run.reason("job"), reason -> reason.contains(part));
  }

  @AfterEach
  void nothingIsLeftBehind() {
    Await.await().until(this::remains, List::isEmpty);
  }

  @Test
  void jobsGetTheProjectTheirPropertiesAndEachOthersOutputs() throws Exception {
    String longName = "data/" + "é".repeat(70) + ".txt";
    Run run =
        client
            .start(
                ProjectFiles.flow(
                        "flow",
                        """
        config:
          headway.image: %s
          colour: blue
        nodes:
          - name: first
            type: shell
            config:
              env.TEXT: "two\\nlines with 'quotes' and $dollars"
              script: |
                echo "$TEXT" "$FROM_IMAGE" "${HEADWAY_WORKER_TOKEN:-no token}"
                cat data/*.txt
                grep ^colour "$JOB_PROP_FILE" >&2
                printf '{"rows": 7, "long": "%%s"}' "$(head -c 30000 /dev/zero | tr '\\0' x)" > "$JOB_OUTPUT_PROP_FILE.new"
                mv "$JOB_OUTPUT_PROP_FILE.new" "$JOB_OUTPUT_PROP_FILE"
                printf 'no line end'
          - name: second
            type: command
            dependsOn: [first]
            config:
              command: echo ${rows}
              command.1: sh -c 'echo -n $0 | wc -c' ${long}
          - name: third
            type: python
            dependsOn: [first]
            config:
              script: import os; print(os.environ["JOB_NAME"], os.environ["FROM_IMAGE"])
        """
                            .formatted(IMAGE))
                    .file(longName, "from the project\n"),
                "flow")
            .ends("SUCCEEDED");

    assertThat(run.output("first"))
        .containsExactly(
            "two",
            "lines with 'quotes' and $dollars yes no token",
            "from the project",
            "colour=blue",
            "no line end");
    assertThat(run.output("second")).containsExactly("7", "30000");
    assertThat(run.output("third")).containsExactly("third yes");
    assertThat(run.log("first")).doesNotContain("WARN");
  }

  @Test
  void aFailureKeepsItsExitCodeAndStopsTheLaterCommands() throws Exception {
    Run run = start("echo before; exit 7", "command.1=echo after", "retries=1").ends("FAILED");

    assertThat(run.reason("job")).contains("Exit code 7");
    assertThat(run.output("job")).containsExactly("before");
    assertThat(start("", "command.1=missing").ends("FAILED").reason("job"))
        .isEqualTo("The image has no program missing. (exit code 127)");
  }

  @Test
  void workThatIsLeftInTheBackgroundFailsTheJob() throws Exception {
    assertThat(start("sleep 600 &").ends("FAILED").reason("job"))
        .startsWith("Stopped what the job left running in the background: sleep.");
  }

  @Test
  void limitsAreEnforcedAndAJobKilledForMemorySaysSo() throws Exception {
    Run run =
        start(
                "cat /sys/fs/cgroup/cpu.max /sys/fs/cgroup/cpu/cpu.cfs_quota_us 2>/dev/null; dd if=/dev/zero of=/dev/null bs=200M count=1",
                "headway.memory=48m",
                "headway.cpus=0.5")
            .ends("FAILED");

    assertThat(run.reason("job"))
        .startsWith(
            "It was killed because it ran out of memory: its limit is 48M. Raise headway.memory.");
    assertThat(run.output("job").get(0)).startsWith("50000");
  }

  @Test
  void aKillLetsTheJobCleanUpAndEndsWhenNothingIsLeft() throws Exception {
    Run run =
        started("trap 'sleep 1; echo cleaned up; exit 0' TERM; echo started; sleep 600 & wait");

    run.cancel().ends("KILLED");

    assertThat(remains()).isEmpty();
    assertThat(run.output("job")).containsExactly("started", "cleaned up");
  }

  @Test
  void aJobThatIgnoresItsTimeoutIsKilled() throws Exception {
    Run run = start("trap '' TERM; sleep 600", "timeout=5s").ends("FAILED");

    assertThat(remains()).isEmpty();
    assertThat(run.reason("job")).isEqualTo("It ran past its timeout of 5s, and was killed.");
  }

  @Test
  void secretsReachTheJobAndAreInNothingThatThePlatformShows() throws Exception {
    String project =
        client.project(job("echo started; echo $WORD $1; sleep 600", "env.WORD=${secret.word}"));
    admin.put("/projects/" + project + "/secrets/word", "{'value': 'open-sesame'}");
    Run run = client.start(project, "job");
    Await.await().until(() -> run.output("job"), lines -> lines.size() == 2);

    assertThat(inspection()).contains(IMAGE).doesNotContain("open-sesame");
    assertThat(ProcessHandle.allProcesses().map(process -> process.info().commandLine().orElse("")))
        .noneMatch(line -> line.contains("open-sesame"));
    assertThat(run.cancel().ends("KILLED").output("job")).startsWith("started", Masks.MASK);
  }

  @Test
  void aJobHasNoCapabilitiesAndSeesNothingOfTheWorker() throws Exception {
    Run run =
        start(
                "grep -E 'CapEff|NoNewPrivs' /proc/self/status | tr -d '\\t'; find / -xdev -name worker.token -o -name secret.key; ls /var/run/secrets 2>/dev/null; ls ../../../../.. 2>/dev/null")
            .ends("SUCCEEDED");

    assertThat(run.output("job"))
        .containsExactly("CapEff:0000000000000000", "NoNewPrivs:1", "worker");
  }

  @Test
  void anImageOutsideTheSitesRegistriesIsRefused() throws Exception {
    assertThat(
            client
                .start(ProjectFiles.script("true", "headway.image=oci-archive:stolen"), "job")
                .ends("FAILED")
                .reason("job"))
        .startsWith(
            "The image docker.io/library/oci-archive:stolen is not in a registry that this site allows");
  }

  @Test
  void aRestartedWorkerAdoptsTheJobWithItsWholeLogAndRepeatsNothing() throws Throwable {
    Run run =
        started(
            """
        echo started
        until [ -e /tmp/one ]; do sleep 0.1; done
        seq 20000; touch /tmp/printed
        until [ -e /tmp/two ]; do sleep 0.1; done
        echo last; echo '{"ok": true}' > "$JOB_OUTPUT_PROP_FILE"
        """,
            "retries=3");

    restartWorker(() -> exec("touch /tmp/one; until [ -e /tmp/printed ]; do sleep 0.1; done"));
    Run adopted = run.on(client);
    Await.await().until(() -> adopted.output("job").contains("20000"));
    restartWorker(() -> exec("(sleep 1; touch /tmp/two) >/dev/null 2>&1 &"));

    assertThat(run.on(client).ends("SUCCEEDED").output("job"))
        .isEqualTo(
            Stream.of(
                    Stream.of("started"),
                    IntStream.rangeClosed(1, 20000).mapToObj(String::valueOf),
                    Stream.of("last"))
                .flatMap(lines -> lines)
                .toList());
    assertThat(run.on(client).node("job").get("attempt").getAsInt()).isZero();
  }

  @Test
  void anAdoptedJobCanBeKilled() throws Throwable {
    Run run = started("echo started; sleep 600");
    restartWorker(() -> {});

    run.on(client).cancel().ends("KILLED");

    assertThat(remains()).isEmpty();
  }

  @Test
  void aGlobOfFilesThatOnlyTheContainerHasIsRefused() throws Exception {
    assertThat(start("true", "headway.foreach.glob=/reference/*.csv").ends("FAILED").reason("job"))
        .contains("cannot see the files of the job's container");
  }
}
