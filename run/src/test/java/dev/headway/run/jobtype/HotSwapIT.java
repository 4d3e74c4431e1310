package dev.headway.run.jobtype;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Bundles;
import dev.headway.testing.server.Client;
import dev.headway.testing.server.JavaSources;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import dev.headway.testing.server.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Job types come and go under a running server. */
class HotSwapIT {
  @TempDir Path folder;
  Server server;

  @BeforeEach
  void makeServer() {
    server = new Server(folder).withVariable("HEADWAY_JAVA_OPTIONS", "-XX:-DisableAttachMechanism");
  }

  @AfterEach
  void stopServer() {
    server.close();
  }

  private Run start(String... properties) throws Exception {
    return server
        .client()
        .start(ProjectFiles.of("job.job", "type=demo\n" + String.join("\n", properties)), "job");
  }

  /** Returns the version that a new job prints, and asserts that its attempt reports the same. */
  private String version(String... properties) throws Exception {
    Run run = start(properties).ends("SUCCEEDED");
    assertThat(run.output("job")).containsExactly(run.node("job").get("typeVersion").getAsString());
    return run.output("job").get(0);
  }

  private Path deploy(String file, String version) throws Exception {
    Path jar = Bundles.drop(server.home(), file, Bundles.scripted("demo", version));
    awaitLog("third.party.demo " + version + " now offers demo.");
    return jar;
  }

  private void awaitLog(String text) {
    Await.await().untilAsserted(() -> assertThat(server.process().errors()).contains(text));
  }

  /** Starts a job that runs until the file "gate" appears. */
  private Run startGated() throws Exception {
    Run run =
        start(
            "script=echo $0 >> %1$s/started; until [ -e %1$s/gate ]; do sleep 0.05; done; echo $0"
                .formatted(folder));
    Await.awaitLines(folder.resolve("started"), 1);
    return run;
  }

  private String listing() throws Exception {
    return Headway.run(folder, "jobtypes", "--home", server.home()).out();
  }

  /** How many versions of the drop-in's class the server has, after a full collection. */
  private long loadedVersions() throws Exception {
    jcmd("GC.run");
    return jcmd("VM.classloaders", "show-classes")
        .lines()
        .filter(line -> line.endsWith("third.party.DropIn"))
        .count();
  }

  private String jcmd(String... command) throws Exception {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/jcmd",
                Long.toString(server.process().pid())));
    arguments.addAll(List.of(command));
    try (Headway jcmd = new Headway(folder, Map.of(), arguments)) {
      return jcmd.finishEngine().out();
    }
  }

  @Thorough
  @Test
  void fiftySwapsUnderAStreamOfJobsFailNoneAndFreeTheOldClasses() throws Exception {
    server.start();
    deploy("demo.jar", "1.0.0");
    Client client = server.client();
    ProjectFiles files = ProjectFiles.of("end.job", "type=noop\ndependencies=a,b,c,d");
    List.of("a", "b", "c", "d")
        .forEach(name -> files.file(name + ".job", "type=demo\nscript=sleep 0.1; echo $0"));
    String project = client.project(files);
    AtomicBoolean isSwapping = new AtomicBoolean(true);
    Set<String> seen = ConcurrentHashMap.newKeySet();
    FutureTask<Boolean> stream =
        new FutureTask<>(
            () -> {
              while (isSwapping.get()) {
                Run run = client.start(project, "end").ends("SUCCEEDED");
                for (String job : List.of("a", "b", "c", "d")) {
                  assertThat(run.output(job))
                      .containsExactly(run.node(job).get("typeVersion").getAsString());
                  seen.addAll(run.output(job));
                }
              }
              return true;
            });
    new Thread(stream).start();

    try {
      for (int swap = 1; swap <= 50 && !stream.isDone(); swap++) {
        String version = "1.0." + swap;
        // Both ways of upgrading: over the old file, and beside it.
        deploy(swap % 2 == 0 ? "demo.jar" : "demo-" + version + ".jar", version);
        Await.await().until(() -> seen.contains(version) || stream.isDone());
      }
    } finally {
      isSwapping.set(false);
    }

    assertThat(stream.get()).isTrue();
    assertThat(seen).contains("1.0.1", "1.0.50").hasSizeGreaterThanOrEqualTo(50);
    Await.await().untilAsserted(() -> assertThat(loadedVersions()).isEqualTo(1));
    assertThat(server.process().errors()).doesNotContain("ERROR");
  }

  @Thorough
  @Test
  void aRunningJobKeepsItsVersionLoadedUntilItEnds() throws Exception {
    server.start();
    deploy("demo.jar", "1.0.0");
    Run old = startGated();

    deploy("demo.jar", "2.0.0");

    assertThat(version()).isEqualTo("2.0.0");
    assertThat(loadedVersions()).isEqualTo(2);
    assertThat(listing()).containsPattern("2.0.0 +active +jobtypes/demo.jar\n +1.0.0 +draining");
    Files.createFile(folder.resolve("gate"));
    assertThat(old.ends("SUCCEEDED").output("job")).containsExactly("1.0.0");
    Await.await().untilAsserted(() -> assertThat(loadedVersions()).isEqualTo(1));
    assertThat(listing())
        .containsPattern("1.0.0 +standby")
        .contains("Kept as " + server.home().resolve("worker/jobtypes"));
  }

  @Test
  void aRunningJobFinishesOnItsVersionThroughARestart() throws Exception {
    server.start();
    deploy("demo.jar", "1.0.0");
    Run old = startGated();

    server.crash();
    Bundles.drop(server.home(), "demo.jar", Bundles.scripted("demo", "2.0.0"));
    server.start();

    assertThat(version()).isEqualTo("2.0.0");
    Files.createFile(folder.resolve("gate"));
    Run adopted = old.on(server.client()).ends("SUCCEEDED");
    assertThat(adopted.output("job")).containsExactly("1.0.0");
    assertThat(adopted.node("job").get("typeVersion").getAsString()).isEqualTo("1.0.0");
    assertThat(folder.resolve("started")).hasContent("1.0.0");
  }

  @Thorough
  @Test
  void pinsAndRollbacksWorkFromPrivateCopiesAfterARestart() throws Exception {
    server.start();
    deploy("demo.jar", "1.2.0");
    Path jar = deploy("demo.jar", "1.10.0");
    server.crash();
    server.start();

    assertThat(version("headway.type.version=1.2.0")).isEqualTo("1.2.0");
    assertThat(version("headway.type.version=1")).isEqualTo("1.10.0");
    assertThat(start("headway.type.version=1.1").ends("FAILED").reason("job"))
        .endsWith("only these versions of demo: 1.2.0, 1.10.0.");

    Files.delete(jar);

    awaitLog("third.party.demo 1.2.0 now offers demo.");
    assertThat(version()).isEqualTo("1.2.0");
    server.crash();
    server.start();
    assertThat(version()).isEqualTo("1.2.0");
  }

  @Thorough
  @Test
  void aDropInReplacesAStockTypeUntilItIsRemoved() throws Exception {
    server.start();
    ProjectFiles job = ProjectFiles.of("job.job", "type=command\ncommand=echo stock");

    Path jar = Bundles.drop(server.home(), "mine.jar", Bundles.scripted("command", "3.0.0"));
    awaitLog("now offers command.");
    assertThat(server.client().start(job, "job").ends("SUCCEEDED").output("job"))
        .containsExactly("3.0.0");

    Files.delete(jar);
    awaitLog("has been withdrawn.");
    assertThat(server.client().start(job, "job").ends("SUCCEEDED").output("job"))
        .containsExactly("stock");
  }

  @Thorough
  @Test
  void thePipelineTypesAreReplacedUnderJobsThatWait() throws Exception {
    Rest rest = server.withSettings("headway.condition.poll=200ms").start().rest();
    Path gate = folder.resolve("gate");
    String waiting =
        rest.submit(
            rest.newProject(
                ProjectFiles.flow(
                        "f",
                        """
                        nodes:
                          - {name: pause, type: wait, config: {for: file, for.path: "%s"}}
                          - {name: ask, type: approval}
                          - {name: call, type: run-flow, config: {flow: called}}
                        """
                            .formatted(gate))
                    .file(
                        "called.flow",
                        "nodes: [{name: a, type: wait, config: {for: file, for.path: '%s'}}]"
                            .formatted(gate))),
            "f",
            "{}");
    List.of("pause", "ask").forEach(job -> rest.awaitReason(waiting, job, "Waiting for"));
    rest.awaitReason(rest.awaitCalledRun(waiting, "call"), "a", "Waiting for");

    List<String> types = List.of("approval", "http", "run-flow", "sql", "wait");
    for (String type : types) {
      Bundles.drop(server.home(), type + ".jar", Bundles.scripted(type, "3.0.0"));
    }
    for (String type : types) {
      awaitLog("now offers " + type + ".");
      Run run = server.client().start(ProjectFiles.of("job.job", "type=" + type), "job");
      assertThat(run.ends("SUCCEEDED").output("job")).as(type).containsExactly("3.0.0");
    }

    Files.createFile(gate);
    rest.post(waiting + "/jobs/ask/approve", "{}");
    rest.ends(waiting, "SUCCEEDED");
  }

  @Thorough
  @Test
  void aBadBundleLeavesTheWorkingVersionInPlaceAndSaysWhy() throws Exception {
    server.withSettings("headway.jobtype.timeout=3s").start();
    deploy("demo.jar", "1.0.0");
    byte[] good = Bundles.scripted("demo", "2.0.0");
    Map<String, byte[]> byReason = new LinkedHashMap<>();
    byReason.put("It is not a whole jar", Arrays.copyOf(good, good.length / 2));
    byReason.put("It is a plain jar", new JavaSources("public class Plain {}").jar());
    byReason.put(
        "It needs the package org.example.absent",
        secondVersion("")
            .header("Import-Package", "dev.headway.core.jobtype,org.example.absent")
            .jar());
    byReason.put(
        "It was built for another release of Headway",
        secondVersion("")
            .header("Import-Package", "dev.headway.core.jobtype;version=\"[99,100)\"")
            .jar());
    byReason.put(
        "It needs Java 99",
        secondVersion("")
            .header("Require-Capability", "osgi.ee;filter:=\"(&(osgi.ee=JavaSE)(version=99))\"")
            .jar());
    byReason.put(
        "It offers no job type", secondVersion("").header("Service-Component", "none/*.xml").jar());
    byReason.put(
        "Its component third.party.DropIn failed as it started: IllegalStateException: no licence",
        secondVersion("throw new IllegalStateException(\"no licence\");").jar());
    byReason.put(
        "It had not started after 3s",
        secondVersion("new java.util.concurrent.Semaphore(0).acquireUninterruptibly();").jar());

    for (Map.Entry<String, byte[]> bad : byReason.entrySet()) {
      Bundles.drop(server.home(), "demo.jar", bad.getValue());
      awaitLog("jobtypes/demo.jar was refused. " + bad.getKey());
      assertThat(version()).isEqualTo("1.0.0");
    }

    deploy("demo.jar", "2.0.0");
    assertThat(version()).isEqualTo("2.0.0");
    server.process().signal("TERM");
    assertThat(server.process().finishEngine().errors())
        .as("though a bundle still hangs")
        .contains("Headway has stopped.");
  }

  private static JavaSources secondVersion(String constructor) throws IOException {
    return Bundles.sources("demo", "2.0.0", constructor, "return List.of();");
  }

  @Thorough
  @Test
  void aTypeThatThrowsOrHangsHarmsOnlyItsOwnJob() throws Exception {
    Bundles.drop(
        server.home(),
        "demo.jar",
        Bundles.sources(
                "demo",
                "1.0.0",
                "",
                """
        switch (task.property("fault").orElse("")) {
          case "throw" -> throw new IllegalArgumentException("bad day");
          case "overflow" -> { return commands(task); }
          case "null" -> { return null; }
          case "hang" -> new java.util.concurrent.Semaphore(0).acquireUninterruptibly();
        }
        return List.of(Command.of(List.of("echo", "1.0.0"), Map.of()));
        """)
            .jar());
    server.withSettings("headway.jobtype.timeout=5s").start();

    Run hanging = start("fault=hang");

    assertThat(start("fault=throw").ends("FAILED").reason("job"))
        .startsWith(
            "The job type demo 1.0.0 failed: IllegalArgumentException: bad day (DropIn.java:");
    assertThat(start("fault=overflow").ends("FAILED").reason("job")).contains("StackOverflowError");
    assertThat(start("fault=null").ends("FAILED").reason("job"))
        .startsWith("The job type demo 1.0.0 failed");
    assertThat(hanging.ends("FAILED").reason("job"))
        .isEqualTo("The job type demo 1.0.0 did not answer within 5s.");
    assertThat(version()).isEqualTo("1.0.0");
  }

  @Test
  void aJobWaitsForItsTypeAndStartsWhenItArrives() throws Exception {
    server.start();
    Run waiting = start();
    Await.await()
        .untilAsserted(() -> assertThat(waiting.reason("job")).contains("Waiting", "demo"));

    deploy("demo.jar", "1.0.0");

    assertThat(waiting.ends("SUCCEEDED").output("job")).containsExactly("1.0.0");
  }

  @Thorough
  @Test
  void aJobWhoseTypeNeverArrivesFails() throws Exception {
    server.withSettings("headway.jobtype.wait=1s").start();

    assertThat(start("retries=3").ends("FAILED").reason("job"))
        .isEqualTo("No worker offered the job type 'demo' within 1s.");
  }

  @Thorough
  @Test
  void aJobThatWaitedForAnAliasGetsItsDefaults() throws Exception {
    server.start();
    Run waiting = start("who=you");
    Await.await().until(() -> waiting.reason("job").contains("demo"));

    Bundles.drop(
        server.home(),
        "demo/plugin.properties",
        "command=echo ${greeting} ${who}\ngreeting=hello\nwho=nobody");
    Bundles.drop(
        server.home(), "demo/private.properties", "jobtype.class=azkaban.jobExecutor.ProcessJob");

    assertThat(waiting.ends("SUCCEEDED").output("job")).containsExactly("hello you");
  }
}
