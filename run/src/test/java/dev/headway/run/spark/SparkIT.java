package dev.headway.run.spark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.SharedServer;
import dev.headway.run.harness.SparkJobs;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Client;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The pinned Spark on this machine, in a home whose path has a space, a '?' and an accent. */
@ExtendWith(SharedServer.class)
class SparkIT {
  @TempDir static Path folder;
  static SparkJobs jobs;

  @BeforeAll
  static void compile() throws Exception {
    jobs = new SparkJobs(folder);
  }

  @Test
  void theExampleReportsVisitsBySourceWithoutStartingTheMetastore() throws Exception {
    Path home = folder.resolve("home");
    Headway.Result result =
        Headway.runEngine(
            folder, Map.of(), "run", Path.of("../examples/spark").toAbsolutePath(), "--home", home);

    assertThat(result.exitCode()).as(result.out()).isZero();
    assertThat(result.out())
        .containsSubsequence(
            "source\tvisits\tpages\tpurchases\trevenue\n",
            "newsletter\t2\t5\t2\t72.15\n",
            "search\t3\t7\t2\t42.50\n",
            "advert\t2\t3\t0\t0.00\n");
    assertThat(home.resolve("hive/metastore")).doesNotExist();
  }

  @Thorough
  @Test
  void aJarRunsQuietlyWithItsLibrariesAndFilesAndListensOnLoopbackOnly(Server server)
      throws Exception {
    Run run = SparkJobs.run(server, jobs.probe("params=sum 'the total'"), "SUCCEEDED");

    assertThat(run.output("job"))
        .contains("INFO Probe: the total: 140 on local[*]")
        .hasSizeLessThan(10);
    assertThat(run.output("job"))
        .filteredOn(line -> line.startsWith("listening"))
        .containsOnly("listening on loopback");
  }

  @Thorough
  @Test
  void aScriptLogsItsResultsCreatesTheMetastoreForHiveAndLeavesOnlyWhatItWrote(Server server)
      throws Exception {
    ProjectFiles project =
        SparkJobs.sql(
                """
                CREATE TABLE ${table} USING parquet AS SELECT _c0 AS name FROM csv.`names.csv`;
                INSERT OVERWRITE DIRECTORY 'out' USING json SELECT * FROM ${hivevar:table};
                -- A parameter is a value, whatever is in it; so is a quoted ;
                SELECT name, :note AS note, array(1, 2) AS same, NULL AS same, ';' FROM people;
                SELECT id FROM range(0, 20000, 1, 1)
                """,
                "hivevar.table=people",
                "param.note=it's'; DROP TABLE people; --")
            .file("names.csv", "Zoé\n")
            .file("hive.job", "type=hive\nhive.query=SELECT name FROM people\ndependencies=job")
            .file("list.job", "type=command\ncommand=ls -A\ndependencies=hive");

    Run run = SparkJobs.finish(server.client().start(project, "list"), "SUCCEEDED");

    assertThat(run.output("job"))
        .containsSequence(
            "name\tnote\tsame\tsame\t;",
            "Zoé\tit's'; DROP TABLE people; --\t[1, 2]\tNULL\t;",
            "id",
            "0")
        .containsSequence("9999", "(The rows after the first 10000 are not shown.)");
    assertThat(run.log("job")).contains("Creating the metastore.").doesNotContain("\tat ");
    assertThat(run.output("hive")).endsWith("Zoé").doesNotContain("Creating the metastore.");
    assertThat(run.output("list"))
        .containsExactly("hive.job", "job.job", "list.job", "names.csv", "out", "report.sql");
  }

  @Thorough
  @Test
  void aSqlErrorIsTheReasonWithItsLineInTheScript(Server server) throws Exception {
    String script =
        """
        SET spark.sql.ansi.enabled=true;

        -- The mistake is on the statement's second line.
        SELECT id,
          colour
        FROM range(3);
        SELECT 'never' || ' reached';
        """;

    Run run = SparkJobs.run(server, SparkJobs.sql(script), "FAILED");

    assertThat(run.reason("job"))
        .startsWith("report.sql, line 5: [UNRESOLVED_COLUMN")
        .contains("`colour`");
    assertThat(run.log("job")).doesNotContain("never reached", "\tat ");
  }

  @Thorough
  @Test
  void withoutAMetastoreATableThatWouldEndWithTheJobFailsItUnlessItHasALocation(Server server)
      throws Exception {
    String script =
        """
        -- Résumé, which is not UTF-8.
        CREATE TABLE kept USING csv LOCATION '${folder}' /* é */ AS SELECT 1 AS n;
        CREATE TABLE lost USING csv AS SELECT 1 AS n;
        """;
    ProjectFiles project =
        SparkJobs.sql(
                "",
                "hivevar.folder=" + folder.resolve("kept"),
                "conf.spark.sql.catalogImplementation=in-memory")
            .file("report.sql", script.getBytes(ISO_8859_1));

    assertThat(SparkJobs.run(server, project, "FAILED").reason("job"))
        .startsWith("report.sql, line 3: The table lost would be lost when the job ends");
    assertThat(folder.resolve("kept/_SUCCESS")).exists();
  }

  @Thorough
  @Test
  void aVariableWithNoValueFailsTheScript(Server server) throws Exception {
    Run run = SparkJobs.run(server, SparkJobs.sql("\nSELECT '${day}'"), "FAILED");

    assertThat(run.reason("job")).startsWith("report.sql, line 2: The variable day has no value.");
  }

  @Thorough
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          params=throw            | IllegalStateException: The ledger does not balance
          class=Absent            | Failed to load class Absent
          execution-jar=other.jar | 'execution-jar' names other.jar, but no jar
          master=mesas://a        | Master must
          """)
  void theCauseOfAFailureIsItsReason(String property, String cause, Server server)
      throws Exception {
    assertThat(SparkJobs.run(server, jobs.probe(property), "FAILED").reason("job")).contains(cause);
  }

  @Thorough
  @Test
  void anUnreachableMasterIsTheReason(Server server) throws Exception {
    // A port that is bound, but not listened on, refuses connections and cannot go to anyone else.
    try (Socket reserved = new Socket()) {
      reserved.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String master = "spark://localhost:" + reserved.getLocalPort();

      Run run = SparkJobs.run(server, jobs.probe("master=" + master), "FAILED");

      assertThat(run.reason("job"))
          .startsWith("The Spark master " + master + " cannot be reached: Connection refused");
    }
  }

  @Test
  void aSparkSqlJobWithNoScriptIsRefusedAtUpload(Client client) throws Exception {
    assertThat(client.upload(client.create(), jobs.probe("type=spark-sql").zip()).body())
        .contains("has no 'spark.script'");
  }
}
