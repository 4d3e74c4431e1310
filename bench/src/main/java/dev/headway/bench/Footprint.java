package dev.headway.bench;

import java.io.IOException;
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
      server.upload("large", LargeFlow.layersOfNoops(JOBS));
      System.out.printf(
          Locale.ROOT, "The upload of %,d jobs: %.1f s%n", JOBS, (System.nanoTime() - start) / 1e9);
      for (int run = 1; run <= RUNS; run++) {
        Duration time = server.run("large");
        System.out.printf(
            Locale.ROOT,
            "Run %d: %.1f s, and then %d MB live and %d MB resident%n",
            run,
            time.toMillis() / 1e3,
            liveHeap(server.pid()),
            server.residentMemory());
      }
    }
  }

  /** Returns the heap in megabytes, after a full collection. */
  static long liveHeap(long process) throws IOException, InterruptedException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    String pid = String.valueOf(process);
    Commands.output(jcmd, pid, "GC.run");
    return USED.matcher(Commands.output(jcmd, pid, "GC.heap_info"))
            .results()
            .mapToLong(generation -> Long.parseLong(generation.group(1)))
            .sum()
        / 1024;
  }
}
