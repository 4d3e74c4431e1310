package dev.headway.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;

/** Times the pages of a long history, and a server's start with and without it. */
public final class History {
  private static final int RUNS = 1_000_000;
  private static final int PROJECTS = 20;
  private static final int REQUESTS = 20;

  private History() {}

  public static void main(String[] arguments) throws Exception {
    Path checkout = Path.of(arguments[0]);
    Path folder = Files.createTempDirectory("headway-bench");
    try (Server server = new Server(checkout, folder)) {
      for (int project = 1; project <= PROJECTS; project++) {
        server.upload("p" + project, Map.of("job.job", "type=noop".getBytes(UTF_8)));
      }
      server.run("p1");
    }
    timeStarts(checkout, folder, "one run");
    multiply(folder.resolve("home/store/headway.db"));
    timeStarts(checkout, folder, String.format(Locale.ROOT, "%,d runs", RUNS));

    Instant lastMonth = Instant.now().minus(Duration.ofDays(30));
    try (Server server = new Server(checkout, folder)) {
      for (String path :
          List.of(
              "/runs",
              "/runs?after=500000",
              "/runs?project=p7",
              "/runs?project=p7&flow=job",
              "/runs?status=FAILED",
              "/runs?status=FAILED,KILLED",
              "/runs?status=RUNNING",
              "/runs?user=rare",
              "/runs?until=" + lastMonth,
              "/runs?project=p7&status=KILLED",
              "/runs?project=p7&user=rare",
              "/runs?user=admin&status=KILLED",
              "/runs?project=p7&flow=job&user=admin&status=PAUSED",
              "/runs?user=admin&status=RUNNING,PAUSED",
              "/runs?project=p7&flow=job&status=RUNNING,PAUSED",
              "/runs?project=p7&flow=job&user=rare",
              "/runs?status=SUCCEEDED,FAILED",
              "/runs?isLoose=true&project=P7&flow=jo&user=adm",
              "/run-names",
              "/overview",
              "/activity",
              "/flows",
              "/projects/p7/flows/job/calendar",
              "/projects/p7/flows/job/grid")) {
        List<Double> times = new ArrayList<>();
        for (int request = 0; request < REQUESTS; request++) {
          long start = System.nanoTime();
          server.rest("GET", path, Map.of());
          times.add((System.nanoTime() - start) / 1e6);
        }
        System.out.println(path + ": " + Samples.of(times).inMilliseconds());
      }
    }
    PathUtils.deleteDirectory(folder);
  }

  private static void timeStarts(Path checkout, Path folder, String history)
      throws IOException, InterruptedException {
    List<Double> times = new ArrayList<>();
    for (int round = 0; round < 5; round++) {
      try (Server server = new Server(checkout, folder)) {
        times.add((double) server.timeToReady().toMillis());
      }
    }
    System.out.println("Start with " + history + ": " + Samples.of(times).inMilliseconds());
  }

  /**
   * Copies the single stored run, as if a run had started every 5 s. 1 in 97 failed, 1 in 9,973 was
   * killed, and 1 in 49,999 belongs to another user.
   */
  private static void multiply(Path database) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + database);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(
          """
          CREATE TEMP TABLE copies AS
            WITH RECURSIVE numbers (n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM numbers WHERE n < %1$d)
            SELECT runs.*, n, (%1$d - n) * 5000 AS age FROM runs, numbers;
          UPDATE copies SET id = n, project_id = 1 + n %% %2$d,
            submit_time = submit_time - age, start_time = start_time - age, end_time = end_time - age,
            logical_time = logical_time - age,
            interval_start = interval_start - age / 86400000 * 86400000,
            interval_end = interval_end - age / 86400000 * 86400000,
            status = iif(n %% 9973 = 0, 'KILLED', iif(n %% 97 = 0, 'FAILED', status)),
            submit_user = iif(n %% 49999 = 0, 'rare', submit_user);
          ALTER TABLE copies DROP COLUMN n;
          ALTER TABLE copies DROP COLUMN age;
          UPDATE runs SET submit_time = submit_time - %1$d * 5000;
          INSERT INTO runs SELECT * FROM copies"""
              .formatted(RUNS, PROJECTS));
    }
  }
}
