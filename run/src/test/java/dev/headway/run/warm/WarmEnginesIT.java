package dev.headway.run.warm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.io.Folders;
import dev.headway.run.harness.Installed;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.SparkJobs;
import dev.headway.run.harness.Thorough;
import dev.headway.run.harness.Yarn;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Client;
import dev.headway.testing.server.JavaSources;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Warm Hive and Spark: what a job leaves in its JVM, and jobs that use the catalog together. */
@Thorough
class WarmEnginesIT {
  /** A JVM's temporary folder is its own, and lasts as long as the JVM. */
  private static final String JVM = "SELECT 'jvm ${system:java.io.tmpdir}';\n";

  private static final String FUNCTION =
      """
      public class Shout extends org.apache.hadoop.hive.ql.exec.UDF {
        public String evaluate(String text) { return text + "!"; }
      }
      """;

  @TempDir static Path folder;
  private static Server server;
  private static Client client;
  private static Path jar;

  @TempDir Path outside;

  @BeforeAll
  static void start() throws Exception {
    // It is outside the project, because Spark cannot add a jar from a path like that of the tests'
    // home.
    jar =
        Files.write(
            folder.resolve("shout.jar"),
            new JavaSources(FUNCTION)
                .against(Installed.engine(folder, "hive").resolve("engine.jar"))
                .jar());
    Installed.engine(folder, "spark");
    server = new Server(folder).start();
    client = server.client();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  /** Each script becomes a job and a flow of the same name. */
  private static ProjectFiles jobs(String type, Map<String, String> scripts) {
    ProjectFiles files = new ProjectFiles().file("row.txt", "a row\n");
    scripts.forEach(
        (name, script) ->
            files
                .file(name + ".sql", JVM + script)
                .file(
                    name + ".job",
                    "type=%s\n%s.script=%s.sql".formatted(type, type.replace("-sql", ""), name)));
    return files;
  }

  private static Run run(String project, String job, String status, Object... options)
      throws Exception {
    Run run = client.start(project, job, options);
    Yarn.await(() -> SparkJobs.hasEnded(run));
    assertThat(run.status(job)).as(run.log(job)).isEqualTo(status);
    return run;
  }

  private static String jvmOf(Run run, String job) throws Exception {
    return run.output(job).stream()
        .filter(line -> line.startsWith("jvm "))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void nothingOfOneHiveJobReachesTheNext() throws Exception {
    String project =
        client.project(
            jobs(
                "hive",
                Map.of(
                    "first",
                    """
                    CREATE DATABASE elsewhere;
                    USE elsewhere;
                    SET hive.exec.parallel=true;
                    SET hivevar:day=monday;
                    SET system:left.behind=yes;
                    CREATE TEMPORARY TABLE default.kept (n INT);
                    CREATE TEMPORARY FUNCTION loud AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper';
                    CREATE TEMPORARY MACRO twice(n INT) 2 * n;
                    ADD FILE first.sql;
                    """,
                    "second",
                    """
                    SELECT concat('in ', current_database());
                    SET hive.exec.parallel;
                    SET;
                    SHOW TABLES;
                    SHOW FUNCTIONS;
                    LIST FILES;
                    SELECT concat('named ${env:JOB_NAME} ${system:azkaban.jobid} ${hiveconf:azkaban.job.id}');

                    CREATE TABLE loaded (line STRING);
                    LOAD DATA LOCAL INPATH 'row.txt' INTO TABLE loaded;
                    SELECT TRANSFORM (line) USING 'cat - row.txt' AS line FROM loaded;
                    """,
                    "adds",
                    "ADD JAR "
                        + jar
                        + "; CREATE TEMPORARY FUNCTION shout AS 'Shout'; SELECT shout('hello');",
                    "lacks",
                    "CREATE TEMPORARY FUNCTION shout AS 'Shout';")));
    Run first =
        run(
            project,
            "first",
            "SUCCEEDED",
            "flowOverride[hivevar.password]",
            "of-the-first",
            "flowOverride[env.HEADWAY_ITEM]",
            "of-the-first",
            "flowOverride[hiveconf.my.token]",
            "of-the-first");
    deleteDirectories();
    Run second = run(project, "second", "SUCCEEDED");

    assertThat(jvmOf(second, "second")).isEqualTo(jvmOf(first, "first"));
    assertThat(second.output("second"))
        .contains("in default", "hive.exec.parallel=false", "named second second second")
        .endsWith("a row", "a row")
        .doesNotContain("kept", "loud", "twice")
        .noneMatch(line -> line.matches(".*(monday|left\\.behind|of-the-first|/first\\.sql).*"));
    assertNoDataIsLeft(first);
    assertJarIsForgotten(project, jvmOf(first, "first"));
  }

  @Test
  void nothingOfOneSparkJobReachesTheNext() throws Exception {
    String project =
        client.project(
            jobs(
                "spark-sql",
                Map.of(
                    "first",
                    """
                    CREATE DATABASE beside;
                    CREATE TABLE cached AS SELECT 1 AS n;
                    CACHE TABLE cached;
                    SELECT id % 2, count(*) FROM range(0, 10, 1, 2) GROUP BY 1;
                    SELECT * FROM text.`./row.txt`;
                    USE beside;
                    SET spark.sql.shuffle.partitions=7;
                    SET fs.s3a.secret.key=of-the-first;
                    DECLARE VARIABLE day = 'monday';
                    SELECT reflect('java.lang.System', 'setProperty', 'left.behind', 'yes');
                    CREATE TEMPORARY VIEW kept AS SELECT 1;
                    CREATE GLOBAL TEMPORARY VIEW kept_for_all AS SELECT 1;
                    CREATE TEMPORARY FUNCTION twice(n INT) RETURNS INT RETURN 2 * n;
                    """,
                    "second",
                    """
                    SELECT concat('in ', current_database());
                    SET spark.sql.shuffle.partitions;
                    SET;
                    DECLARE VARIABLE day = 'tuesday';
                    SELECT concat('property ', reflect('java.lang.System', 'getProperty', 'left.behind', 'absent'));
                    SHOW VIEWS IN global_temp;
                    SHOW USER FUNCTIONS;
                    EXPLAIN SELECT * FROM cached;
                    SELECT 'named ${env:JOB_NAME} ${spark.app.name}';
                    SELECT * FROM text.`./row.txt`;
                    """,
                    "adds",
                    "ADD JAR "
                        + jar
                        + "; CREATE TEMPORARY FUNCTION shout AS 'Shout'; SELECT shout('hello');",
                    "lacks",
                    "CREATE TEMPORARY FUNCTION shout AS 'Shout'; SELECT shout('hello');")));
    Run first = run(project, "first", "SUCCEEDED", "flowOverride[hivevar.hidden]", "of-the-first");
    assertNoDataIsLeft(first);
    deleteDirectories();
    Run second = run(project, "second", "SUCCEEDED");

    assertThat(jvmOf(second, "second")).isEqualTo(jvmOf(first, "first"));
    assertThat(second.output("second"))
        .contains(
            "in default",
            "spark.sql.shuffle.partitions\t200",
            "property absent",
            "named second second")
        .endsWith("a row")
        .noneMatch(
            line -> line.matches(".*(of-the-first|hidden|s3a.secret|kept|twice|In-?[Mm]emoryT).*"));
    assertJarIsForgotten(project, jvmOf(first, "first"));
  }

  private static void assertNoDataIsLeft(Run first) throws Exception {
    try (Stream<Path> files =
        Files.walk(Path.of(jvmOf(first, "first").substring("jvm ".length())))) {
      assertThat(files.filter(Files::isRegularFile).map(Path::toString))
          .allMatch(file -> file.matches(".*(\\.so(\\.lck)?|/runners\\.jar)"));
    }
  }

  /** A later job that still looked into an earlier run's directory would then find nothing. */
  private static void deleteDirectories() throws IOException {
    for (Path project : Folders.entries(server.home().resolve("worker/projects")).toList()) {
      for (Path run : Folders.entries(project.resolve("runs")).toList()) {
        Files.deleteIfExists(run.resolve("row.txt"));
      }
    }
  }

  private static void assertJarIsForgotten(String project, String jvm) throws Exception {
    Run adds = run(project, "adds", "SUCCEEDED");
    assertThat(adds.output("adds")).contains(jvm, "hello!");
    assertThat(run(project, "lacks", "FAILED").log("lacks")).contains("Shout").doesNotContain(jvm);
  }

  @Test
  void everyThreadOfHiveOpensTheMetastoreWithTheSameSettings() throws Exception {
    Run run =
        run(
            client.project(jobs("hive", Map.of("job", "SHOW TABLES;"))),
            "job",
            "SUCCEEDED",
            "flowOverride[debug]",
            "true");
    assertThat(run.output("job"))
        .anyMatch(line -> line.contains("Current pmf properties are uninitialized"))
        .noneMatch(line -> line.contains("Updating the pmf due to property change"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"hive", "spark-sql"})
  void anEngineStartsFromItsClassArchive(String type) throws Exception {
    Path loaded = outside.resolve("loaded");
    run(
        client.project(jobs(type, Map.of("job", ""))),
        "job",
        "SUCCEEDED",
        type.equals("hive") ? "flowOverride[jvm.args]" : "flowOverride[driver-java-options]",
        "-Xlog:class+load:file=" + loaded);
    assertThat(Files.readAllLines(loaded))
        .anyMatch(
            line ->
                line.endsWith("org.apache.hadoop.conf.Configuration source: shared objects file"));
  }

  @Test
  void jobsUseTheCatalogTogetherAndWaitOnlyForWhatAnotherWrites() throws Exception {
    Path gate = outside.resolve("gate");
    Path shared = outside.resolve("shared");
    String hive =
        client.project(
            jobs(
                    "hive",
                    Map.of(
                        "holder",
                        """
                        CREATE TABLE source (n INT);
                        CREATE TABLE target (n STRING);
                        INSERT INTO source VALUES (1);
                        """,
                        "slow",
                        """
                        INSERT OVERWRITE DIRECTORY '%s/day=1' SELECT 'first';
                        INSERT INTO target SELECT TRANSFORM (n) USING 'sh hold.sh' AS n FROM source;
                        INSERT OVERWRITE DIRECTORY '%<s/day=1' SELECT 'second';
                        """
                            .formatted(shared),
                        "located",
                        """
                        CREATE EXTERNAL TABLE days (line STRING) PARTITIONED BY (d INT);
                        ALTER TABLE days ADD PARTITION (d = 1) LOCATION '%s/day=1';
                        SELECT line FROM days;
                        """
                            .formatted(shared),
                        "append",
                        "CREATE TEMPORARY TABLE next AS SELECT max(n) + 1 AS n FROM counted; INSERT INTO counted SELECT n FROM next;",
                        "count",
                        "SELECT concat('rows ', count(DISTINCT n)) FROM counted;"))
                .file(
                    "hold.sh",
                    "touch %1$s.reached; until [ -e %1$s ]; do sleep 0.1; done; echo written"
                        .formatted(gate)));
    String spark =
        client.project(
            jobs(
                "spark-sql",
                Map.of(
                    "beside",
                    "CREATE TABLE counted STORED AS ORC AS SELECT * FROM source;",
                    "define",
                    "CREATE TABLE raw (line STRING) USING csv LOCATION '%s/day=1';"
                        .formatted(shared),
                    "table",
                    "SELECT line FROM raw;",
                    "reader",
                    "SELECT * FROM target;",
                    "viewer",
                    "CREATE TEMPORARY VIEW v USING text OPTIONS (path '%s'); SELECT value FROM v;"
                        .formatted(shared),
                    "append",
                    "INSERT INTO counted SELECT max(n) + 1 FROM counted;")));
    run(hive, "holder", "SUCCEEDED");
    run(spark, "define", "SUCCEEDED");
    Run slow = client.start(hive, "slow");
    Await.await().until(() -> Files.exists(outside.resolve("gate.reached")));

    run(spark, "beside", "SUCCEEDED");
    Run reader = awaitWaiting(spark, "reader", "the table default.target.");
    Run viewer = awaitWaiting(spark, "viewer", "the files in " + shared + ".");
    Run table = awaitWaiting(spark, "table", "the files in " + shared + "/day=1.");
    Run located = awaitWaiting(hive, "located", "the files in " + shared + "/day=1.");
    Files.createFile(gate);
    assertThat(reader.ends("SUCCEEDED").output("reader")).endsWith("written");
    assertThat(viewer.ends("SUCCEEDED").output("viewer")).endsWith("second");
    assertThat(table.ends("SUCCEEDED").output("table")).endsWith("second");
    assertThat(located.ends("SUCCEEDED").output("located")).endsWith("second");
    slow.ends("SUCCEEDED");

    List<Run> appends = new ArrayList<>();
    for (String project : List.of(hive, spark, hive, spark)) {
      appends.add(client.start(project, "append", "concurrentOption", "concurrent"));
    }
    for (Run append : appends) {
      Yarn.await(() -> SparkJobs.hasEnded(append));
      assertThat(append.status("append")).as(append.log("append")).isEqualTo("SUCCEEDED");
    }
    assertThat(run(hive, "count", "SUCCEEDED").output("count")).contains("rows 5");
  }

  private static Run awaitWaiting(String project, String job, String subject) throws Exception {
    Run run = client.start(project, job);
    Yarn.await(
        () -> SparkJobs.hasEnded(run) || run.log(job).contains("Waiting for another job that"));
    assertThat(run.log(job)).contains("Waiting for another job that changes " + subject);
    return run;
  }
}
