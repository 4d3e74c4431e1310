package dev.headway.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;

/** Measures how late runs start on a server with many schedules. */
public final class Punctuality {
  private static final int FLOWS = 1000;
  private static final int FLOWS_PER_PROJECT = 10;
  private static final int SCHEDULES_PER_FLOW = 10;
  private static final int TICKS_PER_SECOND = 5;
  private static final int BURSTS = 3;
  private static final Duration SPELL = Duration.ofMinutes(1);

  private final Server server;
  private final Path starts;

  private Punctuality(Server server, Path starts) {
    this.server = server;
    this.starts = starts;
  }

  /** Takes the checkout. */
  public static void main(String[] arguments) throws Exception {
    Path folder = Files.createTempDirectory("headway-bench");
    try (Server server = new Server(Path.of(arguments[0]), folder)) {
      Punctuality bench = new Punctuality(server, folder.resolve("starts"));
      bench.fill();
      bench.idle();
      bench.steady();
      for (int round = 0; round < BURSTS; round++) {
        bench.burst();
      }
    }
    PathUtils.deleteDirectory(folder);
  }

  /** Daily schedules, none of which is due in the next six hours. */
  private void fill() throws IOException, InterruptedException {
    Map<String, byte[]> files = new HashMap<>();
    IntStream.range(0, FLOWS_PER_PROJECT)
        .forEach(flow -> files.put("f" + flow + ".job", "type=noop".getBytes(UTF_8)));
    files.put(
        "stamp.job",
        ("type=shell\nenv.OFFSET=${offset}\nscript=echo $EPOCHREALTIME $HEADWAY_LOGICAL_TIME $OFFSET >> "
                + starts)
            .getBytes(UTF_8));
    for (int project = 0; project < FLOWS / FLOWS_PER_PROJECT; project++) {
      server.upload("p" + project, files);
    }
    int hour = LocalTime.now(ZoneOffset.UTC).getHour();
    for (int flow = 0; flow < FLOWS; flow++) {
      for (int number = 0; number < SCHEDULES_PER_FLOW; number++) {
        put(
            path(flow),
            "daily" + number,
            Map.of(
                "zone",
                "UTC",
                "cron",
                "%d %d * * *".formatted(flow % 60, (hour + 7 + number) % 24)));
      }
    }
  }

  private static String path(int flow) {
    return "p" + flow / FLOWS_PER_PROJECT + "/flows/f" + flow % FLOWS_PER_PROJECT;
  }

  private void put(String flow, String name, Map<String, ?> setting)
      throws IOException, InterruptedException {
    server.rest("PUT", "/projects/" + flow + "/schedules/" + name, setting);
  }

  private void idle() throws InterruptedException {
    Duration before = server.processorTime();
    Thread.sleep(SPELL.toMillis());
    System.out.printf(
        Locale.ROOT,
        "Idle: %.2f%% of a core%n",
        100.0 * server.processorTime().minus(before).toMillis() / SPELL.toMillis());
  }

  /**
   * The job reports its own start time, so the delay includes storing the run and starting its
   * process.
   */
  private void steady() throws IOException, InterruptedException {
    Instant first = Instant.now().truncatedTo(ChronoUnit.SECONDS).plusSeconds(2);
    for (int offset = 0; offset < 1000; offset += 1000 / TICKS_PER_SECOND) {
      put(
          "p0/flows/stamp",
          "at" + offset,
          Map.of(
              "period",
              "1s",
              "start",
              first.plusMillis(offset).toString(),
              "end",
              first.plus(SPELL).minusMillis(1).toString(),
              "options",
              Map.of(
                  "concurrency",
                  "ignore",
                  "parameters",
                  Map.of("offset", String.valueOf(offset)))));
    }
    Thread.sleep(SPELL.plusSeconds(3).toMillis());
    List<Double> delays =
        Files.readAllLines(starts).stream()
            .map(line -> line.split(" ", -1))
            .map(
                stamp ->
                    1000 * Double.parseDouble(stamp[0].replace(',', '.'))
                        - OffsetDateTime.parse(stamp[1]).toInstant().toEpochMilli()
                        - Long.parseLong(stamp[2]))
            .toList();
    System.out.println("From a tick to its job's process: " + Samples.of(delays).inMilliseconds());
  }

  /** Lists are read from the store, so a run that is listed has been committed. */
  private void burst() throws IOException, InterruptedException {
    long before = newestRun();
    Instant due = Instant.now().truncatedTo(ChronoUnit.SECONDS).plusSeconds(15);
    for (int flow = 0; flow < FLOWS; flow++) {
      put(path(flow), "burst", Map.of("start", due.toString()));
    }
    Thread.sleep(Duration.between(Instant.now(), due).toMillis());
    while (newestRun() < before + FLOWS) {
      Thread.sleep(20);
    }
    System.out.printf(
        "%d ticks at once: all stored as runs after %d ms%n",
        FLOWS, Duration.between(due, Instant.now()).toMillis());
    Thread.sleep(10_000);
  }

  private long newestRun() throws IOException, InterruptedException {
    return server
        .rest("GET", "/runs?limit=1", Map.of())
        .getAsJsonArray("items")
        .get(0)
        .getAsJsonObject()
        .get("id")
        .getAsLong();
  }
}
