package dev.headway.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.headway.internal.worker.AttemptId;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Copies one reply with a Pod's log to its {@link PodOutput}. It removes the time stamps, skips
 * what earlier replies have delivered, and takes the job's outputs from the end.
 */
final class LogCopy {
  private static final int MAX_TIME_STAMP = 40;
  private static final int MAX_HELD_BYTES = 64 * 1024;

  /** This is above the limit for outputs, so that the error gives their real size. */
  private static final int MAX_OUTPUTS_BYTES = 8 << 20;

  private static final byte[] HEADWAY_LINE = "\036headway ".getBytes(UTF_8);
  private static final byte[] GAP =
      "\036headway WARN Some output may be missing here, because the node rotated the Pod's log before the worker had read it.\n"
          .getBytes(UTF_8);

  private enum Part {
    /** The lines before the mark. */
    COPIED,
    LOG,
    OUTPUTS,
    AFTER_OUTPUTS,
    /** The node has sent an error in place of a line. */
    BROKEN
  }

  private final PodOutput output;
  private final byte[] marker;
  private final StringBuilder stamp = new StringBuilder();
  private final ByteArrayOutputStream line = new ByteArrayOutputStream(0);
  private ByteArrayOutputStream pending = new ByteArrayOutputStream(0);
  private final ByteArrayOutputStream outputs = new ByteArrayOutputStream(0);
  private Part part;
  private PodOutput.Mark mark;
  private long offset;
  private boolean isInText;
  private boolean isFirstLine;

  LogCopy(PodOutput output, AttemptId attempt) throws IOException {
    this.output = output;
    this.marker = (outputsMarker(attempt) + "\n").getBytes(UTF_8);
    this.mark = output.mark();
    this.offset = mark.offset();
    this.isFirstLine = mark.time() == null;
    this.part = isFirstLine ? Part.LOG : Part.COPIED;
  }

  /** Returns the text that ends the line before a job's outputs, and is the line after them. */
  static String outputsMarker(AttemptId attempt) {
    return "headway-outputs-" + PodDefinition.labelValue(attempt.toString());
  }

  Optional<Instant> since() {
    return Optional.ofNullable(mark.time());
  }

  void accept(List<ByteBuffer> buffers) throws IOException {
    for (ByteBuffer buffer : buffers) {
      while (buffer.hasRemaining() && part != Part.BROKEN) {
        byte next = buffer.get();
        if (isInText) {
          addToText(next);
        } else if (next == ' ' || next == '\n' || stamp.length() > MAX_TIME_STAMP) {
          startLine();
          isInText = next != '\n';
        } else {
          stamp.append((char) next);
        }
      }
    }
    flush();
  }

  private void startLine() throws IOException {
    Instant time;
    try {
      time = OffsetDateTime.parse(stamp).toInstant();
    } catch (DateTimeParseException e) {
      // A reply can start in the middle of a long line that has been copied.
      part = part == Part.COPIED ? part : Part.BROKEN;
      return;
    } finally {
      stamp.setLength(0);
    }
    if (part == Part.COPIED && !time.isBefore(requireNonNull(mark.time()))) {
      part = Part.LOG;
      if (time.isAfter(mark.time())) {
        offset = output.size();
        pending.writeBytes(GAP);
      }
    }
    if (part == Part.LOG && !time.equals(mark.time())) {
      mark = new PodOutput.Mark(time, offset + pending.size());
    }
  }

  private void addToText(byte next) {
    isInText = next != '\n';
    if (part != Part.LOG && part != Part.OUTPUTS) {
      return;
    }
    line.write(next);
    if (isInText && line.size() < MAX_HELD_BYTES) {
      return;
    }
    byte[] bytes = line.toByteArray();
    line.reset();
    // The script's first line is one of Headway's.
    if (isFirstLine
        && !Arrays.equals(
            bytes,
            0,
            Math.min(bytes.length, HEADWAY_LINE.length),
            HEADWAY_LINE,
            0,
            HEADWAY_LINE.length)) {
      pending.writeBytes(GAP);
      mark = new PodOutput.Mark(mark.time(), offset + pending.size());
    }
    isFirstLine = false;
    boolean isMarked =
        Arrays.equals(
            bytes,
            Math.max(0, bytes.length - marker.length),
            bytes.length,
            marker,
            0,
            marker.length);
    // The end of an unfinished line may be the start of the marker.
    int length = isMarked || isInText ? bytes.length - marker.length : bytes.length;
    if (part == Part.LOG) {
      pending.write(bytes, 0, length);
    } else if (outputs.size() < MAX_OUTPUTS_BYTES) {
      outputs.write(bytes, 0, length);
    }
    if (isInText) {
      line.write(bytes, length, marker.length);
    } else if (isMarked) {
      part = part == Part.LOG ? Part.OUTPUTS : Part.AFTER_OUTPUTS;
    }
  }

  private void flush() throws IOException {
    if (pending.size() > 0) {
      output.write(offset, pending.toByteArray(), mark);
      offset += pending.size();
      pending = new ByteArrayOutputStream(0);
    }
  }

  /** Ends a reply that has arrived whole. Returns whether it really had the log up to its end. */
  boolean finish() throws IOException {
    if (part == Part.LOG) {
      line.writeTo(pending);
      flush();
    }
    return stamp.isEmpty() && (part == Part.LOG || part == Part.AFTER_OUTPUTS);
  }

  /** Returns the job's outputs, if all of them have been read. */
  Optional<byte[]> outputs() {
    // The script adds a line end after them.
    return Optional.of(outputs)
        .filter(any -> part == Part.AFTER_OUTPUTS)
        .map(all -> Arrays.copyOf(all.toByteArray(), Math.max(0, all.size() - 1)));
  }
}
