package dev.headway.http;

import java.util.Optional;

/** The server-sent events that go out together. */
public final class EventStream {
  /** What a source has after the events that it has just given. */
  public enum Rest {
    /** It is asked again as soon as the client has taken them. */
    MORE,
    /** It is asked again when it says so, or after a while. */
    NONE_YET,
    END
  }

  /** Gives events when it is asked, by one thread at a time. It never waits for any. */
  public interface Source extends AutoCloseable {
    /** Called first. The listener is quick, and any thread may call it when there is news. */
    void open(Runnable onNews);

    /** Gives a bounded amount, since it is held until the client has taken it. */
    Rest sendTo(EventStream stream);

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

  /** With a comment, so that a quiet connection stays open and a dead one is noticed. */
  String text() {
    return text + ":\n";
  }
}
