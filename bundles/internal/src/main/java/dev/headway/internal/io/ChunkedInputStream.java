package dev.headway.internal.io;

import java.io.InputStream;

/** A stream that fetches its bytes in small chunks, so that a slow reader holds little memory. */
public final class ChunkedInputStream extends InputStream {
  private static final int LENGTH = 64 * 1024;

  /** Supplies the bytes of the stream. */
  public interface Source {
    /** Returns up to {@code length} bytes from the offset, or an empty array at the end. */
    byte[] fetch(long offset, int length);
  }

  private final Source source;
  private byte[] piece = new byte[0];
  private int used;
  private long fetched;

  public ChunkedInputStream(Source source) {
    this.source = source;
  }

  @Override
  public int read() {
    return hasMore() ? piece[used++] & 0xFF : -1;
  }

  @Override
  public int read(byte[] into, int start, int length) {
    if (length == 0) {
      return 0;
    }
    if (!hasMore()) {
      return -1;
    }
    int count = Math.min(length, piece.length - used);
    System.arraycopy(piece, used, into, start, count);
    used += count;
    return count;
  }

  private boolean hasMore() {
    if (used == piece.length) {
      piece = source.fetch(fetched, LENGTH);
      used = 0;
      fetched += piece.length;
    }
    return used < piece.length;
  }
}
