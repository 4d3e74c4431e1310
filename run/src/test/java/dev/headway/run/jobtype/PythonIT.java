package dev.headway.run.jobtype;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Server;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.Wheels;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Bundles;
import dev.headway.testing.server.Processes;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import dev.headway.testing.server.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The type {@code python} in confined jobs of a real server, and in local runs. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PythonIT {
  @TempDir static Path serverFolder;
  private static Server server;
  @TempDir Path folder;

  @BeforeAll
  static void start() throws Exception {
    Prerequisites.require("python3");
    Prerequisites.require("uv");
    server = new Server(serverFolder).start();
  }

  @AfterAll
  static void stop() {
    if (server != null) {
      server.close();
    }
  }

  private ProjectFiles project(String code) throws IOException {
    return ProjectFiles.of(
            "job.job",
            "type=python\nfile=main.py\nrequirements=--no-index -f wheels\nargs=" + folder)
        .file(
            "main.py",
            "# /// script\n# dependencies = ['greeting']\n# ///\nimport greeting, os, sys, time\n"
                + code)
        .file(
            "wheels/" + Wheels.fileName("greeting", "1"), Wheels.of("greeting", "1", "TEXT='hi'"));
  }

  @Test
  void aJobOutlivesACrashOfTheServerAndStillGivesItsReason() throws Exception {
    Run run =
        server
            .client()
            .start(
                project(
                    """
                    print(greeting.TEXT)
                    while not os.path.exists(sys.argv[1] + "/go"): time.sleep(0.02)
                    raise ValueError("no rows")
                    """),
                "job");
    Await.await().until(() -> run.output("job").contains("hi"));

    server.crash();
    Files.createFile(folder.resolve("go"));
    Run adopted = run.on(server.start().client()).ends("FAILED");

    assertThat(adopted.output("job")).containsOnlyOnce("hi");
    assertThat(adopted.reason("job")).contains("main.py, line 7: ValueError: no rows");
  }

  @Test
  void aKillEndsEveryProcessAndTheNextRunReusesTheEnvironment() throws Exception {
    String project =
        server
            .client()
            .project(
                project(
                    """
                    if not os.path.exists(sys.argv[1] + "/pids"):
                        os.fork()
                        with open(sys.argv[1] + "/pids", "a") as file: print(os.getpid(), file=file)
                        time.sleep(600)
                    """));
    Run run = server.client().start(project, "job");
    List<String> pids = Await.awaitLines(folder.resolve("pids"), 2);
    assertThat(pids).allMatch(Processes::isAlive);
    List<String> onHost = pids.stream().map(Processes::onHost).toList();

    run.cancel().ends("KILLED");

    assertThat(onHost).noneMatch(Processes::isAlive);
    assertThat(server.client().start(project, "job").ends("SUCCEEDED").log("job"))
        .contains("Using the environment");
  }

  @Test
  void localRunsShareAnEnvironment() throws Exception {
    Path project = project("print(sys.prefix)").writeTo(folder.resolve("project"));
    String cache = folder + "/.headway/local-runs/";

    assertThat(Headway.run(folder, "run", project).out()).contains(cache, "Installed 1 package");
    assertThat(Headway.run(folder, "run", project).out()).contains(cache).doesNotContain("Install");
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aSitesOwnTypeReplacesItAndItsChecks() throws Exception {
    Bundles.drop(server.home(), "own.jar", Bundles.scripted("python", "7.8.9"));
    Rest rest = server.rest();
    Await.await().until(() -> rest.get("/job-types").each("summary").contains("For a test."));

    Run run = server.client().start(ProjectFiles.of("job.job", "type=python"), "job");

    assertThat(run.ends("SUCCEEDED").output("job")).containsExactly("7.8.9");
  }
}
