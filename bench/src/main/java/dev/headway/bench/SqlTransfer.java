package dev.headway.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.testing.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;

/**
 * Compares sql.export and sql.import on PostgreSQL with psql's \copy. The jobs have the default
 * heap of 256 MB.
 */
public final class SqlTransfer {
  private static final int ROWS = 10_000_000;
  private static final int ROUNDS = 3;

  private final Server server;
  private final Postgres postgres;
  private final Map<String, List<Double>> seconds = new LinkedHashMap<>();

  private SqlTransfer(Server server, Postgres postgres) {
    this.server = server;
    this.postgres = postgres;
  }

  /** Takes the checkout. */
  public static void main(String[] arguments) throws Exception {
    Path folder = Files.createTempDirectory("headway-bench");
    Path files = Files.createTempDirectory("headway-bench-files");
    // Under root, psql runs as another account.
    Files.setPosixFilePermissions(files, PosixFilePermissions.fromString("rwxrwxrwx"));
    try (Postgres postgres = new Postgres();
        Server server = new Server(Path.of(arguments[0]), folder)) {
      SqlTransfer bench = new SqlTransfer(server, postgres);
      bench.prepare(files);
      for (int round = 0; round < ROUNDS; round++) {
        bench.round(files);
      }
      System.out.printf(
          "%d rows, %d MB as CSV%n", ROWS, Files.size(files.resolve("psql.csv")) >> 20);
      bench.seconds.forEach(
          (name, times) -> System.out.println(name + ": " + Samples.of(times).summary() + " s"));
    }
    PathUtils.deleteDirectory(folder);
    PathUtils.deleteDirectory(files);
  }

  private void prepare(Path files) throws IOException, InterruptedException {
    String url = postgres.newDatabase();
    postgres.load(
        """
        CREATE TABLE source AS
        SELECT n::bigint AS id, DATE '2026-01-01' + n %% 365 AS day, 'customer ' || n %% 99991 AS name, (n %% 100000 / 100.0)::numeric(10, 2) AS amount,
          TIMESTAMP '2026-01-01' + n * INTERVAL '1 second' AS created
        FROM generate_series(1, %d) n;
        CREATE TABLE target (LIKE source);
        VACUUM FREEZE source;
        """
            .formatted(ROWS));
    String export = "sql=SELECT * FROM source\nsql.export=" + files;
    Map<String, String> jobs =
        Map.of(
            "warm-up", "sql=SELECT 1 AS n\nsql.export=one.parquet",
            "export-csv", export + "/job.csv",
            "export-parquet", export + "/job.parquet",
            "export-with-parameter",
                "param.least=0\n"
                    + export.replace("source", "source WHERE id > :least")
                    + "/job.csv",
            "import-csv", "sql.table=target\nsql.import=" + files + "/job.csv",
            "import-parquet", "sql.table=target\nsql.import=" + files + "/job.parquet");
    for (Map.Entry<String, String> job : jobs.entrySet()) {
      server.upload(
          job.getKey(),
          Map.of("job.job", ("type=sql\nconnection=bench\n" + job.getValue()).getBytes(UTF_8)));
    }
    server.rest("PATCH", "/connections/bench", Map.of("url", url, "projects", jobs.keySet()));
    server.run("warm-up");
  }

  private void round(Path files) throws IOException, InterruptedException {
    psql("psql export", "\\copy source TO '" + files + "/psql.csv' CSV HEADER");
    for (String project : List.of("export-csv", "export-with-parameter", "export-parquet")) {
      add(project, server.run(project));
    }
    emptyTarget();
    psql("psql import", "\\copy target FROM '" + files + "/psql.csv' CSV HEADER");
    for (String project : List.of("import-csv", "import-parquet")) {
      emptyTarget();
      add(project, server.run(project));
      postgres.load("DO $$ BEGIN ASSERT (SELECT count(*) FROM target) = " + ROWS + "; END $$");
    }
  }

  private void emptyTarget() throws IOException, InterruptedException {
    postgres.load("TRUNCATE target; CHECKPOINT");
  }

  private void psql(String name, String command) throws IOException, InterruptedException {
    long start = System.nanoTime();
    postgres.load(command);
    add(name, Duration.ofNanos(System.nanoTime() - start));
  }

  private void add(String name, Duration time) {
    seconds.computeIfAbsent(name, any -> new ArrayList<>()).add(time.toMillis() / 1000.0);
  }
}
