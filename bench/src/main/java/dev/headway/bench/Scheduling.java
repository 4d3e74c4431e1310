package dev.headway.bench;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.headway.testing.Postgres;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/**
 * Runs {@code flowbench.py} against a new server, and compares each workload with the time for bare
 * processes in the same round. With {@code large} it also runs ten times the sizes. With {@code
 * cluster} the server uses PostgreSQL, and its one worker is another process.
 */
public final class Scheduling {
  private static final int ROUNDS = 3;
  private static final List<String> TIMED = List.of("chain", "fan", "burst", "upload");
  private static final List<String> TENFOLD =
      List.of("--chain-jobs=1000", "--fan-width=5000", "--burst-runs=2000", "--upload-jobs=50000");

  private final Path checkout;
  private final Server server;

  /** What one call of the script measured, by workload. */
  private record Round(Map<String, JsonObject> lines) {
    double figure(String workload, String member) {
      return Objects.requireNonNull(lines.get(workload)).get(member).getAsDouble();
    }

    double seconds(String workload) {
      return figure(workload, "wall_s");
    }

    double floor(String workload) {
      return figure("floor", workload.equals("chain") ? "chain_s" : "fan_2_wide_s");
    }
  }

  private Scheduling(Path checkout, Server server) {
    this.checkout = checkout;
    this.server = server;
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path checkout = Path.of(arguments[0]);
    Path folder = Files.createTempDirectory("headway-bench-");
    List<String> modes = List.of(arguments);
    if (modes.contains("cluster")) {
      measureCluster(checkout, folder, modes.contains("large"));
    } else {
      try (Server server = new Server(checkout, folder)) {
        new Scheduling(checkout, server).measure(modes.contains("large"));
      }
    }
    PathUtils.deleteDirectory(folder);
  }

  private static void measureCluster(Path checkout, Path folder, boolean isLarge)
      throws IOException, InterruptedException {
    Map<String, String> token = Map.of("HEADWAY_WORKER_TOKEN", UUID.randomUUID().toString());
    try (Postgres postgres = new Postgres();
        Server server =
            new Server(checkout, folder, token, "--slots", "0", "--db", postgres.newDatabase())) {
      ProcessBuilder builder =
          new ProcessBuilder(
                  checkout.resolve("headway").toString(),
                  "worker",
                  "--tracker",
                  server.url(),
                  "--port",
                  "0",
                  "--home",
                  folder.resolve("worker").toString())
              .inheritIO();
      builder.environment().putAll(token);
      Process worker = builder.start();
      try {
        while (worker.isAlive()
            && server.rest("GET", "/workers", Map.of()).getAsJsonArray("items").isEmpty()) {
          Thread.sleep(100);
        }
        new Scheduling(checkout, server).measure(isLarge);
      } finally {
        worker.destroy();
        worker.waitFor();
      }
    }
  }

  private void measure(boolean isLarge) throws IOException, InterruptedException {
    List<Round> rounds = rounds(List.of());
    for (String workload : TIMED) {
      System.out.printf(
          "%-7s %s s, which is %s times the floor of %s s%n",
          workload,
          over(rounds, round -> round.seconds(workload)).summary(),
          over(rounds, round -> round.seconds(workload) / round.floor(workload)).summary(),
          over(rounds, round -> round.floor(workload)).summary());
    }
    System.out.printf(
        "latency %s ms, which is %s times a step of the chain's floor%n",
        over(rounds, round -> round.figure("latency", "p50_ms")).summary(),
        over(
                rounds,
                round ->
                    round.figure("latency", "p50_ms")
                        / (1000 * round.floor("chain") / round.figure("chain", "jobs")))
            .summary());
    if (isLarge) {
      List<Round> large = rounds(Stream.concat(TIMED.stream(), TENFOLD.stream()).toList());
      for (String workload : TIMED) {
        Samples seconds = over(large, round -> round.seconds(workload));
        System.out.printf(
            Locale.ROOT,
            "%-7s at ten times the size: %s s, which is %.1f times as long%n",
            workload,
            seconds.summary(),
            seconds.percentile(0.5)
                / over(rounds, round -> round.seconds(workload)).percentile(0.5));
      }
    }
  }

  private static Samples over(List<Round> rounds, Function<Round, Double> figure) {
    return Samples.of(rounds.stream().map(figure).toList());
  }

  private List<Round> rounds(List<String> options) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(
                "python3",
                checkout.resolve("bench/flowbench.py").toString(),
                "--url",
                server.url(),
                "--user",
                "admin",
                "--password",
                Server.PASSWORD)
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.command().addAll(options);
    List<Round> rounds = new ArrayList<>();
    while (rounds.size() < ROUNDS) {
      Process script = builder.start();
      List<String> lines = script.inputReader(StandardCharsets.UTF_8).lines().toList();
      if (script.waitFor() != 0) {
        throw new IOException("A workload failed: " + lines);
      }
      rounds.add(
          new Round(
              lines.stream()
                  .map(line -> JsonParser.parseString(line).getAsJsonObject())
                  .collect(
                      Collectors.toMap(line -> line.get("workload").getAsString(), line -> line))));
    }
    return rounds;
  }
}
