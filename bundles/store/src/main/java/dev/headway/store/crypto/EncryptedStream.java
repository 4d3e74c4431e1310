package dev.headway.store.crypto;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.headway.internal.secret.Masks;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.UUID;

/**
 * Reads and writes encrypted archives. The format is a marker, a random id, and parts that are
 * encrypted separately, because AES-GCM returns no plaintext until it has read all its input. Each
 * part is authenticated with the id and its position, and only the last part is short, so no part
 * can be moved or dropped unnoticed.
 */
public final class EncryptedStream extends InputStream {
  private static final byte[] MARKER = Masks.ENCRYPTED_PREFIX.getBytes(US_ASCII);
  private static final int ID_BYTES = 36;
  private static final int PART_BYTES = 64 << 10;

  private final InputStream stored;
  private final SecretCipher cipher;
  private final String id;
  private long parts;
  private byte[] part;
  private int position;

  private EncryptedStream(InputStream stored, SecretCipher cipher) throws IOException {
    this.stored = stored;
    this.cipher = cipher;
    stored.skipNBytes(MARKER.length);
    this.id = new String(stored.readNBytes(ID_BYTES), US_ASCII);
    this.part = nextPart();
  }

  public static void write(InputStream content, OutputStream out, SecretCipher cipher)
      throws IOException {
    String id = UUID.randomUUID().toString();
    out.write(MARKER);
    out.write(id.getBytes(US_ASCII));
    long parts = 0;
    byte[] part;
    do {
      part = content.readNBytes(PART_BYTES);
      out.write(cipher.encrypt(part, id + "/" + parts++));
    } while (part.length == PART_BYTES);
  }

  /** Returns whether the archive is encrypted, without changing the stream's position. */
  public static boolean isEncrypted(BufferedInputStream stored) throws IOException {
    stored.mark(MARKER.length);
    byte[] start = stored.readNBytes(MARKER.length);
    stored.reset();
    return Arrays.equals(start, MARKER);
  }

  /** Returns the content of an archive, decrypting it if it is encrypted. */
  public static InputStream open(InputStream archive, SecretCipher cipher) throws IOException {
    try {
      BufferedInputStream stored = new BufferedInputStream(archive);
      return isEncrypted(stored) ? new EncryptedStream(stored, cipher) : stored;
    } catch (IOException | RuntimeException e) {
      archive.close();
      throw e;
    }
  }

  private byte[] nextPart() throws IOException {
    return cipher
        .decryptBytes(stored.readNBytes(PART_BYTES + SecretCipher.OVERHEAD), id + "/" + parts++)
        .orElseThrow(
            () ->
                new IOException(
                    "The parcel was encrypted with another key than the server's, or is damaged."));
  }

  private boolean hasMore() throws IOException {
    if (position == PART_BYTES) {
      part = nextPart();
      position = 0;
    }
    return position < part.length;
  }

  @Override
  public int read() throws IOException {
    return hasMore() ? part[position++] & 0xff : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (!hasMore()) {
      return -1;
    }
    int count = Math.min(length, part.length - position);
    System.arraycopy(part, position, target, offset, count);
    position += count;
    return count;
  }

  @Override
  public void close() throws IOException {
    stored.close();
  }
}
