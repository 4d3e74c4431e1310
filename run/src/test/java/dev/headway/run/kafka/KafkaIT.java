package dev.headway.run.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Installed;
import dev.headway.run.harness.KafkaBroker;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.Postgres;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Http;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Conditions on a real broker's topics. Each schedule ticks every second, so there is always a tick
 * waiting, and each event that is stored starts exactly one run.
 */
@Thorough
class KafkaIT {
  @TempDir static Path brokerFolder;
  private static KafkaBroker broker;

  @TempDir Path folder;
  private final List<Server> servers = new ArrayList<>();
  private final String topic = "orders-" + UUID.randomUUID();
  private String project;

  @BeforeAll
  static void startBroker() throws Exception {
    Installed.engine(brokerFolder, "kafka");
    broker = new KafkaBroker(brokerFolder);
  }

  @AfterAll
  static void stopBroker() {
    broker.close();
  }

  @AfterEach
  void stop() {
    servers.forEach(Server::close);
  }

  private Server server(String name, String address, String... settings) throws IOException {
    Server server =
        new Server(folder.resolve(name))
            .withSettings(
                Stream.concat(
                        Stream.of("kafka.broker.url=" + address, "headway.condition.poll=200ms"),
                        Stream.of(settings))
                    .toArray(String[]::new));
    servers.add(server);
    return server;
  }

  private String schedule() {
    return "/projects/" + project + "/flows/job/schedules/default";
  }

  private void subscribe(Rest admin) throws Exception {
    project = admin.newProject(ProjectFiles.of("job.job", "type=noop"));
    admin.put(
        schedule(),
        "{'period': '1s', 'options': {'concurrency': 'IGNORE'}, 'conditions': [{'type': 'kafka', 'parameters': {'topic': '%s', 'match': '.*fertig é'}}]}"
            .formatted(topic));
  }

  private int ticks(Rest admin) throws Exception {
    return admin.get(schedule() + "/ticks?limit=1000").each("time").size();
  }

  /**
   * Waits for that many runs, and then for more ticks, which would use up any event that was stored
   * twice.
   */
  private void assertRuns(Rest admin, int expected) throws Exception {
    String runs = "/runs?project=" + project;
    Await.await()
        .untilAsserted(
            () ->
                assertThat(admin.get(runs).each("id"))
                    .as(admin.get(schedule() + "/ticks?limit=1000").body())
                    .hasSizeGreaterThanOrEqualTo(expected));
    int seen = ticks(admin);
    Await.await().until(() -> ticks(admin) >= seen + 3);
    assertThat(admin.get(runs).each("id")).hasSize(expected);
  }

  private void awaitReason(Rest admin, String text) {
    Await.await()
        .untilAsserted(() -> assertThat(admin.get(schedule() + "/ticks").body()).contains(text));
  }

  private static Optional<ProcessHandle> readerOf(Server server) {
    return ProcessHandle.of(server.process().pid()).stream()
        .flatMap(ProcessHandle::children)
        .filter(child -> child.info().commandLine().orElse("").contains("ReaderMain"))
        .findFirst();
  }

  @Test
  void eachMatchingRecordStartsOneRunThroughCrashesAndAnOutageOfTheBroker() throws Exception {
    broker.createTopic(topic);
    broker.send(topic, "fertig é, before the schedule began");
    Server server = server("server", broker.address()).start();
    Rest admin = server.rest();
    assertThat(readerOf(server)).isEmpty();
    subscribe(admin);

    // A record counts only for ticks whose intervals have begun, so two records need two such
    // ticks.
    Rest first = admin;
    Await.await().until(() -> ticks(first) >= 2);
    broker.send(topic, "begonnen", "1 fertig é", null, "x".repeat(500_000), "2 fertig é");
    broker.sendAborted(topic, "fertig é, but aborted");
    assertRuns(admin, 2);

    admin.post("/projects/" + project + "/events/" + topic, "{'payload': 'fertig é, by hand'}");
    broker.addSecondPartition(topic);
    broker.send(
        new ProducerRecord<>(topic, 1, 1000L, null, "fertig é, with a timestamp from 1970"));
    assertRuns(admin, 4);

    ProcessHandle reader = readerOf(server).orElseThrow();
    server.crash();
    Await.await().until(() -> !reader.isAlive());
    broker.send(topic, "fertig é, while the server was down");
    admin = server.start().rest();
    assertRuns(admin, 5);

    broker.close();
    awaitReason(admin, "Kafka is not being read: no broker answers");
    readerOf(server).orElseThrow().destroyForcibly();
    broker.start();
    broker.send(topic, "fertig é, after the outage");
    assertRuns(admin, 6);
    assertThat(admin.get(schedule() + "/ticks").body()).doesNotContain("not being read");

    admin.delete(schedule());
    Await.await().until(() -> readerOf(server).isEmpty());
  }

  @Test
  void aStandbyGoesOnFromWhereAFrozenLeaderWas() throws Exception {
    Prerequisites.require("PostgreSQL", Postgres.isInstalled());
    broker.createTopic(topic);
    try (Postgres postgres = new Postgres()) {
      String database = postgres.newDatabase();
      Server first =
          server("first", broker.address(), "headway.lease=10s")
              .start("--db", database, "--slots", "0");
      Server second =
          server("second", broker.address(), "headway.lease=10s").start("--db", database);
      Rest admin = second.rest();
      subscribe(admin);
      broker.send(topic, "fertig é");
      assertRuns(admin, 1);
      assertThat(readerOf(second)).isEmpty();

      // The frozen leader's reader goes on reading, and reports the record when its server
      // continues.
      first.process().signal("STOP");
      broker.send(topic, "fertig é");
      Await.await()
          .until(
              () ->
                  Http.json(second.http().get("/status"))
                      .get("role")
                      .getAsString()
                      .equals("leader"));
      assertRuns(admin, 2);
      first.process().signal("CONT");
      Await.await().until(() -> readerOf(first).isEmpty());
      assertRuns(admin, 2);
    }
  }

  @Test
  void aWrongPasswordAndAMissingTopicAreShownAndLoseNothing() throws Exception {
    Server server =
        server("server", broker.saslAddress(), "headway.kafka.properties=conf/kafka.properties");
    Path properties =
        Files.writeString(
            server.home().resolve("conf/kafka.properties"), KafkaBroker.saslProperties("mistyped"));
    subscribe(server.start().rest());
    awaitReason(server.rest(), "the login or the TLS handshake failed");
    assertThat(server.process().errors())
        .contains("Invalid username or password")
        .doesNotContain("mistyped");

    server.crash();
    Files.writeString(
        properties,
        KafkaBroker.saslProperties("right").replace("password=\"right\"", "password=a unquoted"));
    server.start();
    Await.await()
        .untilAsserted(
            () ->
                assertThat(server.process().errors())
                    .contains("sasl.jaas.config is missing or not valid")
                    .doesNotContain("unquoted"));

    server.crash();
    Files.writeString(properties, KafkaBroker.saslProperties("right"));
    Rest admin = server.start().rest();
    awaitReason(admin, "the topic does not exist");
    broker.createTopic(topic);
    broker.send(topic, "fertig é");
    assertRuns(admin, 1);
  }

  @Test
  void aJobWaitsForARecordThroughACrash() throws Exception {
    broker.createTopic(topic);
    Server server = server("server", broker.address()).start();
    Rest admin = server.rest();
    String run =
        admin.submit(
            admin.newProject(
                ProjectFiles.of(
                    "a.job", "type=wait\nfor=kafka\nfor.match=done\nfor.topic=" + topic)),
            "a",
            "{}");
    admin.awaitReason(run, "a", topic);
    Await.await().until(() -> readerOf(server).isPresent());
    server.crash();
    broker.send(topic, "begun", "done");

    server.start().rest().ends(run, "SUCCEEDED");
    Await.await().until(() -> readerOf(server).isEmpty());
  }
}
