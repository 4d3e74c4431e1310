package dev.headway.http;

import dev.headway.internal.thread.ResilientLoop;
import java.util.List;
import org.eclipse.jetty.http.HttpStatus;

/** The answer to {@code /health/live}, on a server and on a worker. */
public final class Liveness {
  public static final String PATH = "/health/live";

  private Liveness() {}

  /** Answers 200, or 503 if a thread that the process depends on is hanging or keeps failing. */
  public static Reply reply() {
    List<String> stalled = ResilientLoop.stalledThreads();
    return stalled.isEmpty()
        ? Reply.text("Alive.\n")
        : Reply.text(String.join("\n", stalled) + "\n")
            .withStatus(HttpStatus.SERVICE_UNAVAILABLE_503);
  }
}
