package dev.headway.run.jobtype;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.headway.run.harness.Hadoop;
import dev.headway.run.harness.Hdfs;
import dev.headway.run.harness.Installed;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.run.harness.Yarn;
import dev.headway.testing.Postgres;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Rest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Hadoop's own examples jar, from a plain {@code hadoop jar}, gives on Headway's workers what it
 * gives under the local job runner.
 */
@Thorough
class StockExamplesIT {
  private static final String HEADWAY = "mapreduce.framework.name=headway";

  @TempDir static Path shared;
  private static Path engine;
  private static Path examples;
  private static Map<String, String> expected;

  @TempDir Path folder;
  private final String port = String.valueOf(Postgres.freePort());
  private final List<Server> nodes = new ArrayList<>();
  private final ExecutorService clients = Executors.newCachedThreadPool();
  private Server server;
  private Rest admin;

  private interface Fault {
    void happen() throws Exception;
  }

  private record TaskAttempt(String run, String stage, int index, String worker, String status) {
    boolean isMapOn(String id) {
      return stage.equals("map") && worker.equals(id);
    }
  }

  StockExamplesIT() throws IOException {}

  @BeforeAll
  static void runLocally() throws Exception {
    engine = Installed.engine(shared, "hadoop");
    examples = Yarn.examplesJar(Yarn.install(shared));
    Path text = Files.createDirectory(shared.resolve("text"));
    for (int file = 0; file < 4; file++) {
      // No two words are equally common, since grep's order among those is not fixed.
      Files.write(
          text.resolve("part" + file),
          IntStream.rangeClosed(1, 200).mapToObj(word -> ("w" + word + " ").repeat(word)).toList());
    }
    Hadoop local =
        new Hadoop(
            engine,
            shared.resolve("local"),
            "mapreduce.client.completion.pollinterval=50",
            "mapreduce.client.progressmonitor.pollinterval=50");
    Map<String, String> printed = new TreeMap<>();
    for (Callable<Map<String, String>> example :
        examplesOn(local, shared.resolve("text").toString())) {
      printed.putAll(example.call());
    }
    expected = results(local, printed);
    assertThat(expected)
        .containsKeys(
            "pi",
            "counts/part-r-00001",
            "found/part-r-00000",
            "rows",
            "sorted",
            "report/part-r-00000");
  }

  private static List<Callable<Map<String, String>>> examplesOn(Hadoop hadoop, String text) {
    return List.of(
        () ->
            Map.of(
                "records",
                hadoop
                    .run(
                        "jar",
                        examples,
                        "wordcount",
                        "-Dmapreduce.job.reduces=2",
                        text,
                        "out/counts")
                    .errors()
                    .replaceFirst("(?s).*(Map input records=\\d+).*", "$1")),
        () ->
            Map.of(
                "grep", hadoop.run("jar", examples, "grep", text, "out/found", "w1[0-9]*").out()),
        () ->
            Map.of(
                "pi",
                hadoop.run("jar", examples, "pi", 4, 10).out().replaceFirst("(?s).*Estimated", "")),
        () -> {
          hadoop.run("jar", examples, "teragen", "-Dmapreduce.job.maps=3", 10_000, "out/rows");
          hadoop.run(
              "jar", examples, "terasort", "-Dmapreduce.job.reduces=2", "out/rows", "out/sorted");
          hadoop.run("jar", examples, "teravalidate", "out/sorted", "out/report");
          return Map.of();
        });
  }

  private static Map<String, String> results(Hadoop hadoop, Map<String, String> printed)
      throws IOException {
    Map<String, String> results = new TreeMap<>(printed);
    Path out = hadoop.folder().resolve("out");
    try (Stream<Path> files = Files.walk(out)) {
      // The local runner makes teragen use one map, and that moves the points at which terasort
      // cuts its parts.
      for (Path file :
          files
              .filter(any -> any.getFileName().toString().matches("part-.*|_SUCCESS"))
              .sorted()
              .toList()) {
        results.merge(
            out.relativize(file).toString().replaceFirst("(rows|sorted)/part-.*", "$1"),
            new String(Files.readAllBytes(file), ISO_8859_1),
            String::concat);
      }
    }
    results.replaceAll(
        (name, text) ->
            text.length() < 100 ? text : text.length() + " bytes, hash " + text.hashCode());
    return results;
  }

  /** Runs the examples side by side. */
  private Map<String, String> runAll(Hadoop hadoop, String text, Fault meanwhile) throws Exception {
    List<Future<Map<String, String>>> running =
        examplesOn(hadoop.on(server), text).stream().map(clients::submit).toList();
    meanwhile.happen();
    Map<String, String> printed = new TreeMap<>();
    for (Future<Map<String, String>> example : running) {
      printed.putAll(example.get());
    }
    return printed;
  }

  private void assertSameAsLocal(Fault meanwhile, String... settings) throws Exception {
    Hadoop hadoop =
        new Hadoop(
            engine,
            folder.resolve("client"),
            Stream.concat(
                    Stream.of(HEADWAY, "mapreduce.headway.shared.paths=" + shared + "," + folder),
                    Stream.of(settings))
                .toArray(String[]::new));
    assertThat(results(hadoop, runAll(hadoop, shared.resolve("text").toString(), meanwhile)))
        .isEqualTo(expected);
  }

  private void startServer() throws Exception {
    server =
        new Server(folder.resolve("server"))
            .withSettings("headway.worker.expiry.idempotent=15s", "headway.worker.memory=8g");
    nodes.add(server.start("--port", port, "--slots", "1"));
    admin = server.rest();
  }

  /** It has the memory for a map, but not for a reducer that asks for more than the default. */
  private String startWorker() throws Exception {
    Server worker = new Server(folder.resolve("worker")).withSettings("headway.worker.memory=1g");
    nodes.add(worker.startWorker(server.http().url(), "--slots", "1"));
    Await.await().until(() -> admin.get("/workers").each("id").size() == 2);
    return Files.readAllLines(worker.home().resolve("worker/identity")).get(0);
  }

  @AfterEach
  void stop() {
    clients.shutdownNow();
    nodes.forEach(Server::close);
  }

  private List<TaskAttempt> attempts() throws Exception {
    List<TaskAttempt> attempts = new ArrayList<>();
    for (String run : admin.get("/runs").each("id")) {
      for (JsonElement item :
          admin.get("/runs/" + run + "/jobs/mapreduce/tasks").json().getAsJsonArray("items")) {
        JsonObject task = item.getAsJsonObject();
        for (JsonElement attempt : task.getAsJsonArray("attempts")) {
          attempts.add(
              new TaskAttempt(
                  run,
                  task.get("stage").getAsString(),
                  task.get("index").getAsInt(),
                  attempt.getAsJsonObject().get("worker").getAsString(),
                  attempt.getAsJsonObject().get("status").getAsString()));
        }
      }
    }
    return attempts;
  }

  private List<TaskAttempt> mapsOn(String worker, String status) throws Exception {
    return attempts().stream()
        .filter(attempt -> attempt.isMapOn(worker) && attempt.status().equals(status))
        .toList();
  }

  /**
   * Simulates the loss of the worker's machine. The task JVMs end when their folders are deleted.
   * No job's commit may be given to that worker, because a commit is never repeated, and its job
   * would fail once the worker has expired.
   */
  private void killWorker() throws IOException {
    nodes.get(1).crash();
    Files.move(nodes.get(1).home().resolve("worker"), folder.resolve("dead"));
  }

  private void assertRunAgainElsewhere(List<TaskAttempt> lost) throws Exception {
    List<TaskAttempt> all = attempts();
    assertThat(lost)
        .isNotEmpty()
        .allSatisfy(
            map ->
                assertThat(all)
                    .anyMatch(
                        again ->
                            again.run().equals(map.run())
                                && again.stage().equals("map")
                                && again.index() == map.index()
                                && !again.worker().equals(map.worker())
                                && again.status().equals("SUCCEEDED")));
  }

  @Test
  void onOneWorkerWithOneSlot() throws Exception {
    startServer();
    assertSameAsLocal(() -> {});
  }

  @Test
  void onTwoWorkersWithHdfs() throws Exception {
    startServer();
    String worker = startWorker();
    try (Hdfs hdfs = new Hdfs(folder.resolve("hdfs"))) {
      Hadoop hadoop =
          new Hadoop(
              engine,
              folder.resolve("client"),
              HEADWAY,
              "fs.defaultFS=" + hdfs.url(),
              "tmpfiles=" + shared.resolve("text/part0").toUri(),
              "tmpjars=" + examples.toUri());
      hadoop.run("fs", "-put", shared.resolve("text"), "/text");
      Map<String, String> printed = runAll(hadoop, "/text", () -> {});
      hadoop.run("fs", "-get", "out", "out");

      assertThat(results(hadoop, printed)).isEqualTo(expected);
    }
    assertThat(attempts())
        .anyMatch(attempt -> attempt.isMapOn(worker))
        .anyMatch(attempt -> attempt.stage().equals("map") && !attempt.worker().equals(worker))
        .noneMatch(attempt -> attempt.status().equals("FAILED"));
  }

  @Test
  void onTwoWorkersThroughARestartOfTheJobTracker() throws Exception {
    startServer();
    String worker = startWorker();
    assertSameAsLocal(
        () -> {
          // A client that is submitting at that moment cannot know whether it succeeded, so it
          // fails.
          admin.put("/queues/default", "{'cap': 0}");
          Yarn.await(() -> admin.get("/runs").each("id").size() == 4);
          admin.put("/queues/default", "{'isUncapped': true}");
          Yarn.await(() -> attempts().stream().anyMatch(attempt -> attempt.isMapOn(worker)));
          server.crash();
          server.start("--port", port, "--slots", "1");
        });
  }

  @Test
  void whenAWorkerDiesInTheMapPhase() throws Exception {
    startServer();
    String worker = startWorker();
    List<TaskAttempt> lost = new ArrayList<>();
    assertSameAsLocal(
        () -> {
          Yarn.await(() -> lost.addAll(freezeDuringAMap(worker)));
          killWorker();
        });
    assertRunAgainElsewhere(lost);
  }

  /** Freezes the worker if a map has its only slot, and returns that map. */
  private List<TaskAttempt> freezeDuringAMap(String worker) throws Exception {
    if (mapsOn(worker, "RUNNING").isEmpty()) {
      return List.of();
    }
    nodes.get(1).process().signal("STOP");
    List<TaskAttempt> running = mapsOn(worker, "RUNNING");
    if (running.isEmpty()) {
      nodes.get(1).process().signal("CONT");
    }
    return running;
  }

  @Test
  void whenAWorkerDiesInTheShuffle() throws Exception {
    startServer();
    String worker = startWorker();
    // The reducers' JVM waits, once it has started, until that file is deleted.
    Path pause = folder.resolve("pause");
    List<TaskAttempt> lost = new ArrayList<>();
    assertSameAsLocal(
        () -> {
          // Teragen has no reducers, so it is the only job that can reach its commit meanwhile.
          Yarn.await(
              () ->
                  Files.exists(pause) && !admin.get("/runs?status=SUCCEEDED").each("id").isEmpty());
          String teragen = admin.get("/runs?status=SUCCEEDED").each("id").get(0);
          Yarn.await(
              () ->
                  lost.addAll(
                      mapsOn(worker, "SUCCEEDED").stream()
                          .filter(map -> !map.run().equals(teragen))
                          .toList()));
          killWorker();
          Yarn.await(() -> admin.get("/workers").body().contains("is silent"));
          var unused =
              clients.submit(
                  () -> {
                    while (true) {
                      Files.deleteIfExists(pause);
                      Thread.sleep(100);
                    }
                  });
        },
        "mapreduce.reduce.memory.mb=1100",
        "mapreduce.reduce.java.opts=-XX:+UnlockDiagnosticVMOptions -XX:+PauseAtStartup -XX:PauseAtStartupFile="
            + pause);
    assertRunAgainElsewhere(lost);
  }
}
