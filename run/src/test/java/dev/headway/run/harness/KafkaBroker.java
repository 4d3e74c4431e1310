package dev.headway.run.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringSerializer;

/** A real Kafka broker on the loopback address, with a second port that needs a password. */
public final class KafkaBroker implements AutoCloseable {
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";

  private final String address = "127.0.0.1:" + Postgres.freePort();
  private final String saslAddress = "127.0.0.1:" + Postgres.freePort();
  private final Path folder;
  private final Path home;
  private Headway process;

  public KafkaBroker(Path folder) throws Exception {
    this.folder = Files.createDirectories(folder);
    this.home = Installed.forTests(folder, "kafka");
    String controller = "127.0.0.1:" + Postgres.freePort();
    Files.writeString(
        folder.resolve("server.properties"),
        """
        process.roles=broker,controller
        node.id=1
        controller.quorum.voters=1@%s
        controller.listener.names=CONTROLLER
        listeners=PLAINTEXT://%s,SASL_PLAINTEXT://%s,CONTROLLER://%1$s
        listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
        sasl.enabled.mechanisms=PLAIN
        listener.name.sasl_plaintext.plain.sasl.jaas.config=%suser_headway="right";
        log.dirs=data
        transaction.state.log.replication.factor=1
        transaction.state.log.min.isr=1
        transaction.state.log.num.partitions=1
        broker.session.timeout.ms=2000
        broker.heartbeat.interval.ms=500
        """
            .formatted(controller, address, saslAddress, LOGIN));
    Headway.Result format =
        java(
                "kafka.tools.StorageTool",
                "format",
                "-t",
                Uuid.randomUuid().toString(),
                "-c",
                "server.properties")
            .finishEngine();
    assertThat(format.exitCode()).as("%s", format).isZero();
    start();
  }

  public void start() throws IOException {
    process = java("kafka.Kafka", "server.properties");
    Yarn.await(() -> process.errors().contains("Kafka Server started") || !process.isAlive());
    assertThat(process.isAlive()).as(process.errors()).isTrue();
  }

  private Headway java(String... arguments) throws IOException {
    return new Headway(
        folder,
        Map.of(),
        Stream.of(
                Stream.of(
                    System.getProperty("java.home") + "/bin/java",
                    "-cp",
                    home.resolve("engine.jar").toString()),
                Stream.of(Headway.BRIEF_JVM.split(" ")),
                Stream.of(arguments))
            .flatMap(words -> words)
            .toList());
  }

  public String address() {
    return address;
  }

  public String saslAddress() {
    return saslAddress;
  }

  /** Returns a client's properties for the port that needs a password. The password is "right". */
  public static String saslProperties(String password) {
    return "security.protocol=SASL_PLAINTEXT\nsasl.mechanism=PLAIN\nsasl.jaas.config=%susername=\"headway\" password=\"%s\";"
        .formatted(LOGIN, password);
  }

  public void createTopic(String topic) throws Exception {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", address))) {
      admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
    }
  }

  public void addSecondPartition(String topic) throws Exception {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", address))) {
      admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(2))).all().get();
    }
  }

  public void send(String topic, String... values) throws Exception {
    for (String value : values) {
      send(new ProducerRecord<>(topic, value));
    }
  }

  public void send(ProducerRecord<String, String> record) throws Exception {
    try (KafkaProducer<String, String> producer = producer("compression.type", "zstd")) {
      producer.send(record).get();
    }
  }

  /** Writes a record in a transaction, and aborts it. */
  public void sendAborted(String topic, String value) throws Exception {
    try (KafkaProducer<String, String> producer = producer("transactional.id", "test")) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(topic, value)).get();
      producer.abortTransaction();
    }
  }

  private KafkaProducer<String, String> producer(String key, String value) {
    return new KafkaProducer<>(
        Map.of("bootstrap.servers", address, key, value),
        new StringSerializer(),
        new StringSerializer());
  }

  /** Kills the broker. Its data stays, so it can be started again. */
  @Override
  public void close() {
    process.close();
  }
}
