package dev.headway.run.hive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Installed;
import dev.headway.run.harness.ListeningSockets;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Processes;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Embedded Hive. The tests share one home, because creating a metastore is slow. The home's name
 * has awkward characters.
 */
class HiveIT {
  private static final String HEADINGS = "section\tviews\tvisitors\tseconds";
  private static final Path EXAMPLE = Path.of("../examples/hive").toAbsolutePath();

  @TempDir static Path folder;
  private static Server server;
  private static List<String> firstReport;

  @BeforeAll
  static void start() throws Exception {
    Installed.engine(folder, "hive");
    server = new Server(folder).start();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static ProjectFiles script(String script, String... properties) {
    return ProjectFiles.of("job.hql", script)
        .file("job.job", "type=hive\nhive.script=job.hql\n" + String.join("\n", properties));
  }

  private static Headway run(Path project, Object... options) throws IOException {
    return Headway.start(
        folder,
        Map.of(),
        Stream.concat(Stream.of("run", project, "--home", server.home()), Stream.of(options))
            .toArray());
  }

  /** The job ends in a task that writes the pid of its parent, which is Hive, and then waits. */
  private static Run holdAfter(String statements, Path pid) throws Exception {
    String hold =
        "ADD FILE hold.sh; SELECT TRANSFORM (n) USING 'sh hold.sh' FROM (SELECT 1 AS n) t;";
    ProjectFiles project =
        script(statements + hold, "env.PID_FILE=" + pid)
            .file("hold.sh", "echo $PPID > \"$PID_FILE\"; exec sleep 600");
    return server.client().start(project, "job");
  }

  private static List<String> report(Object... options) throws Exception {
    try (Headway headway = run(EXAMPLE, options)) {
      Headway.Result result = headway.finishEngine();
      assertThat(result.exitCode()).as(result.out() + result.errors()).isZero();
      assertThat(result.out())
          .contains("Map 1: 1/1")
          .doesNotContain("Exception", "SLF4J", "log4j", "Compiling command", "Running Dag");
      return result.out().lines().map(line -> line.replaceFirst("^report +\\| ", "")).toList();
    }
  }

  /** Runs the example with its defaults, unless another test has done so. */
  private static List<String> firstReport() throws Exception {
    if (firstReport == null) {
      firstReport = report();
    }
    return firstReport;
  }

  @Test
  void theExampleComputesItsReport() throws Exception {
    assertThat(firstReport())
        .containsSequence(
            HEADINGS, "catalogue\t5\t3\t294", "checkout\t3\t2\t110", "home\t2\t2\t15");
  }

  @Thorough
  @Test
  void theExampleCanRunAgainForAnotherDay() throws Exception {
    firstReport();
    assertThat(report("-p", "day=2026-03-02"))
        .containsSequence(HEADINGS, "catalogue\t2\t2\t143", "home\t1\t1\t12");
  }

  @Thorough
  @Test
  void aScriptFromWindowsGetsItsVariablesUsesEachFormatAndLeavesNoLitter() throws Exception {
    ProjectFiles project =
        script(
                """
                \uFEFF-- It's saved; with CRLF.
                CREATE TABLE towns (name STRING);
                LOAD DATA LOCAL INPATH 'towns.txt' INTO TABLE towns;
                CREATE TABLE counts (n INT) PARTITIONED BY (name STRING) STORED AS PARQUET;
                INSERT INTO counts SELECT count(*), name FROM towns GROUP BY name;
                -- Avro and compressed ORC use the libraries that replace Hive's own.
                CREATE TABLE in_avro STORED AS AVRO AS SELECT 'kept' AS word;
                CREATE TABLE in_orc STORED AS ORC TBLPROPERTIES ('orc.compress' = 'SNAPPY') AS SELECT repeat(word, 100) AS words FROM in_avro;
                SELECT concat(length(words), ' letters') FROM in_orc;
                SET hive.execution.engine=mr;
                SELECT name, sum(n) AS n, "${hivevar:filter}" AS v, '${hiveconf:my.option}' AS c
                FROM counts WHERE name = 'Orléans' GROUP BY name;
                """
                    .replace("\n", "\r\n"),
                "hivevar.filter=a='b c'",
                "hiveconf.my.option=k=\"v\";#?")
            .file("towns.txt", "Orléans\nLyon\nOrléans\n")
            .job("list", "ls -A", "dependencies=job");
    Run run = server.client().start(project, "list").ends("SUCCEEDED");
    assertThat(run.output("job"))
        .contains("400 letters")
        .endsWith("name\tn\tv\tc", "Orléans\t2\ta='b c'\tk=\"v\";#?");
    assertThat(run.output("list"))
        .containsExactlyInAnyOrder("job.hql", "job.job", "list.job", "list.sh", "towns.txt");
    assertThat(server.home().resolve("hive/warehouse/towns/towns.txt")).exists();
    assertThat(folder).isDirectoryNotContaining("glob:**%*");
  }

  @Thorough
  @Test
  void anErrorNamesItsLineAndStopsTheScript() throws Exception {
    String script =
        "SELECT 'first';\n\nSELECT 1,\n  -- a comment\n  nope FROM (SELECT 1) t;\nSELECT 'last';";
    Run run = server.client().start(script(script), "job").ends("FAILED");
    assertThat(run.reason("job"))
        .startsWith("job.hql, line 5: ")
        .contains("column reference 'nope'");
    assertThat(run.output("job")).contains("first").doesNotContain("last");
    assertThat(run.log("job")).doesNotContain("\tat ");
  }

  @Thorough
  @Test
  void commentsMayBeInAnotherEncodingAndTheTablesFollowACopyOfTheHome(@TempDir Path own)
      throws Exception {
    String script =
        """
        -- Résumé de l'été
        CREATE DATABASE copied; -- é
        CREATE TABLE copied.t (s STRING) /* é */ PARTITIONED BY (k INT);
        LOAD DATA LOCAL INPATH 'row.txt' INTO TABLE copied.t PARTITION (k = 1);
        """;
    server
        .client()
        .start(
            script("").file("job.hql", script.getBytes(ISO_8859_1)).file("row.txt", "first\n"),
            "job")
        .ends("SUCCEEDED");
    Path copy = Files.createDirectory(own.resolve("new home"));
    assertThat(
            new ProcessBuilder("cp", "-R", server.home() + "/hive", copy.toString())
                .start()
                .waitFor())
        .isZero();
    Files.delete(server.home().resolve("hive/warehouse/copied.db/t/k=1/row.txt"));
    Path project =
        script("CREATE TABLE copied.u (n INT); SELECT s, k FROM copied.t")
            .writeTo(own.resolve("project"));

    assertThat(Headway.runEngine(own, Map.of(), "run", project, "--home", copy).out())
        .contains("first\t1");
    assertThat(copy.resolve("hive/warehouse/copied.db/u")).isDirectory();
  }

  @Thorough
  @Test
  void aLiteralThatIsNotUtf8FailsTheJobWithItsLine() throws Exception {
    ProjectFiles project = script("").file("job.hql", "-- é\nSELECT 'é'".getBytes(ISO_8859_1));

    assertThat(server.client().start(project, "job").ends("FAILED").reason("job"))
        .startsWith("job.hql, line 2: There are bytes that are not UTF-8");
  }

  @Test
  void aMissingScriptFailsTheJob() throws Exception {
    Run run =
        server.client().start(ProjectFiles.of("job.job", "type=hive\nhive.script=none.hql"), "job");
    assertThat(run.ends("FAILED").reason("job"))
        .contains("'hive.script' names none.hql, which is not a file");
  }

  @Thorough
  @Test
  void jobsWaitForATableWithoutListeningAndOutliveAWriterThatIsKilledOutright(@TempDir Path own)
      throws Exception {
    Path pid = own.resolve("pid");
    Run holder = holdAfter("CREATE TABLE turns (name STRING);", pid);
    String hive = Processes.onHost(Await.awaitLines(pid, 1).get(0));
    assertThat(Files.readString(Path.of("/proc", hive, "cmdline"))).contains("HiveRunner");
    assertThat(ListeningSockets.of(Long.parseLong(hive))).isEmpty();

    Run sibling = server.client().start(script("INSERT INTO turns VALUES ('server')"), "job");
    try (Headway outsider =
        run(script("INSERT INTO turns VALUES ('run')").writeTo(own.resolve("project")))) {
      Await.await().until(() -> outsider.out().contains("uses the table default.turns"));
      Await.await().until(() -> sibling.log("job").contains("uses the table default.turns"));
      Processes.kill(hive);
      holder.ends("FAILED");
      assertThat(outsider.finishEngine().exitCode()).as(outsider.out()).isZero();
    }
    sibling.ends("SUCCEEDED");

    Files.delete(pid);
    Run reader = holdAfter("SELECT name FROM turns;", pid);
    String last = Await.awaitLines(pid, 1).get(0);
    assertThat(reader.cancel().ends("KILLED").output("job")).contains("server", "run");
    assertThat(Processes.isAlive(last)).isFalse();
  }
}
