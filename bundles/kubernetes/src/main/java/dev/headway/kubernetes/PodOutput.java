package dev.headway.kubernetes;

import static java.util.Objects.requireNonNull;

import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.AttemptOutput;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The worker's copy of a Pod's output. It keeps the start, up to the limit of a log, and after that
 * only the latest bytes, in a ring at the end of the file. A byte that is copied again goes to the
 * same place, so a copy can be resumed from any earlier line.
 */
final class PodOutput implements AttemptOutput {
  private static final int RING_BYTES = 1 << 20;

  /** Each version of the position has the same length, so that one write replaces it. */
  private static final String POSITION = "%-80s";

  /**
   * Where a copy resumes.
   *
   * @param time the time stamp of the last line that was copied, or null if none was
   * @param offset where the first line with that time stamp starts
   */
  record Mark(@Nullable Instant time, long offset) {}

  private final AttemptFiles files;
  private final long headBytes;
  private @Nullable Mark mark;
  private volatile long size = -1;

  PodOutput(AttemptFiles files, long limit) {
    this.files = files;
    this.headBytes = limit + RING_BYTES;
    try {
      String[] stored = Files.readString(files.position()).strip().split(" ", -1);
      if (stored.length == 3) {
        size = Long.parseLong(stored[0]);
        mark =
            new Mark(
                stored[2].equals("null") ? null : Instant.parse(stored[2]),
                Long.parseLong(stored[1]));
      }
    } catch (IOException nothingCopied) {
      // The file has at most the output of the worker's own commands.
    }
  }

  @Override
  public long size() {
    return size < 0 ? files.output().toFile().length() : size;
  }

  synchronized Mark mark() throws IOException {
    if (mark == null) {
      write(size(), new byte[0], new Mark(null, size()));
    }
    return requireNonNull(mark);
  }

  synchronized void write(long start, byte[] bytes, Mark reached) throws IOException {
    long end = Math.max(size(), start + bytes.length);
    try (RandomAccessFile file = new RandomAccessFile(files.output().toFile(), "rw")) {
      for (int done = 0; done < bytes.length; ) {
        int length = contiguous(start + done, bytes.length - done, end);
        if (isKept(start + done, end)) {
          file.seek(place(start + done));
          file.write(bytes, done, length);
        }
        done += length;
      }
    }
    Files.writeString(
        files.position(),
        POSITION.formatted(end + " " + reached.offset() + " " + reached.time()),
        StandardOpenOption.CREATE,
        StandardOpenOption.WRITE);
    mark = reached;
    size = end;
  }

  @Override
  public synchronized byte[] read(long start, int length) throws IOException {
    byte[] bytes = new byte[length];
    if (length > 0) {
      try (FileChannel file = FileChannel.open(files.output())) {
        for (int done = 0; done < length; ) {
          int part = contiguous(start + done, length - done, size());
          if (isKept(start + done, size())) {
            file.read(ByteBuffer.wrap(bytes, done, part), place(start + done));
          }
          done += part;
        }
      }
    }
    return bytes;
  }

  private boolean isKept(long offset, long end) {
    return offset < headBytes || offset >= end - RING_BYTES;
  }

  private long place(long offset) {
    return offset < headBytes ? offset : headBytes + (offset - headBytes) % RING_BYTES;
  }

  /**
   * Returns how many of the bytes from an offset are either all dropped, or all next to each other
   * in the file.
   */
  private int contiguous(long offset, int length, long end) {
    return (int)
        Math.min(
            length,
            offset < headBytes
                ? headBytes - offset
                : isKept(offset, end)
                    ? headBytes + RING_BYTES - place(offset)
                    : end - RING_BYTES - offset);
  }
}
