package dev.headway.kafka.reader;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The messages between the server and the reader, each one line of JSON. The server first sends
 * {@link Setup}, which keeps passwords off the command line, and then commands. The reader sends
 * reports.
 */
public final class ReaderProtocol {
  private ReaderProtocol() {}

  /** The properties of Kafka's client. */
  public record Setup(Map<String, String> properties) {}

  /** Starts a subscription under an id, or stops the one with that id if {@code start} is null. */
  public record Instruction(long id, @Nullable Start start) {}

  /** What to read, and from where. */
  public record Start(String topic, String match, Position position) {}

  /**
   * How far a topic has been read.
   *
   * @param readTime every record that arrived before this time has been read
   * @param offsets the next offset of each partition. If it is empty, reading starts at {@code
   *     readTime}
   */
  public record Position(long readTime, Map<Integer, Long> offsets) {}

  /** News of one subscription. Exactly one of {@code progress} and {@code failure} is set. */
  public record Report(long id, @Nullable Progress progress, @Nullable Failure failure) {}

  /** The times of the records that matched since the last report, and the position after them. */
  public record Progress(Position position, List<Long> eventTimes) {}

  /**
   * Why a topic cannot be read at present.
   *
   * @param summary a phrase that a project's users may see
   * @param detail the client's own message, for the server's log. It may quote the site's
   *     configuration
   */
  public record Failure(String summary, String detail) {}
}
