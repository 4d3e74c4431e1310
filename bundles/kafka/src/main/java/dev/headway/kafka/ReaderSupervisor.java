package dev.headway.kafka;

import static java.util.Objects.requireNonNull;

import dev.headway.internal.trigger.TopicSubscriptions;
import dev.headway.internal.trigger.TopicSubscriptions.Cursor;
import dev.headway.internal.trigger.TopicSubscriptions.Subscription;
import dev.headway.kafka.reader.ReaderProtocol;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the reader's subscriptions in step with the schedules, and stores what it reports. After
 * any failure the reader is replaced and starts from the stored cursors, so no record is lost or
 * stored twice. It is used by one thread.
 */
final class ReaderSupervisor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ReaderSupervisor.class);
  private static final Duration RESTART_DELAY = Duration.ofSeconds(10);

  private final TopicSubscriptions subscriptions;
  private final ReaderLauncher launcher;
  private final Duration refreshInterval;

  /**
   * The subscriptions that the reader has. Ids are never reused, so a late report of a stopped one
   * is ignored.
   */
  private final Map<Long, Subscription> started = new HashMap<>();

  /** The last failure of each subscription, so that the log has it only once. */
  private final Map<Subscription, String> failures = new HashMap<>();

  private @Nullable ReaderProcess reader;
  private long lastId;

  ReaderSupervisor(
      TopicSubscriptions subscriptions, ReaderLauncher launcher, Duration refreshInterval) {
    this.subscriptions = subscriptions;
    this.launcher = launcher;
    this.refreshInterval = refreshInterval;
  }

  /** Updates the subscriptions, and then handles reports until the next update is due. */
  void runOnce() throws InterruptedException {
    Map<Subscription, Long> wanted = subscriptions.current();
    List.copyOf(failures.keySet()).stream()
        .filter(subscription -> !wanted.containsKey(subscription))
        .forEach(this::clearFailure);
    if (wanted.isEmpty()) {
      close();
      Thread.sleep(refreshInterval.toMillis());
      return;
    }
    try {
      receive(update(wanted));
    } catch (IOException | RuntimeException failure) {
      close();
      wanted
          .keySet()
          .forEach(
              subscription ->
                  setFailure(
                      subscription,
                      new ReaderProtocol.Failure(
                          "its reader has stopped, and the server's log says why",
                          failure.toString())));
      Thread.sleep(RESTART_DELAY.toMillis());
    }
  }

  private ReaderProcess update(Map<Subscription, Long> wanted)
      throws IOException, InterruptedException {
    // The cursors are stored first, so that records count from now even if the reader cannot be
    // started.
    Set<Subscription> running = new HashSet<>(started.values());
    Map<Subscription, Cursor> added = new HashMap<>();
    wanted.entrySet().stream()
        .filter(entry -> !running.contains(entry.getKey()))
        .forEach(
            entry ->
                added.put(entry.getKey(), subscriptions.open(entry.getKey(), entry.getValue())));
    if (reader == null) {
      reader = launcher.start();
    }
    for (long id : List.copyOf(started.keySet())) {
      if (!wanted.containsKey(started.get(id))) {
        started.remove(id);
        reader.send(new ReaderProtocol.Instruction(id, null));
      }
    }
    for (Map.Entry<Subscription, Cursor> entry : added.entrySet()) {
      started.put(++lastId, entry.getKey());
      reader.send(
          new ReaderProtocol.Instruction(
              lastId,
              new ReaderProtocol.Start(
                  entry.getKey().topic(),
                  entry.getKey().searchExpression(),
                  new ReaderProtocol.Position(
                      entry.getValue().readTime(), entry.getValue().offsets()))));
    }
    return reader;
  }

  private void receive(ReaderProcess process) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + refreshInterval.toNanos();
    do {
      process.receive(deadline - System.nanoTime()).ifPresent(this::store);
    } while (System.nanoTime() - deadline < 0);
  }

  private void store(ReaderProtocol.Report report) {
    Subscription subscription = started.get(report.id());
    if (subscription == null) {
      return;
    }
    if (report.progress() != null) {
      ReaderProtocol.Position position = report.progress().position();
      subscriptions.advance(
          subscription,
          new Cursor(position.readTime(), position.offsets()),
          report.progress().eventTimes());
      clearFailure(subscription);
    } else {
      setFailure(subscription, requireNonNull(report.failure()));
    }
  }

  private void setFailure(Subscription subscription, ReaderProtocol.Failure failure) {
    if (!failure.summary().equals(failures.put(subscription, failure.summary()))) {
      LOG.warn(
          "The Kafka topic {} cannot be read at present. The server will try again. {}",
          subscription.topic(),
          failure.detail());
      subscriptions.setProblem(subscription, Optional.of(failure.summary()));
    }
  }

  private void clearFailure(Subscription subscription) {
    if (failures.remove(subscription) != null) {
      subscriptions.setProblem(subscription, Optional.empty());
    }
  }

  @Override
  public void close() {
    if (reader != null) {
      reader.close();
      reader = null;
    }
    started.clear();
  }
}
