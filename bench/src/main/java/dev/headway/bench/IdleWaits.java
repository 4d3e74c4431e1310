package dev.headway.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;

/** Measures the load of a server on which 10,000 jobs wait. */
public final class IdleWaits {
  private static final int JOBS = 10_000;

  /** A flow may have 30 runs at once. */
  private static final int RUNS_PER_PROJECT = 25;

  private static final Duration SETTLING = Duration.ofSeconds(15);
  private static final Duration SPELL = Duration.ofMinutes(2);

  private static final String TIME = "type: wait, config: {duration: 1d}";
  private static final String FILE =
      "type: wait, config: {for: file, for.path: '/no/such/${azkaban.flow.execid}/${azkaban.job.id}'}";
  private static final String EVENT = "type: wait, config: {for: event, for.name: never}";
  private static final String APPROVAL = "type: approval, config: {timeout: 1d}";
  private static final String CALL = "type: run-flow, config: {flow: called, concurrency: ignore}";

  private IdleWaits() {}

  /** Takes the checkout. */
  public static void main(String[] arguments) throws Exception {
    Path checkout = Path.of(arguments[0]);
    measure(
        checkout,
        "All kinds, in 2,000 runs",
        List.of(TIME, TIME, FILE, FILE, FILE, EVENT, APPROVAL, APPROVAL, CALL));
    measure(checkout, "Files, in 100 runs", Collections.nCopies(100, FILE));
    measure(checkout, "Approvals, in 10,000 runs", List.of(APPROVAL));
  }

  private static void measure(Path checkout, String name, List<String> jobs)
      throws IOException, InterruptedException {
    String flow =
        IntStream.range(0, jobs.size())
            .mapToObj(i -> "- {name: j%d, %s}\n".formatted(i, jobs.get(i)))
            .collect(Collectors.joining("", "nodes:\n", ""));
    Map<String, byte[]> files =
        Map.of(
            "p.project",
            "azkaban-flow-version: 2.0".getBytes(UTF_8),
            "f.flow",
            flow.getBytes(UTF_8),
            "called.flow",
            ("nodes: [{name: a, " + TIME + "}]").getBytes(UTF_8));
    // Each call has a called run, with one job that waits.
    int runs = JOBS / (jobs.size() + Collections.frequency(jobs, CALL));
    Path folder = Files.createTempDirectory("headway-bench");
    try (Server server = new Server(checkout, folder)) {
      List<String> ids = new ArrayList<>();
      for (int run = 0; run < runs; run++) {
        String project = "p" + run / RUNS_PER_PROJECT;
        if (run % RUNS_PER_PROJECT == 0) {
          server.upload(project, files);
        }
        ids.add(
            server
                .rest(
                    "POST",
                    "/projects/" + project + "/flows/f/runs",
                    Map.of("concurrency", "ignore"))
                .get("id")
                .getAsString());
      }
      for (String id : ids) {
        awaitWaiting(server, id);
      }
      Thread.sleep(SETTLING.toMillis());
      Duration before = server.processorTime();
      Thread.sleep(SPELL.toMillis());
      System.out.printf(
          Locale.ROOT,
          "%s: %.2f%% of a core, %d MB%n",
          name,
          100.0 * server.processorTime().minus(before).toMillis() / SPELL.toMillis(),
          server.residentMemory());
    }
    PathUtils.deleteDirectory(folder);
  }

  private static void awaitWaiting(Server server, String id)
      throws IOException, InterruptedException {
    while (true) {
      JsonObject run = server.rest("GET", "/runs/" + id, Map.of());
      if (run.has("endTime")) {
        throw new IOException("A run has ended: " + run);
      }
      if (run.getAsJsonArray("nodes").asList().stream()
          .allMatch(job -> job.getAsJsonObject().has("waitsFor"))) {
        return;
      }
      Thread.sleep(500);
    }
  }
}
