package dev.headway.internal.settings;

import java.nio.file.Path;
import java.util.Optional;

/** The Kafka cluster that conditions of the type kafka read. */
public final class KafkaSettings {
  static final SettingGroup GROUP = new SettingGroup("Kafka");

  public static final Setting<Optional<String>> BROKERS =
      GROUP.text(
          "kafka.broker.url",
          "Conditions of the type kafka read their topics from these brokers. Write host:port, and separate several with commas.");

  public static final Setting<Optional<Path>> CLIENT_PROPERTIES =
      GROUP.path(
          "headway.kafka.properties",
          "This file holds further properties for Kafka's client, such as those for TLS and SASL.");

  private KafkaSettings() {}
}
