package dev.headway.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.headway.internal.io.Folders;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * SeaweedFS on free ports of the loopback address. It checks the signature of a request that has
 * one, and the helpers here send none.
 */
public final class S3Server implements AutoCloseable {
  public static final String ACCESS_KEY = "key-of-the-test";
  public static final String SECRET_KEY = "secret-of-the-test";

  private static final List<String> PARTS = List.of("master", "volume", "filer", "s3");
  private static final Duration START_TIMEOUT = Duration.ofSeconds(90);

  private final Path folder = Files.createTempDirectory("headway-s3-");
  private final Map<String, Integer> ports = new HashMap<>();
  private final HttpClient http =
      HttpClient.newBuilder()
          .proxy(HttpClient.Builder.NO_PROXY)
          .version(HttpClient.Version.HTTP_1_1)
          .build();
  private Process process;

  /** Skips the test, or fails it in CI, if SeaweedFS is not installed. */
  public static S3Server start() throws Exception {
    Prerequisites.require("weed");
    return new S3Server();
  }

  private S3Server() throws IOException, InterruptedException {
    for (String part : PARTS) {
      for (String option : List.of(".port", ".port.grpc")) {
        int port = Postgres.freePort();
        while (ports.containsValue(port)) {
          port = Postgres.freePort();
        }
        ports.put(part + option, port);
      }
    }
    Files.writeString(
        folder.resolve("s3.json"),
        """
        {"identities": [{"name": "test", "credentials": [{"accessKey": "%s", "secretKey": "%s"}], "actions": ["Admin"]},
          {"name": "anonymous", "actions": ["Admin"]}]}
        """
            .formatted(ACCESS_KEY, SECRET_KEY));
    List<String> command =
        new ArrayList<>(
            List.of(
                "weed",
                "server",
                "-dir=.",
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-master.peers=none",
                "-master.electionTimeout=1s",
                "-master.volumeSizeLimitMB=64",
                "-volume.max=200",
                "-volume.minFreeSpace=0",
                "-filer.localSocket=filer.sock",
                "-s3",
                "-s3.config=s3.json",
                "-s3.localSocket=s3.sock",
                "-s3.port.iceberg=0"));
    ports.forEach((option, port) -> command.add("-" + option + "=" + port));
    process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    long deadline = System.nanoTime() + START_TIMEOUT.toNanos();
    while (!answers()) {
      if (!process.isAlive() || System.nanoTime() - deadline > 0) {
        throw new IOException(
            "SeaweedFS did not start: " + Files.readString(folder.resolve("log")));
      }
      Thread.sleep(100);
    }
  }

  private boolean answers() throws InterruptedException {
    try {
      put("ready", "object", "content");
      return true;
    } catch (IOException notYet) {
      return false;
    }
  }

  public int port() {
    return requireNonNull(ports.get("s3.port"));
  }

  public String endpoint() {
    return "http://127.0.0.1:" + port();
  }

  /** Writes an object. SeaweedFS creates its bucket if necessary. */
  public void put(String bucket, String key, String content)
      throws IOException, InterruptedException {
    send(requestFor(bucket, key).PUT(HttpRequest.BodyPublishers.ofString(content)));
  }

  public void delete(String bucket, String key) throws IOException, InterruptedException {
    send(requestFor(bucket, key).DELETE());
  }

  private HttpRequest.Builder requestFor(String bucket, String key) {
    return HttpRequest.newBuilder(
        URI.create(
            endpoint()
                + "/"
                + bucket
                + "/"
                + URLEncoder.encode(key, UTF_8).replace("%2F", "/").replace("+", "%20")));
  }

  /** Returns the keys of the first 1,000 objects in a folder. */
  public List<String> keys(String bucket, String folder) throws IOException, InterruptedException {
    String listing =
        send(
            HttpRequest.newBuilder(
                URI.create(endpoint() + "/" + bucket + "?list-type=2&prefix=" + folder + "/")));
    return Pattern.compile("<Key>([^<]*[^</])</Key>")
        .matcher(listing)
        .results()
        .map(found -> found.group(1))
        .toList();
  }

  private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
    HttpResponse<String> response =
        http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() >= 300) {
      throw new IOException(response.statusCode() + " " + response.body());
    }
    return response.body();
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    // It ignores TMPDIR for the sockets that it names by their ports.
    for (String part : PARTS) {
      Files.deleteIfExists(
          Path.of(
              "/tmp/seaweedfs-%s-grpc-%d.sock".formatted(part, ports.get(part + ".port.grpc"))));
      Files.deleteIfExists(
          Path.of("/tmp/seaweedfs-%s-grpc-%d.sock".formatted(part, ports.get(part + ".port"))));
    }
    Folders.deleteRecursively(folder);
  }
}
