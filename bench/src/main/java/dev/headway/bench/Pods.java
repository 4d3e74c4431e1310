package dev.headway.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;

/**
 * Measures a worker on Kubernetes against the API server in KUBECONFIG, which must have no nodes.
 * This class stands in for them: it sets each Pod's status.
 */
public final class Pods {
  private static final int SINGLE_RUNS = 50;
  private static final int MANY = 1000;
  private static final String RUNNING =
      "{\"status\": {\"phase\": \"Running\", \"containerStatuses\": [{\"name\": \"job\", \"state\": {\"running\": {}}}]}}";
  private static final String SUCCEEDED =
      "{\"status\": {\"phase\": \"Succeeded\", \"containerStatuses\": [{\"name\": \"job\", \"state\": {\"terminated\": {\"exitCode\": 0}}}]}}";

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final String pods;
  private final Iterator<String> events;

  private Pods(String api) throws IOException, InterruptedException {
    pods = api + "/api/v1/namespaces/default/pods";
    events =
        http.send(
                HttpRequest.newBuilder(URI.create(pods + "?watch=true&resourceVersion=0")).build(),
                HttpResponse.BodyHandlers.ofLines())
            .body()
            .iterator();
  }

  public static void main(String[] arguments)
      throws IOException, InterruptedException, ExecutionException {
    Path checkout = Path.of(arguments[0]);
    Path folder = Files.createTempDirectory("headway-bench-");
    Files.writeString(
        Files.createDirectories(folder.resolve("worker/conf")).resolve("headway.properties"),
        "headway.kubernetes.image=headway");
    String token = UUID.randomUUID().toString();
    Process proxy = new ProcessBuilder("kubectl", "proxy", "--port", "0").start();
    try (Server server =
        new Server(checkout, folder, Map.of("HEADWAY_WORKER_TOKEN", token), "--slots", "0")) {
      ProcessBuilder command =
          new ProcessBuilder(
                  Commands.launcher(checkout),
                  "worker",
                  "--launcher",
                  "kubernetes",
                  "--tracker",
                  server.url(),
                  "--port",
                  "0",
                  "--slots",
                  String.valueOf(MANY),
                  "--home",
                  folder.resolve("worker").toString())
              .redirectErrorStream(true)
              .redirectOutput(folder.resolve("worker.log").toFile());
      command
          .environment()
          .putAll(
              Map.of(
                  "HEADWAY_WORKER_TOKEN",
                  token,
                  "HEADWAY_JAVA_OPTIONS",
                  "-Xmx256m -XX:-DisableAttachMechanism"));
      Process worker = command.start();
      try {
        while (server.rest("GET", "/workers", Map.of()).getAsJsonArray("items").isEmpty()) {
          Thread.sleep(200);
        }
        Pods bench =
            new Pods("http://" + proxy.inputReader(UTF_8).readLine().replaceFirst(".* ", ""));
        bench.timeCreation(server);
        bench.holdMany(server, worker);
      } finally {
        worker.destroy();
        worker.waitFor();
      }
    } finally {
      proxy.destroy();
    }
    PathUtils.deleteDirectory(folder);
  }

  /** The time includes the submission, which comes before the job's turn, and the watch's delay. */
  private void timeCreation(Server server) throws IOException, InterruptedException {
    server.upload("one", Map.of("job.job", "type=command\ncommand=true".getBytes(UTF_8)));
    List<Double> millis = new ArrayList<>();
    while (millis.size() < SINGLE_RUNS) {
      long start = System.nanoTime();
      server.rest("POST", "/projects/one/flows/job/runs", Map.of("concurrency", "IGNORE"));
      String pod = next("ADDED");
      millis.add((System.nanoTime() - start) / 1e6);
      setStatus(pod, SUCCEEDED);
      next("DELETED");
      Thread.sleep(200);
    }
    System.out.printf(
        "From the submission to the Pod: %.0f ms for a worker's first, then %s%n",
        millis.get(0), Samples.of(millis.subList(1, millis.size())).inMilliseconds());
  }

  private void holdMany(Server server, Process worker)
      throws IOException, InterruptedException, ExecutionException {
    String items =
        IntStream.range(0, MANY).mapToObj(String::valueOf).collect(Collectors.joining(","));
    server.upload(
        "many",
        Map.of(
            "job.job", ("type=command\ncommand=true\nheadway.foreach=" + items).getBytes(UTF_8)));
    long start = System.nanoTime();
    FutureTask<Duration> run = new FutureTask<>(() -> server.run("many"));
    new Thread(run).start();
    List<String> names = new ArrayList<>();
    while (names.size() < MANY) {
      names.add(next("ADDED"));
    }
    System.out.printf(
        Locale.ROOT, "%,d Pods were created in %.1f s%n", MANY, (System.nanoTime() - start) / 1e9);
    for (String name : names) {
      setStatus(name, RUNNING);
    }
    Thread.sleep(10_000);
    System.out.printf(
        "The worker's live heap while they run: %d MB of 256%n", Footprint.liveHeap(worker.pid()));
    for (String name : names) {
      setStatus(name, SUCCEEDED);
    }
    System.out.printf(
        Locale.ROOT,
        "The run succeeded after %.1f s, and left: %s%n",
        run.get().toMillis() / 1e3,
        Commands.output("kubectl", "get", "pods,secrets").strip());
  }

  /** Returns the name of the Pod in the next event of that type. */
  private String next(String type) {
    while (true) {
      JsonObject event = JsonParser.parseString(events.next()).getAsJsonObject();
      if (event.get("type").getAsString().equals(type)) {
        return event
            .getAsJsonObject("object")
            .getAsJsonObject("metadata")
            .get("name")
            .getAsString();
      }
    }
  }

  private void setStatus(String pod, String patch) throws IOException, InterruptedException {
    HttpResponse<String> reply =
        http.send(
            HttpRequest.newBuilder(URI.create(pods + "/" + pod + "/status"))
                .header("Content-Type", "application/merge-patch+json")
                .method("PATCH", HttpRequest.BodyPublishers.ofString(patch))
                .build(),
            HttpResponse.BodyHandlers.ofString());
    if (reply.statusCode() != HttpURLConnection.HTTP_OK) {
      throw new IOException(reply.body());
    }
  }
}
