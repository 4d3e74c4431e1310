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
 * Turns an attempt's raw output into chunks of its log: time-stamped, masked and capped. Its only
 * state is a position, which the JobTracker stores with the log and hands back after a restart.
 *
 * <p>Once the log reaches its limit nothing is added until the attempt ends, when it gains the tail
 * of the output. So it only ever grows.
 */
public final class AttemptLog {
  /** Small enough that storing it does not hold up the JobTracker. */
  private static final int CHUNK_BYTES = 256 * 1024;

  private static final int TAIL_BYTES = 256 * 1024;
  private static final int TAIL_LINES = 2000;

  /**
   * The next part of the log.
   *
   * @param isLast whether the log is then complete
   * @param hasMore whether another part is ready to follow at once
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
   * The part that starts at a position.
   *
   * @param secrets asked for only once the output has been measured, so that they cover all of it
   * @param closing the lines with which the log ends; absent while the attempt runs
   */
  public Part read(
      LogPosition from, String jobName, Supplier<Masks> secrets, Optional<List<LogLine>> closing)
      throws IOException {
    if (from.isComplete()) {
      return new Part(LogChunk.emptyAt(from), closing.isPresent(), false);
    }
    long size = Math.max(from.source(), raw.size());
    boolean isFull = from.length() >= limit;
    if (closing.isEmpty() && (isFull || size == from.source())) {

      return new Part(LogChunk.emptyAt(from), false, false);
    }
    Masks masks = secrets.get();
    Text text = new Text(from, LogLine.prefix(ZonedDateTime.now(clock), jobName));
    long reached =
        isFull ? addTail(text, size, masks) : addHead(text, size, closing.isPresent(), masks);
    boolean isLast = closing.isPresent() && reached == size;
    if (isLast) {
      closing.get().forEach(line -> text.add(new LogLine(line.level(), masks.apply(line.text()))));
    }
    return new Part(
        isLast ? text.complete() : text.upTo(reached),
        isLast,
        !isLast && (closing.isPresent() || size - reached > OutputLines.LONGEST_LINE));
  }

  /** The last part of a log whose raw output cannot be read. */
  public Part closeEarly(LogPosition from, String jobName, List<LogLine> closing) {
    Text text = new Text(from, LogLine.prefix(ZonedDateTime.now(clock), jobName));
    closing.forEach(text::add);
    return new Part(text.complete(), true, false);
  }

  private long addHead(Text text, long size, boolean ended, Masks masks) throws IOException {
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

  private long addTail(Text text, long size, Masks masks) throws IOException {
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
   * The start of a line, if there is one, with no more than the tail's number of lines after it.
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

  /** A chunk in the making. */
  private static final class Text {
    final LogPosition from;
    final StringBuilder lines = new StringBuilder();
    private final String prefix;

    Text(LogPosition from, String prefix) {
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
