package dev.headway.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.RefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.Executor;
import org.apache.commons.io.IOUtils;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.util.Callback;

/**
 * Sends a stream in chunks. It reads the next chunk only after the client has received the previous
 * one, and holds no thread in between.
 */
final class BodySender {
  private static final int CHUNK_BYTES = 64 * 1024;

  private final InputStream content;
  private final Content.Sink client;
  private final boolean endsReply;
  private final Executor threads;
  private final Callback done;
  private final byte[] chunk = new byte[CHUNK_BYTES];

  private BodySender(
      InputStream content,
      Content.Sink client,
      boolean endsReply,
      Executor threads,
      Callback done) {
    this.content = content;
    this.client = client;
    this.endsReply = endsReply;
    this.threads = threads;
    this.done = Callback.from(() -> IOUtils.closeQuietly(content), done);
  }

  /** Sends the stream, and then closes it. */
  static void send(InputStream content, Content.Sink client, Executor threads, Callback done) {
    new BodySender(content, client, true, threads, done).next();
  }

  /**
   * Sends text. Long text is buffered in the spool; if the spool is full, this throws an {@link
   * HttpFailure} at once.
   */
  static void send(
      String text,
      BodySpool spool,
      Content.Sink client,
      boolean endsReply,
      Executor threads,
      Callback done) {
    byte[] bytes = text.getBytes(UTF_8);
    if (bytes.length <= CHUNK_BYTES) {
      client.write(endsReply, ByteBuffer.wrap(bytes), done);
      return;
    }
    BodySpool.Buffer buffer = spool.newBuffer();
    Callback closing = Callback.from(buffer::close, done);
    try {
      buffer.add(bytes);
      new BodySender(buffer.open(), client, endsReply, threads, closing).next();
    } catch (IOException e) {
      closing.failed(e);
    } catch (HttpFailure noRoom) {
      buffer.close();
      throw noRoom;
    }
  }

  /**
   * If reading fails, the response is aborted, so that the client cannot mistake a partial body for
   * a complete one.
   */
  private void next() {
    int length;
    try {
      length = content.readNBytes(chunk, 0, CHUNK_BYTES);
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      done.failed(quietIfExpected(e));
      return;
    }
    client.write(
        endsReply && length < CHUNK_BYTES,
        ByteBuffer.wrap(chunk, 0, length),
        length < CHUNK_BYTES
            ? done
            : Callback.from(() -> threads.execute(this::next), done::failed));
  }

  /**
   * Wraps an expected failure in an EofException, because Jetty logs any other exception with its
   * stack trace.
   */
  static Throwable quietIfExpected(Throwable fault) {
    return fault instanceof IOException
            || fault instanceof RefusedException
            || fault instanceof HttpFailure
        ? new EofException(fault)
        : fault;
  }
}
