package dev.headway.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.CookieManager;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A server whose home is in the given folder, and a client of it. */
final class Server implements AutoCloseable {
  private static final String FORM = "application/x-www-form-urlencoded";
  private static final long POLL_MILLISECONDS = 20;

  static final String PASSWORD = UUID.randomUUID().toString();

  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .cookieHandler(new CookieManager())
          .build();
  private final Process process;
  private final URI address;
  private final Duration timeToReady;

  Server(Path checkout, Path folder) throws IOException, InterruptedException {
    this(checkout, folder, Map.of());
  }

  Server(Path checkout, Path folder, Map<String, String> variables, String... options)
      throws IOException, InterruptedException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    address = URI.create("http://127.0.0.1:" + port);

    Path log = folder.resolve("server.log");
    ProcessBuilder builder =
        new ProcessBuilder(
                checkout.resolve("headway").toString(),
                "server",
                "--home",
                folder.resolve("home").toString(),
                "--port",
                String.valueOf(port))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.command().addAll(List.of(options));
    // A server makes files in its account's folder. The engines are shared, being large.
    builder
        .environment()
        .putIfAbsent("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache");
    builder.environment().put("HOME", folder.toString());
    builder.environment().putAll(variables);
    builder.environment().put("HEADWAY_ADMIN_PASSWORD", PASSWORD);
    long start = System.nanoTime();
    process = builder.start();
    while (!isReady()) {
      if (!process.isAlive()) {
        throw new IOException("The server did not start. See " + log + ".");
      }
      Thread.sleep(POLL_MILLISECONDS);
    }
    timeToReady = Duration.ofNanos(System.nanoTime() - start);
    post("/", "action=login&username=admin&password=" + PASSWORD);
  }

  private boolean isReady() throws IOException, InterruptedException {
    try {
      HttpRequest request = HttpRequest.newBuilder(address.resolve("/status")).build();
      return client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode() == 200;
    } catch (ConnectException notYet) {
      return false;
    }
  }

  void upload(String project, Map<String, byte[]> files) throws IOException, InterruptedException {
    post("/manager", "action=create&description=Benchmark&name=" + project);
    String boundary = UUID.randomUUID().toString();
    String part = "--" + boundary + "\r\nContent-Disposition: form-data; name=";
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    body.write(
        (part
                + "\"ajax\"\r\n\r\nupload\r\n"
                + part
                + "\"project\"\r\n\r\n"
                + project
                + "\r\n"
                + part
                + "\"file\"; filename=\"project.zip\"\r\nContent-Type: application/zip\r\n\r\n")
            .getBytes(UTF_8));
    try (ZipOutputStream zip = new ZipOutputStream(body)) {
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        zip.write(file.getValue());
      }
    }
    body.write(("\r\n--" + boundary + "--\r\n").getBytes(UTF_8));
    send("POST", "/manager", "multipart/form-data; boundary=" + boundary, body.toByteArray());
  }

  /** Runs the flow {@code job}. The time is from the request to the end that the server records. */
  Duration run(String project) throws IOException, InterruptedException {
    long start = System.currentTimeMillis();
    String id =
        post("/executor", "ajax=executeFlow&flow=job&project=" + project)
            .get("execid")
            .getAsString();
    while (true) {
      JsonObject run =
          post(
              "/executor",
              "ajax=fetchexecflowupdate&execid=" + id + "&lastUpdateTime=" + Long.MAX_VALUE);
      String status = run.get("status").getAsString();
      if (status.equals("SUCCEEDED")) {
        return Duration.ofMillis(run.get("endTime").getAsLong() - start);
      }
      if (List.of("FAILED", "KILLED").contains(status)) {
        throw new IOException("The run of " + project + " did not succeed: " + run);
      }
      // Polls rarely, because each request takes processor time from the job that is being timed.
      Thread.sleep(25 * POLL_MILLISECONDS);
    }
  }

  JsonObject rest(String method, String path, Map<String, ?> body)
      throws IOException, InterruptedException {
    return send(
        method,
        "/api/v1" + path,
        "application/json",
        body.isEmpty() ? new byte[0] : new Gson().toJson(body).getBytes(UTF_8));
  }

  long pid() {
    return process.pid();
  }

  /** In megabytes. */
  long residentMemory() throws IOException {
    return Files.readAllLines(Path.of("/proc", String.valueOf(pid()), "status")).stream()
        .filter(line -> line.startsWith("VmRSS:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024)
        .sum();
  }

  Duration timeToReady() {
    return timeToReady;
  }

  Duration processorTime() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  private JsonObject post(String path, String form) throws IOException, InterruptedException {
    return send("POST", path, FORM, form.getBytes(UTF_8));
  }

  private JsonObject send(String method, String path, String type, byte[] body)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(address.resolve(path))
            .header("Content-Type", type)
            .method(method, HttpRequest.BodyPublishers.ofByteArray(body))
            .build();
    JsonObject reply =
        JsonParser.parseString(client.send(request, HttpResponse.BodyHandlers.ofString()).body())
            .getAsJsonObject();
    if (reply.has("error")) {
      throw new IOException(reply.get("error").getAsString());
    }
    return reply;
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }

  String url() {
    return address.toString();
  }

  /** The sum of one of Prometheus's gauges, over its labels. */
  long gauge(String name) throws IOException, InterruptedException {
    return client
        .send(
            HttpRequest.newBuilder(address.resolve("/metrics")).build(),
            HttpResponse.BodyHandlers.ofLines())
        .body()
        .filter(line -> line.matches(name + "[ {].*"))
        .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }
}
