package dev.headway.kafka.reader;

import dev.headway.kafka.reader.ReaderProtocol.Failure;
import dev.headway.kafka.reader.ReaderProtocol.Position;
import dev.headway.kafka.reader.ReaderProtocol.Progress;
import dev.headway.kafka.reader.ReaderProtocol.Report;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * Reads one subscription until its thread is interrupted. After a failure it starts again from the
 * last position that it reported. Each subscription has its own thread and consumer, so that a
 * missing topic or a slow expression delays no other.
 */
final class SubscriptionReader implements Runnable {
  private static final Duration RETRY_DELAY = Duration.ofSeconds(2);

  /** How often a position is reported when no record matches. */
  private static final Duration IDLE_REPORT_INTERVAL = Duration.ofSeconds(30);

  /** Limits how many transactions a busy topic causes in the server. */
  private static final Duration PAUSE_AFTER_EVENTS = Duration.ofSeconds(1);

  private final long id;
  private final ReaderProtocol.Start start;
  private final Map<String, String> properties;
  private final Consumer<Report> reports;
  private Position position;

  SubscriptionReader(
      long id,
      ReaderProtocol.Start start,
      Map<String, String> properties,
      Consumer<Report> reports) {
    this.id = id;
    this.start = start;
    this.properties = properties;
    this.reports = reports;
    this.position = start.position();
  }

  @Override
  public void run() {
    try {
      while (true) {
        try (TopicScanner scanner =
            new TopicScanner(properties, start.topic(), Pattern.compile(start.match()))) {
          read(scanner);
        } catch (InterruptException stopped) {
          return;
        } catch (RuntimeException | StackOverflowError | LinkageError failure) {
          reports.accept(new Report(id, null, describe(failure)));
          Thread.sleep(RETRY_DELAY.toMillis());
        }
      }
    } catch (InterruptedException stopped) {
      // The server no longer wants this subscription.
    }
  }

  private void read(TopicScanner scanner) throws InterruptedException {
    long nextReport = System.nanoTime();
    while (true) {
      Progress progress = scanner.scan(position);
      position = progress.position();
      if (!progress.eventTimes().isEmpty() || System.nanoTime() - nextReport >= 0) {
        reports.accept(new Report(id, progress, null));
        nextReport = System.nanoTime() + IDLE_REPORT_INTERVAL.toNanos();
      }
      if (!progress.eventTimes().isEmpty()) {
        Thread.sleep(PAUSE_AFTER_EVENTS.toMillis());
      }
    }
  }

  private static Failure describe(Throwable failure) {
    String summary;
    if (failure instanceof TimeoutException) {
      summary = "no broker answers";
    } else if (failure instanceof UnknownTopicOrPartitionException) {
      summary = "the topic does not exist";
    } else if (failure instanceof AuthorizationException) {
      summary = "the server may not read the topic";
    } else if (failure instanceof AuthenticationException) {
      summary = "the login or the TLS handshake failed";
    } else if (failure instanceof StackOverflowError) {
      summary = "'match' is too complex for one of the records";
    } else {
      summary = "its client fails, and the server's log says why";
    }
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    // The parser's message quotes words of the value, which holds the password.
    String cause =
        String.valueOf(root.getMessage()).contains("JAAS")
            ? "sasl.jaas.config is missing or not valid."
            : root.toString();
    return new Failure(summary, failure.getCause() == null ? cause : failure + ": " + cause);
  }
}
