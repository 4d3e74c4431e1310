package dev.headway.tasktracker.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.internal.log.LogLine;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.worker.LogChunk;
import dev.headway.internal.worker.LogPosition;
import dev.headway.tasktracker.launch.AttemptOutput;
import java.io.IOException;
import java.time.Clock;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Converts an attempt's raw output to chunks of its log, with time stamps added, secrets masked and
 * the size limited. The only state is a position, which the JobTracker stores with the log and
 * sends back after a restart.
 *
 * <p>Once the log reaches its limit, nothing is added until the attempt ends. The tail of the
 * output is then appended. Stored text is therefore never rewritten.
 */
public final class AttemptLog {
  /** The size of a chunk. It is small enough that storing one does not delay the JobTracker. */
  private static final int CHUNK_BYTES = 256 * 1024;

  private static final int TAIL_BYTES = 256 * 1024;
  private static final int TAIL_LINES = 2000;

  /**
   * The next part of the log.
   *
   * @param isLast whether this part completes the log
   * @param hasMore whether another part can be read immediately
   */
  public record Part(LogChunk chunk, boolean isLast, boolean hasMore) {}

  private final AttemptOutput raw;
  private final long limit;
  private final Clock clock;

  public AttemptLog(AttemptOutput raw, long limit, Clock clock) {
    this.raw = raw;
    this.limit = limit;
    this.clock = clock;
  }

  /**
   * Returns the part of the log that starts at a position.
   *
   * @param secrets called only after the output's size has been read, so that the masks cover all
   *     of that output
   * @param closingLines the last lines of the log, or empty while the attempt is running
   */
  public Part read(
      LogPosition from,
      String jobName,
      Supplier<Masks> secrets,
      Optional<List<LogLine>> closingLines)
      throws IOException {
    if (from.isComplete()) {
      return new Part(LogChunk.emptyAt(from), closingLines.isPresent(), false);
    }
    long size = Math.max(from.source(), raw.size());
    boolean isFull = from.length() >= limit;
    if (closingLines.isEmpty() && (isFull || size == from.source())) {

      return new Part(LogChunk.emptyAt(from), false, false);
    }
    Masks masks = secrets.get();
    ChunkBuilder text = new ChunkBuilder(from, LogLine.prefix(ZonedDateTime.now(clock), jobName));
    long reached =
        isFull ? addTail(text, size, masks) : addHead(text, size, closingLines.isPresent(), masks);
    boolean isLast = closingLines.isPresent() && reached == size;
    if (isLast) {
      closingLines
          .get()
          .forEach(line -> text.add(new LogLine(line.level(), masks.apply(line.text()))));
    }
    return new Part(
        isLast ? text.complete() : text.upTo(reached),
        isLast,
        !isLast && (closingLines.isPresent() || size - reached > OutputLines.MAX_LINE));
  }

  /** Returns the last part of a log whose raw output cannot be read. */
  public Part closeEarly(LogPosition from, String jobName, List<LogLine> closingLines) {
    ChunkBuilder text = new ChunkBuilder(from, LogLine.prefix(ZonedDateTime.now(clock), jobName));
    closingLines.forEach(text::add);
    return new Part(text.complete(), true, false);
  }

  private long addHead(ChunkBuilder text, long size, boolean ended, Masks masks)
      throws IOException {
    long start = text.from.source();
    byte[] bytes = raw.read(start, (int) Math.min(CHUNK_BYTES, size - start));
    OutputLines lines = new OutputLines(bytes, 0, ended && start + bytes.length == size, masks);
    long room = Math.min(CHUNK_BYTES, limit - text.from.length());
    boolean more = true;
    while (more && text.lines.length() < room) {
      more = lines.next(text::add);
    }
    long reached = start + lines.position();
    if (text.upTo(reached).to().length() >= limit) {
      text.add(
          new LogLine(
              LogLine.Level.WARN,
              "The log has reached its limit. The last lines of the output will follow when the job ends."));
    }
    return reached;
  }

  private long addTail(ChunkBuilder text, long size, Masks masks) throws IOException {
    long earliest = Math.max(text.from.source(), size - TAIL_BYTES);
    byte[] bytes = raw.read(earliest, (int) (size - earliest));
    int start = tailStart(bytes, earliest == text.from.source());
    long leftOut = earliest + start - text.from.source();
    if (leftOut > 0) {
      text.add(
          new LogLine(
              LogLine.Level.WARN,
              String.format(Locale.ROOT, "About %,d bytes of output are left out here.", leftOut)));
    }
    OutputLines lines = new OutputLines(bytes, start, true, masks);
    boolean more = true;
    while (more) {
      more = lines.next(text::add);
    }
    return size;
  }

  /**
   * Returns the offset at which the tail starts: the start of a line, if there is one, such that at
   * most {@link #TAIL_LINES} lines follow.
   */
  private static int tailStart(byte[] bytes, boolean startsAtLine) {
    int earliestLine = 0;
    int lines = 0;
    for (int i = bytes.length - 2; i >= 0; i--) {
      if (bytes[i] == '\n' || (bytes[i] == '\r' && bytes[i + 1] != '\n')) {
        earliestLine = i + 1;
        if (++lines == TAIL_LINES) {
          return earliestLine;
        }
      }
    }
    return startsAtLine ? 0 : earliestLine;
  }

  /** Builds the text of one chunk. */
  private static final class ChunkBuilder {
    final LogPosition from;
    final StringBuilder lines = new StringBuilder();
    private final String prefix;

    ChunkBuilder(LogPosition from, String prefix) {
      this.from = from;
      this.prefix = prefix;
    }

    void add(LogLine line) {
      line.appendTo(lines, prefix);
    }

    LogChunk complete() {
      LogChunk chunk = upTo(from.source());
      return new LogChunk(from, chunk.to().complete(), chunk.text());
    }

    LogChunk upTo(long source) {
      String text = lines.toString();
      return new LogChunk(
          from, new LogPosition(source, from.length() + text.getBytes(UTF_8).length), text);
    }
  }
}
