package dev.headway.run.jobtype;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.headway.run.harness.Installed;
import dev.headway.run.harness.Server;
import dev.headway.testing.Postgres;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each of the types sql, http, wait, approval and run-flow is in progress while its server is
 * killed with kill -9, and is then let go on or killed.
 */
class InterruptedJobTypesIT {
  private static final String FLOW =
      """
      nodes:
        - name: query
          type: sql
          config:
            connection: shop
            param.run: ${azkaban.flow.execid}
            sql: INSERT INTO done VALUES (:run); SELECT pg_advisory_xact_lock_shared(1); SELECT 42 AS answer
        - {name: request, type: http, config: {url: "%s"}}
        - {name: pause, type: wait, config: {for: file, for.path: "%s"}}
        - {name: ask, type: approval}
        - {name: call, type: run-flow, config: {flow: called, concurrency: ignore}}
        - name: end
          type: shell
          dependsOn: [query, request, pause, ask, call]
          config: {env.ALL: "${answer} ${reply} ${approved_by} ${inner}", script: echo "got $ALL"}
      """;
  private static final String CALLED =
      """
      nodes:
        - name: inner
          type: shell
          config:
            script: |
              until [ -e '%s' ]; do sleep 0.1; done
              echo '{"inner": "ended"}' > "$JOB_OUTPUT_PROP_FILE"
      """;
  private static final List<String> JOBS = List.of("query", "request", "pause", "ask", "call");
  private static final String BLOCKED =
      "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'advisory'";

  @TempDir Path folder;

  private static long number(Connection database, String query) throws SQLException {
    try (Statement statement = database.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      row.next();
      return row.getLong(1);
    }
  }

  @Test
  void eachTypeOutlivesItsServerAndIsThenKilledOrEndsOnce() throws Exception {
    Prerequisites.require("PostgreSQL", Postgres.isInstalled());
    Installed.engine(folder, "postgresql");
    Path gate = folder.resolve("gate");
    List<HttpExchange> requests = new CopyOnWriteArrayList<>();
    HttpServer site =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    site.createContext("/", requests::add);
    site.start();
    try (Postgres postgres = new Postgres();
        Server server =
            new Server(folder)
                .withSettings("headway.condition.poll=200ms", "headway.slots=8")
                .start()) {
      String url = postgres.newDatabase();
      postgres.load("CREATE TABLE done (run bigint)");
      try (Connection database = DriverManager.getConnection(url)) {
        number(database, "SELECT count(pg_advisory_lock(1))");
        Rest before = server.rest();
        String project =
            before.newProject(
                ProjectFiles.flow(
                        "f",
                        FLOW.formatted(
                            "http://127.0.0.1:"
                                + site.getAddress().getPort()
                                + "/${azkaban.flow.execid}",
                            gate))
                    .file("called.flow", CALLED.formatted(gate)));
        before.send(
            "PATCH",
            "/connections/shop",
            "{'url': '%s', 'projects': ['%s']}".formatted(url, project));
        String kept = before.submit(project, "f", "{}");
        String killed = before.submit(project, "f", "{'concurrency': 'IGNORE'}");
        for (String run : List.of(kept, killed)) {
          List.of("pause", "ask").forEach(job -> before.awaitReason(run, job, "Waiting for"));
          before.awaitReason(run, "call", "Waiting for run");
        }
        Await.await().until(() -> requests.size() == 2 && number(database, BLOCKED) == 2);

        server.crash();
        Rest admin = server.start().rest();

        admin.post(killed + "/kill", "");
        admin.ends(killed, "KILLED");
        for (String job : JOBS) {
          assertThat(admin.job(killed, job).text("status")).as(job).isEqualTo("KILLED");
        }
        assertThat(admin.log(killed, "query")).contains("The statement has stopped.");
        assertThat(number(database, BLOCKED)).isOne();
        assertThat(admin.get("/runs/" + admin.job(killed, "call").text("calledRun")).text("status"))
            .isEqualTo("KILLED");

        number(database, "SELECT count(pg_advisory_unlock(1))");
        Files.createFile(gate);
        admin.post(kept + "/jobs/ask/approve", "{}");
        try (HttpExchange request =
            requests.stream()
                .filter(any -> kept.equals("/runs" + any.getRequestURI()))
                .findFirst()
                .orElseThrow()) {
          request.getResponseHeaders().set("Content-Type", "application/json");
          request.sendResponseHeaders(200, 0);
          request.getResponseBody().write("{\"reply\": \"late\"}".getBytes(UTF_8));
        }
        assertThat(admin.log(admin.ends(kept, "SUCCEEDED"), "end"))
            .contains("got 42 late admin ended");
        assertThat(requests).hasSize(2);
        assertThat(admin.get("/runs?flow=called&project=" + project).each("id")).hasSize(2);
        assertThat(number(database, "SELECT count(*) FROM done")).isOne();
        assertThat("/runs/" + number(database, "SELECT run FROM done")).isEqualTo(kept);
      }
    } finally {
      site.stop(0);
    }
  }
}
