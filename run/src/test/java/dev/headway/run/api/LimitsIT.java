package dev.headway.run.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.gson.JsonObject;
import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import dev.headway.testing.server.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Exceeds each limit that the manual states, on one server with a small heap, which must still work
 * afterwards. The limits that only a damaged or hostile archive reaches are tested in the project
 * bundle.
 */
@Thorough
class LimitsIT {
  private static final int MEGABYTE = 1 << 20;
  private static final Map<String, String> SMALL_HEAP = Map.of("HEADWAY_JAVA_OPTIONS", "-Xmx512m");

  @TempDir static Path folder;
  private static Server server;
  private static Rest admin;
  private static String project;

  @BeforeAll
  static void start() throws Exception {
    server =
        new Server(folder)
            .withVariable("HEADWAY_JAVA_OPTIONS", SMALL_HEAP.get("HEADWAY_JAVA_OPTIONS"))
            .start();
    admin = server.rest();
    project = admin.newProject(ProjectFiles.script("true"));
    admin.put(
        "/projects/" + project + "/flows/job/schedules/minutes",
        "{'cron': '* * * * *', 'zone': 'UTC', 'isPaused': true}");
  }

  @AfterEach
  void theServerIsUnharmed() throws Exception {
    admin.awaitStatus(admin.submit(project, "job", "{}"), "SUCCEEDED");
    assertThat(server.process().errors()).doesNotContain("OutOfMemoryError", "\tat ");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static String repeat(int times, IntFunction<String> part) {
    return IntStream.range(0, times).mapToObj(part).collect(Collectors.joining());
  }

  private static ProjectFiles job(String... keys) {
    return ProjectFiles.of("job.job", "type=noop\n" + String.join("\n", keys));
  }

  private static ProjectFiles many(int times, IntFunction<String> name, IntFunction<String> text) {
    ProjectFiles files = job();
    IntStream.range(0, times).forEach(index -> files.file(name.apply(index), text.apply(index)));
    return files;
  }

  private static byte[] chainOfLinks(int links) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(bytes)) {
      for (int link = 0; link <= links; link++) {
        ZipArchiveEntry entry = new ZipArchiveEntry("link" + link);
        entry.setUnixMode(link < links ? 0120777 : 0100644);
        zip.putArchiveEntry(entry);
        zip.write(("link" + (link + 1)).getBytes(StandardCharsets.UTF_8));
        zip.closeArchiveEntry();
      }
    }
    return bytes.toByteArray();
  }

  /** The project is made only when its turn comes, since some are large. */
  private static Arguments zip(String words, Callable<byte[]> zip) {
    return arguments(words, named("its input", zip));
  }

  static Stream<Arguments> projects() {
    return Stream.of(
        zip("300,000 files", () -> many(3000, index -> index + "/d".repeat(99), index -> "").zip()),
        zip("1,024 bytes", () -> job().file("d/".repeat(512) + "f", "").zip()),
        zip("255", () -> job().file("f".repeat(256), "").zip()),
        zip("round in a circle", () -> chainOfLinks(41)),
        zip(
            "67,108,864 bytes",
            () -> many(64, index -> index + ".properties", index -> "#".repeat(MEGABYTE)).zip()),
        zip(
            "2,000,000 dependencies",
            () -> job().file("a.job", "type=noop\ndependencies=" + "job,".repeat(2_000_001)).zip()),
        zip("200,000 keys", () -> job(repeat(200_000, index -> "k" + index + "=\n")).zip()),
        zip(
            "1,048,576 characters",
            () ->
                ProjectFiles.flow("f", "config: {k: " + "v".repeat(MEGABYTE + MEGABYTE / 100) + "}")
                    .zip()),
        zip(
            "120 deep",
            () -> ProjectFiles.flow("f", "nodes: " + "[".repeat(121) + "]".repeat(121)).zip()),
        zip(
            "50 deep",
            () -> job("condition=" + "(".repeat(51) + "all_done" + ")".repeat(51)).zip()),
        zip(
            "limit of 1G",
            () -> ProjectFiles.of("j.job", "type=javaprocess\njava.class=A\nXms=1025M").zip()),
        zip(
            "limit of 2G",
            () -> ProjectFiles.of("j.job", "type=javaprocess\njava.class=A\nXmx=2049M").zip()),
        zip(
            "4,096",
            () ->
                job(
                        "job.notification.started.1.url=http://127.0.0.1/",
                        "job.notification.started.1.method=POST",
                        "job.notification.started.1.body=" + "b".repeat(4097))
                    .zip()),
        zip(
            "8 MB",
            () ->
                job()
                    .file(
                        "app-meta/startup-dependencies.json",
                        "{\"dependencies\": []}" + " ".repeat(8 * MEGABYTE))
                    .zip()));
  }

  @ParameterizedTest
  @MethodSource("projects")
  void anUploadIsRefused(String words, Callable<byte[]> zip) throws Exception {
    Rest.Reply reply = admin.send("POST", "/projects/" + project + "/versions", zip.call());
    assertThat(reply.body()).contains(words);
    assertThat(reply.status()).isEqualTo(422);
  }

  static Stream<Arguments> hugeProjects() {
    return Stream.of(
        zip(
            "200,000 jobs",
            () -> many(200_000, index -> index + ".job", index -> "type=noop").zip()),
        zip(
            "200,000 nodes",
            () ->
                ProjectFiles.flow(
                        "f",
                        "nodes:\n"
                            + repeat(200_001, index -> "- {name: j" + index + ", type: noop}\n"))
                    .zip()),
        zip(
            "2,000,000 keys",
            () ->
                many(
                        10,
                        index -> index + ".properties",
                        index -> repeat(200_000, key -> "k" + key + "=\n"))
                    .zip()),
        zip(
            "4,000,000 YAML",
            () -> ProjectFiles.flow("f", "nodes: [" + "a,".repeat(4_000_000) + "]").zip()));
  }

  @ParameterizedTest
  @MethodSource("hugeProjects")
  void aHugeUploadIsRefused(String words, Callable<byte[]> zip) throws Exception {
    anUploadIsRefused(words, zip);
  }

  @Test
  void whatTheHeapCannotHoldIsRefusedBeforeItIsFull(@TempDir Path own) throws Exception {
    try (Server small = new Server(own).withVariable("HEADWAY_JAVA_OPTIONS", "-Xmx64m").start()) {
      Rest client = small.rest();
      String name = client.newProject(job());
      for (ProjectFiles large :
          List.of(
              ProjectFiles.flow(
                  "f",
                  "nodes:\n" + repeat(150_000, index -> "- {name: j" + index + ", type: noop}\n")),
              many(100_000, index -> index + ".job", index -> "type=noop"),
              many(
                  8,
                  index -> index + ".properties",
                  index -> repeat(199_000, key -> "k" + key + "=\n")),
              job("#".repeat(60 * MEGABYTE)))) {
        assertThat(client.send("POST", "/projects/" + name + "/versions", large.zip()).body())
            .contains("HEADWAY_JAVA_OPTIONS=-Xmx");
      }
      ProjectFiles doubling = ProjectFiles.of("f0.job", "type=noop");
      for (int level = 1; level <= 16; level++) {
        String embedding = "type=flow\nflow.name=f" + (level - 1);
        doubling
            .file("twin" + level + ".job", embedding)
            .file("f" + level + ".job", embedding + "\ndependencies=twin" + level);
      }
      assertThat(
              client
                  .send(
                      "POST", "/projects/" + client.newProject(doubling) + "/flows/f16/runs", "{}")
                  .body())
          .contains("HEADWAY_JAVA_OPTIONS=-Xmx");

      // Cached versions must be evicted to make room for new ones.
      byte[] wordy =
          many(2000, index -> index + ".job", index -> "type=noop\nk=" + "v".repeat(1000)).zip();
      for (int version = 0; version < 15; version++) {
        assertThat(client.send("POST", "/projects/" + name + "/versions", wordy).status())
            .isEqualTo(201);
      }
      client.awaitStatus(client.submit(name, "job", "{}"), "SUCCEEDED");
      assertThat(small.process().errors()).doesNotContain("OutOfMemoryError", "heap was full");
    }
  }

  private static Arguments run(String words, ProjectFiles files) {
    return arguments(words, named("its input", files));
  }

  static Stream<Arguments> jobs() {
    String half = "half=" + "h".repeat(MEGABYTE / 2);
    return Stream.of(
        run("1,048,576 characters", job(half, "whole=!${half}${half}")),
        run("16,777,216 characters", job(half, repeat(33, index -> "k" + index + "=${half}\n"))),
        run(
            "limit of 200",
            job("k0=end", repeat(201, index -> "k" + (index + 1) + "=${k" + index + "}\n"))),
        run("more expressions", job("k=" + repeat(1001, index -> "$(1+" + index + ")"))),
        run("128 KB", ProjectFiles.script("true", "env.V=" + "v".repeat(128 * 1024))),
        run(
            "100,000",
            ProjectFiles.script(
                "true", "headway.foreach=" + repeat(100_001, index -> index + ","))),
        run(
            "5 MB",
            ProjectFiles.script(
                "true",
                "headway.foreach=" + repeat(1400, index -> index + "i".repeat(4000) + ","))),
        run("4,096", ProjectFiles.script("true", "headway.foreach=" + "i".repeat(4097))),
        run(
            "16 MB",
            ProjectFiles.of("job.job", "type=hive\nhive.script=q.hql")
                .file("q.hql", " ".repeat(16 * MEGABYTE + 1))));
  }

  @ParameterizedTest
  @MethodSource("jobs")
  void aJobFails(String words, ProjectFiles files) throws Exception {
    assertThat(server.client().start(files, "job").ends("FAILED").reason("job")).contains(words);
  }

  @Test
  void whatIsOnlyLeftOutSaysSoOrStaysAsWritten() throws Exception {
    String sum = "$(" + "1+".repeat(1000) + "1)";
    String nested = "$(" + "(".repeat(11) + "1" + ")".repeat(11) + ")";
    Run run =
        server
            .client()
            .start(
                ProjectFiles.script(
                    "echo \"$SUM\"; echo \"$NESTED\"", "env.SUM=" + sum, "env.NESTED=" + nested),
                "job")
            .ends("SUCCEEDED");
    assertThat(run.output("job")).containsExactly(sum, nested);
  }

  @Test
  void outputsPastTheLimitFailTheJob() throws Exception {
    ProjectFiles files =
        ProjectFiles.script("head -c 1048577 /dev/zero > \"$JOB_OUTPUT_PROP_FILE\"");

    assertThat(server.client().start(files, "job").ends("FAILED").reason("job"))
        .contains("the limit is 1 MB");
  }

  static Stream<Arguments> requests() {
    return Stream.of(
        arguments(
            "65536",
            "PUT",
            "/projects/P/secrets/s",
            named("its input", "{'value': '" + "s".repeat(64 * 1024 + 1) + "'}")),
        arguments(
            "65536",
            "POST",
            "/projects/P/events/e",
            named("its input", "{'payload': '" + "s".repeat(64 * 1024 + 1) + "'}")),
        arguments("1 to 1000", "GET", "/runs?limit=1001", ""),
        arguments(
            "20000",
            "POST",
            "/projects/P/flows/job/backfills",
            "{'from': '2026-01-01T00:00:00Z', 'to': '2026-01-14T21:20:01Z', 'isConfirmed': true}"));
  }

  @ParameterizedTest
  @MethodSource("requests")
  void aRequestIsRefused(String words, String method, String path, String body) throws Exception {
    Rest.Reply reply = admin.send(method, path.replace("/P/", "/" + project + "/"), body);
    assertThat(reply.body()).contains(words);
    assertThat(reply.status()).isEqualTo(400);
  }

  @Test
  void aPartOfAFormIsRefused() throws Exception {
    HttpResponse<String> reply =
        server
            .http()
            .multipart(
                Map.of(
                    "session.id", server.client().session(), "project", "p".repeat(64 * 1024 + 1)),
                "p.zip",
                "application/zip",
                new byte[0]);
    assertThat(reply.body()).contains("64 KB");
  }

  @Test
  void theSecretAfterAThousandIsRefused() throws Exception {
    String secrets = "/projects/" + admin.newProject(job()) + "/secrets/s";
    for (int secret = 0; secret < 1000; secret++) {
      admin.put(secrets + secret, "{'value': 'v'}");
    }
    assertThat(admin.send("PUT", secrets, "{'value': 'v'}").text("error")).contains("1,000");
  }

  @ParameterizedTest
  @CsvSource({
    "/api/v1/projects/PROJECT/parcels, application/zip, 1073741825",
    "/api/v1/projects/PROJECT/versions, application/zip, 4294967297",
    "/api/v1/projects, application/json, 10485761",
    "/manager, application/x-www-form-urlencoded, 10485761",
    "/manager, multipart/form-data; boundary=b, 5000000000"
  })
  void aBodyThatDeclaresTooManyBytesIsRefusedUnsent(String path, String type, long length)
      throws Exception {
    URI url = URI.create(server.http().url());
    String request =
        "POST %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n"
            .formatted(path.replace("PROJECT", project), admin.newToken("admin"), type, length);
    try (Socket socket = new Socket(url.getHost(), url.getPort())) {
      socket.setSoTimeout((int) Await.TIMEOUT.toMillis());
      socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
      assertThat(new String(socket.getInputStream().readNBytes(12), StandardCharsets.UTF_8))
          .isEqualTo("HTTP/1.1 413");
    }
  }

  @Test
  void theStreamAfterFiveHundredIsRefused() throws Exception {
    URI url = URI.create(server.http().url());
    String request =
        "GET /api/v1/events HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer "
            + admin.newToken("admin")
            + "\r\n\r\n";
    List<Socket> sockets = new ArrayList<>();
    try {
      for (int stream = 1; stream <= 501; stream++) {
        Socket socket = new Socket(url.getHost(), url.getPort());
        sockets.add(socket);
        socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
        assertThat(new String(socket.getInputStream().readNBytes(12), StandardCharsets.UTF_8))
            .isEqualTo(stream <= 500 ? "HTTP/1.1 200" : "HTTP/1.1 503");
      }
    } finally {
      IOUtils.close(sockets.toArray(Socket[]::new));
    }
  }

  @Test
  void azkabansListsGiveTenThousandRowsAtATime() throws Exception {
    String name = admin.newProject(job());
    for (int row = 0; row <= 10_000; row++) {
      admin.submit(name, "job", "{'concurrency': 'IGNORE'}");
      admin.put("/projects/" + name + "/secrets/s", "{'value': 'v'}");
    }
    JsonObject runs =
        server
            .client()
            .post(
                "/manager",
                "ajax",
                "fetchFlowExecutions",
                "project",
                name,
                "flow",
                "job",
                "start",
                0,
                "length",
                10_001);
    JsonObject changes =
        server
            .client()
            .post("/manager", "ajax", "fetchProjectLogs", "project", name, "size", 10_001);

    assertThat(runs.get("total").getAsInt()).isEqualTo(10_001);
    assertThat(runs.get("length").getAsInt()).isEqualTo(10_000);
    assertThat(runs.getAsJsonArray("executions")).hasSize(10_000);
    assertThat(changes.getAsJsonArray("logData")).hasSize(10_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"zip/large.zip", "folder"})
  void fourGigabytesAndAByteAreRefusedUnread(String given) throws Exception {
    Path file = job().writeTo(folder.resolve(given.replace("/large.zip", ""))).resolve("large.zip");
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength((4L << 30) + 1);
    }
    try (Headway validate = Headway.start(folder, SMALL_HEAP, "validate", given)) {
      Headway.Result result = validate.finish();
      assertThat(result.out() + result.errors()).contains("4,294,967,296 bytes");
      assertThat(result.exitCode()).isEqualTo(2);
    }
  }
}
