package dev.headway.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.transport.TrackerClient;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** Measures how soon one JobTracker answers very many workers while very many tasks wait. */
public final class Crowd implements SimulatedWorker.Listener {
  private static final int WAITING = 100_000;
  private static final int PROJECTS = 50;
  private static final int JOBS_PER_RUN = 100;
  private static final Duration MAX_JOB_TIME = Duration.ofMinutes(2);
  private static final Duration WARM_UP = Duration.ofSeconds(40);
  private static final Duration SPELL = Duration.ofMinutes(1);

  private final Server server;
  private final Queue<Double> waits = new ConcurrentLinkedQueue<>();
  private final AtomicInteger ends = new AtomicInteger();
  private final Queue<Throwable> refusals = new ConcurrentLinkedQueue<>();
  private int runs;

  private Crowd(Server server) {
    this.server = server;
  }

  /** Takes the checkout, and optionally the number of workers and then options for the server. */
  public static void main(String[] arguments) throws Exception {
    // With a smaller common pool, as on two cores, Java starts a thread for each response.
    System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "2");
    int workers = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 1000;
    Path folder = Files.createTempDirectory("headway-bench");
    Files.writeString(
        Files.createDirectories(folder.resolve("home/conf")).resolve("headway.properties"),
        "azkaban.max.concurrent.runs.oneflow=1000");
    String token = UUID.randomUUID().toString();
    ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    try (Server server =
        new Server(
            Path.of(arguments[0]),
            folder,
            Map.of(
                "HEADWAY_WORKER_TOKEN",
                token,
                "HEADWAY_JAVA_OPTIONS",
                "-Xmx1g " + System.getenv().getOrDefault("HEADWAY_JAVA_OPTIONS", "")),
            Stream.concat(Stream.of("--slots", "0"), Stream.of(arguments).skip(2))
                .toArray(String[]::new))) {
      Crowd crowd = new Crowd(server);
      crowd.upload();
      crowd.submit(WAITING + (long) workers * SimulatedWorker.SLOTS);
      crowd.join(workers, token, thread);
      crowd.keepFull(WARM_UP);
      crowd.measure();
    } finally {
      thread.shutdownNow();
    }
    PathUtils.deleteDirectory(folder);
  }

  /**
   * Uploads fan-shaped flows. In every second project the jobs may run on any worker. In the others
   * a run stays on one worker.
   */
  private void upload() throws IOException, InterruptedException {
    List<String> names = IntStream.range(0, JOBS_PER_RUN).mapToObj(job -> "j" + job).toList();
    for (int project = 0; project < PROJECTS; project++) {
      Map<String, byte[]> files = new HashMap<>();
      names.forEach(name -> files.put(name + ".job", "type=command\ncommand=true".getBytes(UTF_8)));
      files.put(
          "job.job",
          ("type=command\ncommand=true\ndependencies=" + String.join(",", names)).getBytes(UTF_8));
      files.put("all.properties", ("headway.spread=" + (project % 2 == 0)).getBytes(UTF_8));
      server.upload("p" + project, files);
    }
  }

  private void submit(long jobs) throws IOException, InterruptedException {
    for (long left = jobs; left > 0; left -= JOBS_PER_RUN) {
      server.rest(
          "POST",
          "/projects/p" + runs++ % PROJECTS + "/flows/job/runs",
          Map.of("concurrency", "ignore"));
    }
  }

  /**
   * Starts the workers spread over a little more than a heartbeat's long-poll time, so that they do
   * not all send at once.
   */
  private void join(int workers, String token, ScheduledExecutorService thread) throws IOException {
    // One thread for the network, so that the simulation leaves the processors to the server.
    HttpClient client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .executor(Runnable::run)
            .build();
    Random random = new Random(1);
    for (int number = 0; number < workers; number++) {
      SimulatedWorker worker =
          new SimulatedWorker(
              "w" + number,
              TrackerClient.of(client, token, List.of(server.url())),
              thread,
              () -> Duration.ofMillis(random.nextLong(MAX_JOB_TIME.toMillis())),
              this);
      var unused = thread.schedule(worker::beat, 15_000L * number / workers, TimeUnit.MILLISECONDS);
    }
  }

  /**
   * Submits slightly more than the workers take. Returns the smallest number of waiting tasks that
   * it saw.
   */
  private long keepFull(Duration spell) throws IOException, InterruptedException {
    long fewest = Long.MAX_VALUE;
    for (Instant end = Instant.now().plus(spell); Instant.now().isBefore(end); Thread.sleep(1000)) {
      long waiting = server.gauge("headway_queue_jobs_waiting");
      fewest = Math.min(fewest, waiting);
      submit(WAITING + 10 * JOBS_PER_RUN - waiting);
    }
    return fewest;
  }

  private void measure() throws IOException, InterruptedException {
    waits.clear();
    ends.set(0);
    Duration before = server.processorTime();
    long waiting = keepFull(SPELL);
    System.out.println("Heartbeats with news: " + Samples.of(waits).inMilliseconds());
    System.out.printf(
        Locale.ROOT,
        "%d workers, %d jobs running, at least %d waiting, %d ending each second; %d heartbeats refused%n",
        server.gauge("headway_workers"),
        server.gauge("headway_queue_jobs_running"),
        waiting,
        ends.get() / SPELL.toSeconds(),
        refusals.size());
    System.out.printf(
        Locale.ROOT,
        "The server used %.0f%% of a core%n",
        100.0 * server.processorTime().minus(before).toMillis() / SPELL.toMillis());
    refusals.stream().map(Throwable::getMessage).distinct().forEach(System.out::println);
  }

  @Override
  public void answered(Duration wait) {
    waits.add(wait.toNanos() / 1e6);
  }

  @Override
  public void ended() {
    ends.incrementAndGet();
  }

  @Override
  public void refused(Throwable fault) {
    refusals.add(fault);
  }
}
