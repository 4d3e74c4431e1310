package dev.headway.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.headway.core.RefusedException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * Reads a stream of server-sent events until the last event, and reconnects if the server restarts.
 */
public final class EventStreamReader {
  /** Several times the interval at which the server sends keep-alive comments. */
  private static final long IDLE_TIMEOUT_SECONDS = 45;

  private static final int MAX_RECONNECTIONS = 600;

  /** Handles an event, and returns whether it was the last. */
  public interface Listener {
    boolean isLast(String event, String data);
  }

  private final ApiClient client;
  private final PrintWriter errors;
  private String lastId = "";

  public EventStreamReader(ApiClient client, PrintWriter errors) {
    this.client = client;
    this.errors = errors;
  }

  public void follow(String path, Listener listener) throws InterruptedException {
    InputStream stream = client.openEvents(path, lastId);
    while (!read(stream, listener)) {
      errors.println("headway: The connection broke off. Trying again.");
      errors.flush();
      stream = reconnect(path);
    }
  }

  private InputStream reconnect(String path) throws InterruptedException {
    for (int tries = 1; ; tries++) {
      Thread.sleep(1000);
      try {
        return client.openEvents(path, lastId);
      } catch (RefusedException refusal) {
        if (refusal.kind() != RefusedException.Kind.UNAVAILABLE || tries == MAX_RECONNECTIONS) {
          throw refusal;
        }
      }
    }
  }

  /**
   * Returns whether the last event arrived. The stream is read on another thread, because a
   * blocking read responds neither to Ctrl-C nor to a timeout.
   */
  private boolean read(InputStream stream, Listener listener) throws InterruptedException {
    BlockingQueue<Optional<String>> lines = new ArrayBlockingQueue<>(16);
    Thread reader = new Thread(() -> pump(stream, lines), "events");
    reader.setDaemon(true);
    reader.start();
    try {
      Map<String, String> fields = new HashMap<>();
      for (Optional<String> line = next(lines); line.isPresent(); line = next(lines)) {
        String[] field = line.get().split(": ", 2);
        if (field.length == 2) {
          fields.put(field[0], field[1]);
        } else if (line.get().isEmpty()) {
          lastId = fields.getOrDefault("id", lastId);
          if (listener.isLast(fields.getOrDefault("event", ""), fields.getOrDefault("data", ""))) {
            return true;
          }
          fields.clear();
        }
      }
      return false;
    } finally {
      reader.interrupt();
    }
  }

  private static Optional<String> next(BlockingQueue<Optional<String>> lines)
      throws InterruptedException {
    return requireNonNullElse(lines.poll(IDLE_TIMEOUT_SECONDS, TimeUnit.SECONDS), Optional.empty());
  }

  private static void pump(InputStream stream, BlockingQueue<Optional<String>> lines) {
    try {
      try (BufferedReader reader = new BufferedReader(new InputStreamReader(stream, UTF_8))) {
        for (String line = reader.readLine(); line != null; line = reader.readLine()) {
          lines.put(Optional.of(line));
        }
      } catch (IOException disconnected) {
        // Handled like a stream that ended too early.
      }
      lines.put(Optional.empty());
    } catch (InterruptedException cancelled) {
      // The consumer has stopped reading.
    }
  }
}
