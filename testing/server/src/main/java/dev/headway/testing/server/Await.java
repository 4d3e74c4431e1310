package dev.headway.testing.server;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Waits for what other processes do. The limit is there to end a hang, not to measure speed. */
public final class Await {
  public static final Duration TIMEOUT = Duration.ofSeconds(90);

  private Await() {}

  public static ConditionFactory await() {
    return Awaitility.await()
        .atMost(Await.TIMEOUT)
        .pollDelay(Duration.ZERO)
        // The interval grows, because frequent polling takes processor time from an engine.
        .pollInterval((count, previous) -> Duration.ofMillis(Math.min(20 + 3L * count, 250)))
        .pollInSameThread();
  }

  public static List<String> awaitLines(Path file, int count) {
    return await().until(() -> lines(file), lines -> lines.size() >= count);
  }

  /** The whole lines so far; none if there is no file. */
  public static List<String> lines(Path file) throws IOException {
    String text = Files.exists(file) ? Files.readString(file) : "";
    return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
  }
}
