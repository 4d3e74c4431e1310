package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.connection.ConnectionsFile;
import dev.headway.testing.Postgres;
import dev.headway.testing.server.JavaSources;
import dev.headway.testing.server.ProjectFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The type sql with the drivers that it fetches. What it does on each database is tested with its
 * runner.
 */
class SqlJobsIT extends JobTypeFixture {
  @Test
  void jobsWithNoConnectionShareADatabaseOverTheRunsFiles() throws Exception {
    String run =
        start(
            ProjectFiles.flow(
                    "f",
                    """
        nodes:
          - {name: load, type: sql, config: {sql.file: load.sql, param.least: 5}}
          - {name: beside, type: sql, config: {sql: "CREATE TABLE copy (name text, n int)", sql.import: in.csv, sql.table: copy}}
          - name: save
            type: sql
            dependsOn: [load, beside]
            condition: ${load:total} == 16
            config: {sql: "SELECT name FROM big JOIN copy USING (name) ORDER BY 1", sql.export: out/names.csv}
          - {name: show, type: shell, dependsOn: [save], config: {env.ROWS: "${rows}", script: echo $ROWS $(cat out/names.csv)}}
        """)
                .file("in.csv", "name,n\né,7\nb,2\nc,9\n")
                .file(
                    "load.sql",
                    "CREATE TABLE big AS SELECT * FROM 'in.csv' WHERE n > :least;\nSELECT sum(n) AS total FROM big;"),
            "f");

    assertThat(admin.log(admin.ends(run, "SUCCEEDED"), "show")).contains("2 name c é");
  }

  @Test
  void aColumnNeverReplacesAKeyOfTheFlow() throws Exception {
    String run =
        start(
            ProjectFiles.flow(
                "f",
                """
      config: {day: today, same: one, env.DAY: "${day}"}
      nodes:
        - {name: query, type: sql, config: {sql: 'SELECT 1 AS day, ''one'' AS same, 2 AS "azkaban.flow.flowid"'}}
        - {name: inherits, type: shell, dependsOn: [query], config: {env.SAME: "${same} ${azkaban.flow.flowid}", script: echo "<$DAY $SAME>"}}
        - {name: a, type: shell, dependsOn: [query], config: {env.OWN: "${day}", script: "true"}}
      """),
            "f");

    assertThat(failure(run))
        .contains(
            "'${day}', which is both an output of a parent and a key that is set in f.flow:1");
    assertThat(admin.log(run, "inherits")).contains("<today one f>");
  }

  @Test
  void aJobCannotHaveBothAConnectionAndADuckDbFile() throws Exception {
    String project =
        admin.newProject(
            job("sql", "sql=SELECT 1", "sql.database=:memory:")
                .file("all.properties", "connection=both"));
    cli().says(0, "connections", "both", "--url", "jdbc:sqlite::memory:", "--projects", project);

    assertThat(failure(admin.submit(project, "a", "{}")))
        .contains("both a connection and sql.database");
  }

  @ParameterizedTest
  @CsvSource({"conection, connection", "sql.expcet, sql.expect"})
  void aMisspeltKeyThatJobsWouldInheritIsRefused(String written, String meant) throws Exception {
    assertThat(refusal(job("sql", "sql=SELECT 1").file("all.properties", written + "=a")))
        .contains("Did you mean '" + meant + "'");
  }

  @Test
  void aJobChoosesWhatHappensToAFormula() throws Exception {
    Path file = folder.resolve("formula.csv");
    String export = "sql=SELECT '=1+1' AS a\nsql.export=" + file;

    assertThat(failure(start(job("sql", export), "a"))).contains("set sql.formulas to escape");
    assertThat(refusal(job("sql", export, "sql.formulas=true"))).contains("refuse, escape or keep");
    admin.ends(start(job("sql", export, "sql.formulas=escape"), "a"), "SUCCEEDED");
    assertThat(file).hasContent("a\n'=1+1");
  }

  @Test
  void aFailedCheckIsTheJobsReason() throws Exception {
    assertThat(failure(start(job("sql", "sql=SELECT 3 AS id", "sql.expect=no-rows"), "a")))
        .contains("The check expected no rows, and found 1 row. The first is id=3.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "mysql", "trino"})
  void aTestOfAConnectionReachesItsPinnedDriver(String scheme) throws Exception {
    String url = "jdbc:%s://127.0.0.1:%d/shop".formatted(scheme, Postgres.freePort());

    assertThat(cli().says(1, "connections", scheme, "--url", url, "--user", "etl", "--test"))
        .containsPattern("(?i)does not work.*(refused|failed to connect)");
  }

  @Test
  void aConnectionCanNameItsOwnDriver() throws Exception {
    Path jar =
        Files.write(
            folder.resolve("own.jar"),
            new JavaSources(
                    """
        package third.party;
        public class Own extends org.sqlite.JDBC {
          public boolean acceptsURL(String url) { return url.startsWith("jdbc:own:"); }
          public java.sql.Connection connect(String url, java.util.Properties info) throws java.sql.SQLException {
            return super.connect(url.replace(":own:", ":sqlite:"), new java.util.Properties());
          }
        }
        """)
                .against(sqlite())
                .resource("META-INF/services/java.sql.Driver", "third.party.Own")
                .jar());
    String project =
        admin.newProject(
            job(
                "sql",
                "connection=own",
                "sql=CREATE TABLE t (a); INSERT INTO t VALUES (:a); SELECT a FROM t",
                "param.a=bound"));
    assertThat(
            cli()
                .says(
                    1,
                    "connections",
                    "own",
                    "--url",
                    "jdbc:own::memory:",
                    "--projects",
                    project,
                    "--test"))
        .contains("has no driver for the jdbc:own:");
    assertThat(cli().says(0, "connections", "own", "--driver", jar + "," + sqlite(), "--test"))
        .contains("works. SQLite");

    assertThat(
            admin
                .job(admin.ends(admin.submit(project, "a", "{}"), "SUCCEEDED"), "a")
                .json()
                .get("outputs")
                .toString())
        .isEqualTo("{\"a\":\"bound\"}");
  }

  private static Path sqlite() throws Exception {
    return Path.of(
        Class.forName("org.sqlite.JDBC")
            .getProtectionDomain()
            .getCodeSource()
            .getLocation()
            .toURI());
  }

  @Test
  void aLocalRunTakesItsConnectionsFromAFile() throws Exception {
    Path project =
        job("sql", "connection=shop", "sql=SELECT sqlite_version() > '3' AS recent")
            .writeTo(folder.resolve("local"));
    InProcessCli local = new InProcessCli(folder);
    assertThat(local.says(1, "run", project)).contains(ConnectionsFile.NAME);

    Files.writeString(project.resolve(ConnectionsFile.NAME), "shop.url=\"jdbc:sqlite::memory:\"");
    assertThat(local.says(2, "run", project)).contains("Quotes would be a part of the value");

    Files.writeString(
        project.resolve(ConnectionsFile.NAME), "\uFEFFshop.url = jdbc:sqlite::memory: \r\n");
    assertThat(local.says(0, "run", project)).contains("recent");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      retries=1                                       | sql.file
      sql=load.sql                                    | Name a file in sql.file
      sql.file=missing.sql                            | missing.sql
      sql=SELECT 1;sql.expect=none                    | Write no-rows
      sql=SELECT 1;sql.expcet=no-rows                 | sql.expect
      sql=SELECT 1;conection=shop                     | connection
      sql=SELECT 1;sql.export=a.xlsx                  | ends in .csv
      sql=SELECT 1;sql.export=a.csv;sql.expect=no-rows | sql.expect
      sql.import=a.csv                                | needs sql.table
      sql.import=a.csv;sql.table=t (a) --             | not a table's name
      """)
  void aMistakeIsReportedBeforeARun(String properties, String message) throws Exception {
    assertThat(
            admin
                .send(
                    "POST",
                    "/projects/" + admin.newProject(job("noop")) + "/versions",
                    job("sql", properties.split(";")).zip())
                .body()
                .replace("\\u0027", "'"))
        .contains(message);
  }
}
