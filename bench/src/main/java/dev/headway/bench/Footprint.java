package dev.headway.bench;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.io.file.PathUtils;

/** Measures a server's start-up time and memory, when it is new and after a million jobs. */
public final class Footprint {
  private static final int STARTS = 5;
  private static final int JOBS = 100_000;
  private static final int RUNS = 10;
  private static final Duration SETTLING = Duration.ofSeconds(10);
  private static final Pattern USED = Pattern.compile("total \\d+K, used (\\d+)K");

  private Footprint() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path checkout = Path.of(arguments[0]);
    Path folder = Files.createTempDirectory("headway-bench-");
    timeOneJob(checkout, folder);
    try (Server server = new Server(checkout, folder)) {
      Thread.sleep(SETTLING.toMillis());
      System.out.printf(
          "The first start: %d ms, and %d MB when idle%n",
          server.timeToReady().toMillis(), server.residentMemory());
    }
    System.out.println("A later start: " + timeStarts(checkout, folder) + " s");
    runAMillionJobs(checkout, folder);
    System.out.println("A start with that history: " + timeStarts(checkout, folder) + " s");
    PathUtils.deleteDirectory(folder);
  }

  private static void timeOneJob(Path checkout, Path folder)
      throws IOException, InterruptedException {
    Path project = Files.createDirectory(folder.resolve("project"));
    Files.writeString(project.resolve("job.job"), "type=command\ncommand=true\n");
    List<Double> seconds = new ArrayList<>();
    while (seconds.size() < STARTS) {
      long start = System.nanoTime();
      output(
          checkout.resolve("headway").toString(),
          "run",
          project.toString(),
          "--home",
          folder.resolve("unused").toString());
      seconds.add((System.nanoTime() - start) / 1e9);
    }
    System.out.println("headway run of one job: " + Samples.of(seconds).summary() + " s");
  }

  private static String timeStarts(Path checkout, Path folder)
      throws IOException, InterruptedException {
    List<Double> seconds = new ArrayList<>();
    while (seconds.size() < STARTS) {
      try (Server server = new Server(checkout, folder)) {
        seconds.add(server.timeToReady().toMillis() / 1e3);
      }
    }
    return Samples.of(seconds).summary();
  }

  private static void runAMillionJobs(Path checkout, Path folder)
      throws IOException, InterruptedException {
    try (Server server =
        new Server(
            checkout,
            folder,
            Map.of("HEADWAY_JAVA_OPTIONS", "-Xmx512m -XX:-DisableAttachMechanism"))) {
      long start = System.nanoTime();
      server.upload("large", layersOfNoops());
      System.out.printf(
          Locale.ROOT, "The upload of %,d jobs: %.1f s%n", JOBS, (System.nanoTime() - start) / 1e9);
      for (int run = 1; run <= RUNS; run++) {
        Duration time = server.run("large");
        System.out.printf(
            Locale.ROOT,
            "Run %d: %.1f s, and then %d MB live and %d MB resident%n",
            run,
            time.toMillis() / 1e3,
            liveHeap(server),
            server.residentMemory());
      }
    }
  }

  /** A hundred layers, in which each job has two parents. */
  private static Map<String, byte[]> layersOfNoops() {
    int width = JOBS / 100;
    StringBuilder flow = new StringBuilder("nodes:\n");
    for (int job = 0; job < JOBS; job++) {
      int above = job - job % width - width;
      String parents =
          above < 0 ? "" : "j%d, j%d".formatted(job - width, above + (job + 1) % width);
      flow.append("- {name: j%d, type: noop, dependsOn: [%s]}\n".formatted(job, parents));
    }
    return Map.of(
        "large.project", "azkaban-flow-version: 2.0\n".getBytes(StandardCharsets.UTF_8),
        "job.flow", flow.toString().getBytes(StandardCharsets.UTF_8));
  }

  /** Returns the heap in megabytes, after a full collection. */
  private static long liveHeap(Server server) throws IOException, InterruptedException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    String pid = String.valueOf(server.pid());
    output(jcmd, pid, "GC.run");
    return USED.matcher(output(jcmd, pid, "GC.heap_info"))
            .results()
            .mapToLong(generation -> Long.parseLong(generation.group(1)))
            .sum()
        / 1024;
  }

  private static String output(String... command) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(command[0] + " failed: " + output);
    }
    return output;
  }
}
