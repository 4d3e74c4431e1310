package dev.headway.internal.io;

import java.io.InputStream;

/** A stream that fetches its bytes in small chunks, so that a slow reader holds little memory. */
public final class ChunkedInputStream extends InputStream {
  private static final int CHUNK_BYTES = 64 * 1024;

  /** Supplies the bytes of the stream. */
  public interface Source {
    /** Returns up to {@code length} bytes from the offset, or an empty array at the end. */
    byte[] fetch(long offset, int length);
  }

  private final Source source;
  private byte[] chunk = new byte[0];
  private int used;
  private long fetched;

  public ChunkedInputStream(Source source) {
    this.source = source;
  }

  @Override
  public int read() {
    return hasMore() ? chunk[used++] & 0xFF : -1;
  }

  @Override
  public int read(byte[] into, int start, int length) {
    if (length == 0) {
      return 0;
    }
    if (!hasMore()) {
      return -1;
    }
    int count = Math.min(length, chunk.length - used);
    System.arraycopy(chunk, used, into, start, count);
    used += count;
    return count;
  }

  private boolean hasMore() {
    if (used == chunk.length) {
      chunk = source.fetch(fetched, CHUNK_BYTES);
      used = 0;
      fetched += chunk.length;
    }
    return used < chunk.length;
  }
}
