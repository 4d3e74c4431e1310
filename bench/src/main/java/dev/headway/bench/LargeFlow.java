package dev.headway.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;

/**
 * Times a flow of 100,000 {@code noop} jobs in a heap of 512 MB, and one of a tenth the size.
 * Further arguments are other checkouts to compare with, such as one of an earlier release.
 */
public final class LargeFlow {
  private static final int ROUNDS = 3;

  private LargeFlow() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    for (String checkout : arguments) {
      Path folder = Files.createTempDirectory("headway-bench-");
      try (Server server =
          new Server(Path.of(checkout), folder, Map.of("HEADWAY_JAVA_OPTIONS", "-Xmx512m"))) {
        for (int jobs : List.of(10_000, 100_000)) {
          server.upload("p" + jobs, layersOfNoops(jobs));
          List<Double> seconds = new ArrayList<>();
          while (seconds.size() < ROUNDS) {
            seconds.add(server.run("p" + jobs).toMillis() / 1e3);
          }
          System.out.printf(
              Locale.ROOT, "%s, %,d jobs: %s s%n", checkout, jobs, Samples.of(seconds).summary());
        }
      }
      PathUtils.deleteDirectory(folder);
    }
  }

  /** A hundred layers, in which each job has two parents. */
  static Map<String, byte[]> layersOfNoops(int jobs) {
    int width = jobs / 100;
    StringBuilder flow = new StringBuilder("nodes:\n");
    for (int job = 0; job < jobs; job++) {
      int above = job - job % width - width;
      String parents =
          above < 0 ? "" : "j%d, j%d".formatted(job - width, above + (job + 1) % width);
      flow.append("- {name: j%d, type: noop, dependsOn: [%s]}\n".formatted(job, parents));
    }
    return Map.of(
        "large.project", "azkaban-flow-version: 2.0\n".getBytes(UTF_8),
        "job.flow", flow.toString().getBytes(UTF_8));
  }
}
