package dev.headway.http;

import java.util.Optional;

/** A batch of server-sent events that are written together. */
public final class EventStream {
  /** The state of a source after it has produced a batch of events. */
  public enum State {
    /**
     * The source has more events. It is polled again as soon as the client has received this batch.
     */
    MORE,
    /**
     * The source has no more events for now. It is polled again when it calls its listener, or
     * after the keep-alive interval.
     */
    NONE_YET,
    END
  }

  /**
   * Produces events when it is polled, by one thread at a time. It never blocks to wait for events.
   */
  public interface Source extends AutoCloseable {
    /**
     * Called first. The source calls the listener, from any thread, when it has new events. The
     * listener returns quickly.
     */
    void open(Runnable onChange);

    /**
     * Adds the next events to the batch. The amount must be bounded, because the batch is buffered
     * until the client has received it.
     */
    State sendTo(EventStream stream);

    @Override
    void close();
  }

  private final StringBuilder text = new StringBuilder();

  /** The data must be one line. */
  public void send(String event, Optional<String> id, String data) {
    text.append("event: ").append(event).append('\n');
    id.ifPresent(given -> text.append("id: ").append(given).append('\n'));
    text.append("data: ").append(data).append("\n\n");
  }

  /**
   * Returns the batch, followed by a comment line that keeps an idle connection open and detects a
   * dead one.
   */
  String text() {
    return text + ":\n";
  }
}
