package dev.headway.run.jobtype;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Installed;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Fetching an engine, from a mirror on loopback that serves the real jars. */
@Thorough
class EnginesIT {
  private static final String WATCHED = "hadoop-common-";

  private static Path jars;
  @TempDir Path folder;
  private HttpServer mirror;
  private final List<String> served = new CopyOnWriteArrayList<>();
  private final CountDownLatch isHalfSent = new CountDownLatch(1);
  private final CountDownLatch mayContinue = new CountDownLatch(1);
  private volatile Fault fault = Fault.NONE;

  private enum Fault {
    NONE,
    STALL,
    TAMPER,
    MISSING
  }

  @BeforeAll
  static void findJars(@TempDir Path folder) throws Exception {
    jars = Installed.engine(folder, "hadoop").resolve("jars");
  }

  @BeforeEach
  void startMirror() throws IOException {
    mirror = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    mirror.setExecutor(work -> new Thread(work).start());
    mirror.createContext("/", this::serve);
    mirror.start();
    ProjectFiles.of(
            "conf/headway.properties",
            "headway.engine.cache=cache\nheadway.engine.maven.settings=conf/maven.xml")
        .file(
            "conf/maven.xml",
            """
            <settings>
              <localRepository>%s/repository</localRepository>
              <mirrors><mirror><id>site</id><mirrorOf>*</mirrorOf><url>http://127.0.0.1:%d/</url></mirror></mirrors>
            </settings>
            """
                .formatted(folder, mirror.getAddress().getPort()))
        .writeTo(folder.resolve(".headway"));
  }

  @AfterEach
  void stopMirror() {
    mayContinue.countDown();
    mirror.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String name = Path.of(exchange.getRequestURI().getPath()).getFileName().toString();
      Fault applied = name.startsWith(WATCHED) ? fault : Fault.NONE;
      if (applied == Fault.MISSING) {
        exchange.sendResponseHeaders(404, -1);
        return;
      }
      byte[] jar =
          applied == Fault.TAMPER
              ? "something else".getBytes(UTF_8)
              : Files.readAllBytes(jars.resolve(name.replace(".sha1", "")));
      // In a header, the checksum saves a request, and that halves the time that these tests take.
      exchange
          .getResponseHeaders()
          .add(
              "X-Checksum-Sha1",
              HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(jar)));
      exchange.sendResponseHeaders(200, jar.length);
      int half = jar.length / 2;
      exchange.getResponseBody().write(jar, 0, half);
      if (applied == Fault.STALL) {
        isHalfSent.countDown();
        mayContinue.await();
      }
      exchange.getResponseBody().write(jar, half, jar.length - half);
      served.add(name);
    } catch (InterruptedException | NoSuchAlgorithmException e) {
      throw new IOException(e);
    }
  }

  private Headway.Result headway(Object... arguments) throws Exception {
    return Headway.run(folder, arguments);
  }

  private Path project() throws IOException {
    return ProjectFiles.of("a.job", "type=hadoopShell\ncommand=hadoop version")
        .file("b.job", "type=hadoopShell\ncommand=hadoop version")
        .file("end.job", "type=noop\ndependencies=a,b")
        .writeTo(folder.resolve("project"));
  }

  @Test
  void jobsFetchTheirEngineOnceAndThenNeedNoMirror() throws Exception {
    assertThat(headway("engines", "list", "hadoop").out()).contains("not installed");

    assertThat(headway("run", project()).out())
        .contains("[####################] 100%", "a   | Hadoop 3.5.0", "b   | Hadoop 3.5.0");

    assertThat(served).doesNotHaveDuplicates();
    mirror.stop(0);
    assertThat(headway("run", project()).out())
        .contains("end SUCCEEDED")
        .doesNotContain("Fetching");
    assertThat(headway("engines", "list", "hadoop").out())
        .contains("installed in " + folder.resolve(".headway/cache"));
  }

  @Test
  void aServerFetchesForAConfinedJobWithoutThatJobsVariables() throws Exception {

    try (Server server = new Server(folder).withHome(folder.resolve(".headway")).start()) {
      ProjectFiles files =
          ProjectFiles.of(
              "a.job",
              "type=hadoopShell\ncommand=hadoop version\nenv.JAVA_TOOL_OPTIONS=-Dof=the.job");

      Run run = server.client().start(files, "a").ends("SUCCEEDED");

      assertThat(run.log("a"))
          .containsSubsequence("100%", "Hadoop 3.5.0")
          .containsOnlyOnce("Picked up JAVA_TOOL_OPTIONS");
    }
  }

  @Test
  void anInterruptedDownloadIsTakenUpAgain() throws Exception {
    fault = Fault.STALL;
    try (Headway first = Headway.start(folder, Map.of(), "engines", "install", "hadoop")) {
      assertThat(isHalfSent.await(Await.TIMEOUT.toSeconds(), TimeUnit.SECONDS)).isTrue();
      ProcessHandle.of(first.pid())
          .orElseThrow()
          .descendants()
          .forEach(ProcessHandle::destroyForcibly);
    }
    assertThat(headway("engines", "list", "hadoop").out()).contains("not installed");
    fault = Fault.NONE;

    assertThat(headway("engines", "install", "hadoop").exitCode()).isZero();
    assertThat(headway("run", project()).exitCode()).isZero();
  }

  @Test
  void anInstallThatWaitedForAnotherSaysWhereTheEngineIs() throws Exception {
    fault = Fault.STALL;
    try (Headway first = Headway.start(folder, Map.of(), "engines", "install", "hadoop")) {
      assertThat(isHalfSent.await(Await.TIMEOUT.toSeconds(), TimeUnit.SECONDS)).isTrue();
      try (Headway second = Headway.start(folder, Map.of(), "engines", "install", "hadoop")) {
        Await.await().until(() -> second.out().contains("Waiting for another process"));
        mayContinue.countDown();

        String installed = "Installed hadoop 3.5.0 in " + folder.resolve(".headway/cache");
        assertThat(first.finish().out()).contains(installed);
        assertThat(second.finish().out()).contains(installed).doesNotContain("Fetching");
      }
    }
  }

  @Test
  void aJarThatIsNotThePinnedOneIsRefused() throws Exception {
    fault = Fault.TAMPER;

    Headway.Result result = headway("engines", "install", "hadoop");

    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.errors()).contains(WATCHED, "does not have the checksum that is pinned");
    assertThat(headway("engines", "list", "hadoop").out()).contains("not installed");
  }

  @Test
  void aJarThatTheMirrorLacksIsTheJobsReasonUntilItIsThere() throws Exception {
    fault = Fault.MISSING;
    assertThat(headway("run", project()).out())
        .containsPattern("a: hadoop 3.5.0 could not be installed.*hadoop-common");

    fault = Fault.NONE;
    assertThat(headway("run", project()).exitCode()).isZero();
  }
}
