package dev.headway.store.json;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/**
 * Compresses many small values with one deflater, because creating a deflater takes longer than
 * using it.
 */
final class ReusableGzip extends GZIPOutputStream {
  private final ByteArrayOutputStream bytes;
  private final byte[] header;

  static ReusableGzip create() {
    try {
      return new ReusableGzip(new ByteArrayOutputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private ReusableGzip(ByteArrayOutputStream bytes) throws IOException {
    super(bytes);
    def.setLevel(Deflater.BEST_SPEED);
    this.bytes = bytes;
    this.header = bytes.toByteArray();
  }

  /** Each result is a whole gzip file. */
  synchronized byte[] compress(byte[] value) {
    def.reset();
    crc.reset();
    bytes.reset();
    bytes.writeBytes(header);
    try {
      write(value);
      finish();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
