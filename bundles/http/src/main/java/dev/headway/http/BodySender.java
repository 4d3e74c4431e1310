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
 * Sends a stream piece by piece. It reads the next piece only when the client has taken the last,
 * and holds no thread in between.
 */
final class BodySender {
  private static final int PIECE = 64 * 1024;

  private final InputStream content;
  private final Content.Sink client;
  private final boolean endsReply;
  private final Executor threads;
  private final Callback done;
  private final byte[] piece = new byte[PIECE];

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

  /** Closes the stream. */
  static void send(InputStream content, Content.Sink client, Executor threads, Callback done) {
    new BodySender(content, client, true, threads, done).next();
  }

  /** Long text waits in the spool. If that has no room, it throws a {@link HttpFailure} at once. */
  static void send(
      String text,
      BodySpool spool,
      Content.Sink client,
      boolean endsReply,
      Executor threads,
      Callback done) {
    byte[] bytes = text.getBytes(UTF_8);
    if (bytes.length <= PIECE) {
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

  /** A body that breaks off is not ended properly, so the client cannot take it for whole. */
  private void next() {
    int length;
    try {
      length = content.readNBytes(piece, 0, PIECE);
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      done.failed(quietIfExpected(e));
      return;
    }
    client.write(
        endsReply && length < PIECE,
        ByteBuffer.wrap(piece, 0, length),
        length < PIECE ? done : Callback.from(() -> threads.execute(this::next), done::failed));
  }

  /** Jetty logs any other kind with its stack trace. */
  static Throwable quietIfExpected(Throwable fault) {
    return fault instanceof IOException
            || fault instanceof RefusedException
            || fault instanceof HttpFailure
        ? new EofException(fault)
        : fault;
  }
}
