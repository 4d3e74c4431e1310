package dev.headway.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** Measures what a job type adds to the time that its engine takes when it is called directly. */
public final class Overhead {
  private static final int DEFAULT_ROUNDS = 7;

  private Overhead() {}

  /**
   * The arguments are the checkout, then optionally the number of rounds, then optionally the types
   * to measure.
   */
  public static void main(String[] arguments) throws Exception {
    Path checkout = Path.of(arguments[0]);
    int rounds = arguments.length > 1 ? Integer.parseInt(arguments[1]) : DEFAULT_ROUNDS;
    List<String> chosen = Stream.of(arguments).skip(2).toList();
    Path folder = Files.createTempDirectory("headway-bench");
    try (Server server = new Server(checkout, folder)) {
      System.out.println(
          "| Type | Directly | As a job | Added: median (range) |\n|---|---|---|---|");
      for (Workload workload : Workload.all(checkout, folder)) {
        if (chosen.isEmpty() || chosen.contains(workload.type())) {
          measure(server, workload, folder, rounds);
        }
      }
    }
    // Deleted only after a success, because a failure's message refers to the logs in the folder.
    PathUtils.deleteDirectory(folder);
  }

  private static void measure(Server server, Workload workload, Path folder, int rounds)
      throws IOException, InterruptedException {
    server.upload(workload.type(), workload.files());
    // A warm-up of each fills the file cache and creates Hive's metastore.
    workload.runDirectly(folder);
    server.run(workload.type());

    List<Double> direct = new ArrayList<>();
    List<Double> asJob = new ArrayList<>();
    List<Double> added = new ArrayList<>();
    // They alternate, so that a change in the machine's speed affects both equally.
    for (int round = 0; round < rounds; round++) {
      direct.add(workload.runDirectly(folder).toNanos() / 1e9);
      asJob.add(server.run(workload.type()).toNanos() / 1e9);
      added.add(asJob.get(round) - direct.get(round));
    }
    added.sort(null);
    System.out.printf(
        Locale.ROOT,
        "| `%s` | %.2f s | %.2f s | %.2f s (%.2f to %.2f) |%n",
        workload.type(),
        median(direct),
        median(asJob),
        median(added),
        added.get(0),
        added.get(rounds - 1));
  }

  private static double median(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }
}
