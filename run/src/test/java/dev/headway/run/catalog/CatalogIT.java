package dev.headway.run.catalog;

import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Installed;
import dev.headway.run.harness.PySpark;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.SparkJobs;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.JavaSources;
import dev.headway.testing.server.Processes;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Hive and Spark on one home, which starts with tables that release 0.1.0 stored. Engines are slow
 * to start, so each test continues with the tables that the one before it has left.
 */
@Thorough
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CatalogIT {
  private static final Path FILES = Path.of("src/test/catalog");

  private static final String ROW = "1\tZoé\t12.34\t0001-01-01\t2026-07-01 12:00:00.123456\t";

  /** It uses tables from two Spark contexts in turn, and then waits to be killed. */
  private static final String APPLICATION =
      """
      import java.nio.file.*;
      import org.apache.spark.sql.*;

      public class Save {
        public static void main(String[] arguments) throws Exception {
          SparkSession first = SparkSession.builder().getOrCreate();
          first.table("old.by_key").write().partitionBy("k").saveAsTable("saved");
          first.sql("CREATE TABLE shop.in_avro STORED AS AVRO AS SELECT day, seen FROM shop.plain");
          first.stop();
          SparkSession second = SparkSession.builder().enableHiveSupport().getOrCreate();
          second.sql("SELECT 9 AS id, 'later' AS k").write().mode("append").partitionBy("k").saveAsTable("saved");
          Files.writeString(Path.of(arguments[0]), ProcessHandle.current().pid() + "\\n");
          Thread.sleep(900_000);
        }
      }
      """;

  private static final String PROGRAM =
      """
      import re
      from pyspark.sql import SparkSession

      spark = SparkSession.builder.getOrCreate()
      for table in ["for_hive_to_fill", "prices", "towns"]:
          print(table, sorted(tuple(map(str, row)) for row in spark.table("shop." + table).collect()))
      print("days", [row[0] for row in spark.sql("SELECT CAST(day AS STRING) FROM shop.plain").collect()])
      print("dropped", not spark.catalog.tableExists("shop.for_hive_to_drop"))
      print("avro", [row[0] for row in spark.sql("SELECT concat(day, ' ', seen) FROM shop.in_avro").collect()])
      print("early", [row[0] for row in spark.sql("SELECT CAST(day AS STRING) FROM shop.early_from_hive").collect()])
      spark.conf.set("spark.sql.session.timeZone", "Asia/Shanghai")
      print("no zone", spark.sql("SELECT CAST(seen AS STRING) FROM shop.no_zone WHERE seen = '2026-01-01 12:00:00'").first()[0])
      print("instant", spark.sql("SELECT CAST(max(seen) AS STRING) FROM shop.plain").first()[0])
      spark.conf.set("spark.sql.hive.convertMetastoreParquet", "true")
      files = spark.table("old.renamed").inputFiles()[0].replace("%20", " ")
      print("by path", spark.read.option("datetimeRebaseMode", "LEGACY").parquet(files).selectExpr("CAST(day AS STRING)").first()[0])
      spark.read.parquet(files).createTempView("by_path")
      for statement in [
          "SELECT times FROM shop.early_from_hive",
          "SELECT times FROM shop.no_zone",
          "SELECT skipped FROM shop.no_zone",
          "SELECT day FROM by_path",
          "SELECT count(*) FROM old.renamed WHERE day = DATE '0001-01-01'",
          "INSERT INTO shop.in_avro SELECT day, CAST(day AS TIMESTAMP) FROM shop.plain",
      ]:
          try:
              spark.sql(statement).collect()
          except Exception as error:
              print("refused:", re.search("Spark (would|cannot)[^,]*", str(error)).group())
      """;

  @TempDir static Path folder;
  @TempDir static Path outside;
  private static Server server;
  private static Path warehouse;

  @BeforeAll
  static void start() throws Exception {
    server = new Server(folder).withVariable("TZ", "UTC");
    warehouse = server.home().resolve("hive/warehouse");
    try (FileSystem zip = FileSystems.newFileSystem(FILES.resolve("tables-0.1.0.zip"));
        Stream<Path> files = Files.walk(zip.getPath("hive"))) {
      Files.createDirectories(server.home());
      for (Path file : files.toList()) {
        Files.copy(file, server.home().resolve(file.toString()));
      }
    }
    Installed.engine(folder, "hive");
    Installed.engine(folder, "spark");
    server.start();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static String script(String name) throws IOException {
    return Files.readString(FILES.resolve(name));
  }

  @Test
  @Order(1)
  void aScriptWaitsForTheMetastoreAndUsesTheTablesOfTheFirstRelease() throws Exception {
    Run run;
    // This is Derby's own lock, which a process that is being killed still has when its lease is
    // gone.
    try (FileChannel lock =
        FileChannel.open(
            warehouse.resolveSibling("metastore/dbex.lck"), StandardOpenOption.CREATE, WRITE)) {
      lock.lock();
      // Derby takes an empty file for a sign that locks do not work.
      lock.write(ByteBuffer.allocate(4));
      ProjectFiles project =
          SparkJobs.sql(
              script("first.sql"),
              "hivevar.outside=" + outside,
              "conf.spark.sql.shuffle.partitions=1");
      run = server.client().start(project, "job");
      Await.await()
          .until(
              () ->
                  run.log("job").contains("Waiting for the metastore") || SparkJobs.hasEnded(run));
      assertThat(run.status("job")).as(run.log("job")).isEqualTo("RUNNING");
    }
    SparkJobs.finish(run, "SUCCEEDED");

    assertThat(run.output("job"))
        .contains(
            "text\t" + ROW + "[1, 2]",
            "orc\t" + ROW + "[1, 2]",
            "parquet\t" + ROW + "[1, 2]",
            "view\tZOÉ",
            "united\t3",
            "by_key\ta b\t3",
            "by_key\tc:d\t3");
    assertThat(run.log("job")).doesNotContain("\tat ", "ERROR");
    assertThat(warehouse.resolve("old.db/for_spark_to_drop")).doesNotExist();
    assertThat(warehouse.resolve("shop.db/for_hive_to_drop")).isDirectory();
    assertThat(folder).isDirectoryNotContaining("glob:**%*");
  }

  @Test
  @Order(2)
  void hiveWaitsForAnApplicationThatIsKilledOutrightAndUsesSparksTables() throws Exception {
    Path pid = outside.resolve("pid");
    byte[] jar =
        new JavaSources(APPLICATION)
            .against(Installed.engine(folder, "spark").resolve("engine.jar"))
            .jar();
    ProjectFiles application =
        ProjectFiles.of(
                "job.job",
                "type=spark\nexecution-jar=save.jar\nclass=Save\ndriver-class-path=lib\nparams="
                    + pid)
            .file("save.jar", jar);
    Run holder = server.client().start(application, "job");
    Await.await().until(() -> !Await.lines(pid).isEmpty() || SparkJobs.hasEnded(holder));
    assertThat(pid).as(holder.log("job")).exists();
    String spark = Processes.onHost(Await.lines(pid).get(0));

    Files.writeString(
        Files.createDirectory(outside.resolve("towns")).resolve("towns.csv"), "name\nLyon\n");
    ProjectFiles project =
        ProjectFiles.of("job.job", "type=hive\nhive.script=job.hql\nhivevar.outside=" + outside)
            .file("job.hql", script("second.hql"));
    Run run = server.client().start(project, "job");
    Await.await().until(() -> run.log("job").contains("Waiting for another job that"));
    Processes.kill(spark);
    SparkJobs.finish(holder, "FAILED");
    SparkJobs.finish(run, "FAILED");

    assertThat(run.reason("job"))
        .contains("Only Spark can use the table shop.in_csv, which it created with USING csv.");
    assertThat(run.output("job"))
        .filteredOn(
            line ->
                line.matches(
                    "(renamed|united|by_key|in_buckets|plain|orc|view|sales|saved|early)\t.*"))
        .containsExactlyInAnyOrder(
            "renamed\t" + ROW + "[1,2]",
            "united\t3",
            "by_key\t7\ta b",
            "by_key\t3\tc:d",
            "by_key\t8\tnew",
            "in_buckets\t5",
            "plain\t" + ROW + "[1,2]",
            "orc\t" + ROW + "[1,2]",
            "view\tZoé",
            "sales\t0\tNULL\t0",
            "sales\t2\tNULL\t0",
            "sales\t77\tNULL\t1",
            "sales\t100\tadded\t1",
            "saved\t7\ta b",
            "saved\t3\tc:d",
            "saved\t8\tnew",
            "saved\t9\tlater",
            "early\tby path\t0001-01-01",
            "early\tin a view\t0001-01-01",
            "early\tbeside a time\t0001-01-01",
            "early\tin the format of Hive\t0001-01-01\t0001-01-01 00:00:00.0",
            "early\tin Avro\t0001-01-01\t2026-07-01 12:00:00.123");
    assertThat(warehouse.resolve("shop.db/for_hive_to_drop")).doesNotExist();
  }

  @ParameterizedTest
  @Order(3)
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      SELECT times FROM shop.early | would shift an early timestamp in shop.early.times
      SELECT day FROM shop.days UNION ALL SELECT day FROM shop.hives_format | would shift an early date in shop.days.day or in shop.hives_format.day
      SELECT a FROM shop.swapped | would take shop.swapped.a from another column
      """)
  void hiveRefusesToReadOtherValuesThanSparkDoes(String query, String reason) throws Exception {
    Run run =
        server.client().start(ProjectFiles.of("job.job", "type=hive\nhive.query=" + query), "job");
    SparkJobs.finish(run, "FAILED");

    assertThat(run.reason("job")).contains(reason);
  }

  @Test
  @Order(4)
  void pythonReadsWhatHiveWroteAfterTheHomeHasMoved(@TempDir Path own) throws Exception {
    PySpark.require();
    Path moved = Files.createDirectory(own.resolve("new home"));
    Files.move(warehouse.getParent(), moved.resolve("hive"));
    Path project =
        ProjectFiles.of(
                "job.job",
                "type=spark\nexecution-jar=read.py\nenv.PYSPARK_PYTHON=" + PySpark.PYTHON)
            .file("read.py", PROGRAM)
            .writeTo(own.resolve("project"));

    Headway.Result result =
        Headway.runEngine(own, Map.of("TZ", "UTC"), "run", project, "--home", moved);

    assertThat(result.out())
        .contains(
            "for_hive_to_fill [('1',), ('2',)]",
            "prices [('12.34',)]",
            "towns [('Lyon', 'FR')]",
            "days ['0001-01-01', '0001-01-01']",
            "dropped True",
            "avro ['0001-01-01 2026-07-01 12:00:00.123', '0001-01-01 2026-07-01 12:00:00.123']",
            "early ['0001-01-01']",
            "no zone 2026-01-01 12:00:00",
            "by path 0001-01-01",
            "refused: Spark would shift a timestamp in shop.no_zone.skipped",
            "refused: Spark would shift a date before October 1582 in 000000_0.day",
            "instant 2026-07-01 20:00:00.123456",
            "refused: Spark would shift the timestamps in shop.no_zone.times",
            "refused: Spark would shift a date before October 1582 in old.renamed.day",
            "refused: Spark would shift a timestamp before 1900 in shop.early_from_hive.times",
            "refused: Spark cannot write a timestamp before 1900 to shop.in_avro.seen");
    assertThat(result.exitCode()).as(result.out()).isZero();
  }
}
