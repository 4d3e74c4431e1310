package dev.headway.kafka.reader;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headway.kafka.reader.ReaderProtocol.Position;
import dev.headway.kafka.reader.ReaderProtocol.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * Searches all the partitions of a topic for matching records. It joins no group, because the
 * server stores the offsets.
 */
final class TopicScanner implements AutoCloseable {
  private static final Duration POLL_TIME = Duration.ofSeconds(1);

  /** A site's properties can change these. */
  private static final Map<String, String> DEFAULTS =
      Map.of(
          ConsumerConfig.CLIENT_ID_CONFIG, "headway",
          ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed",
          ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, "10000",
          ConsumerConfig.METADATA_MAX_AGE_CONFIG, "10000",
          ConsumerConfig.FETCH_MAX_BYTES_CONFIG, "1048576",
          ConsumerConfig.METRIC_REPORTER_CLASSES_CONFIG, "");

  /**
   * An offset is out of range if its records have expired or the topic was made anew, and all that
   * is left is then unread.
   */
  private static final Map<String, String> REQUIRED =
      Map.of(
          ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false",
          ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false",
          ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");

  private final KafkaConsumer<String, String> consumer;
  private final String topic;
  private final Pattern match;

  TopicScanner(Map<String, String> siteProperties, String topic, Pattern match) {
    Map<String, Object> properties = new HashMap<>(DEFAULTS);
    properties.putAll(siteProperties);
    properties.putAll(REQUIRED);
    properties.remove(ConsumerConfig.GROUP_ID_CONFIG);
    this.consumer =
        new KafkaConsumer<>(properties, new StringDeserializer(), new StringDeserializer());
    this.topic = topic;
    this.match = match;
  }

  /**
   * Reads on from a position for about a second. Each later call must get the position that the
   * call before it returned.
   */
  Progress scan(Position from) {
    assign(from);
    long started = System.currentTimeMillis();
    // A poll returns nothing both for an idle topic and for a broker that is gone, whereas this
    // call fails.
    Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
    List<Long> eventTimes = new ArrayList<>();
    long deadline = System.nanoTime() + POLL_TIME.toNanos();
    boolean isCaughtUp;
    do {
      for (ConsumerRecord<String, String> record : consumer.poll(POLL_TIME)) {
        if (match.matcher(requireNonNullElse(record.value(), "")).find()) {
          // A producer can give a record any timestamp, but the record arrived after the last
          // complete read.
          eventTimes.add(Math.max(record.timestamp(), from.readTime()));
        }
      }
      isCaughtUp =
          ends.entrySet().stream()
              .allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
    } while (!isCaughtUp && System.nanoTime() - deadline < 0);
    Collections.sort(eventTimes);
    return new Progress(
        new Position(
            isCaughtUp ? started : from.readTime(),
            consumer.assignment().stream()
                .collect(Collectors.toMap(TopicPartition::partition, consumer::position))),
        eventTimes);
  }

  /**
   * A partition that was added to the topic since the position was stored is read from its
   * beginning.
   */
  private void assign(Position from) {
    Set<TopicPartition> partitions =
        consumer.partitionsFor(topic).stream()
            .map(info -> new TopicPartition(topic, info.partition()))
            .collect(Collectors.toSet());
    if (partitions.isEmpty()) {
      throw new UnknownTopicOrPartitionException(topic);
    }
    if (partitions.equals(consumer.assignment())) {
      return;
    }
    consumer.assign(partitions);
    if (from.offsets().isEmpty()) {
      // The ends are read first, so that a record which arrives between the two calls is not
      // skipped.
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      consumer
          .offsetsForTimes(
              partitions.stream()
                  .collect(Collectors.toMap(partition -> partition, any -> from.readTime())))
          .forEach(
              (partition, first) ->
                  consumer.seek(
                      partition,
                      first == null ? requireNonNull(ends.get(partition)) : first.offset()));
    } else {
      partitions.forEach(
          partition ->
              consumer.seek(partition, from.offsets().getOrDefault(partition.partition(), 0L)));
    }
  }

  @Override
  public void close() {
    consumer.close();
  }
}
