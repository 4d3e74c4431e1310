package dev.headway.http;

import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.BufferUtil;
import org.jspecify.annotations.Nullable;

/** A request's body, which is put in the spool as it arrives. */
final class RequestBody implements AutoCloseable {
  private final Request request;
  private final BodySpool.Buffer buffer;
  private final long limit;
  private final String tooLargeMessage;
  private boolean isFinished;
  private @Nullable HttpFailure failure;

  RequestBody(Request request, BodySpool.Buffer buffer, long limit, String tooLargeMessage) {
    this.request = request;
    this.buffer = buffer;
    this.limit = limit;
    this.tooLargeMessage = tooLargeMessage;
    if (request.getLength() > limit) {
      fail(new HttpFailure(HttpStatus.PAYLOAD_TOO_LARGE_413, tooLargeMessage));
    }
  }

  /**
   * Returns the complete body. Throws a {@link RequestDeferredException} if part of it has not
   * arrived yet.
   */
  BodySpool.Buffer complete() {
    if (!readAvailable()) {
      throw new RequestDeferredException();
    }
    if (failure != null) {
      throw failure;
    }
    return buffer;
  }

  boolean isFinished() {
    return isFinished;
  }

  /** Runs the task once the body is complete, or reading it has failed. */
  void await(Executor threads, Runnable task) {
    request.demand(
        () ->
            threads.execute(
                () -> {
                  if (readAvailable()) {
                    task.run();
                  } else {
                    await(threads, task);
                  }
                }));
  }

  private boolean readAvailable() {
    while (!isFinished) {
      Content.Chunk chunk = request.read();
      if (chunk == null) {
        return false;
      }
      try {
        append(chunk);
      } catch (HttpFailure refusal) {
        fail(refusal);
      } finally {
        chunk.release();
      }
    }
    return true;
  }

  /** A chunked body declares no length, so the limit is also checked as the bytes arrive. */
  private void append(Content.Chunk chunk) {
    if (Content.Chunk.isFailure(chunk)) {
      throw chunk.getFailure() instanceof TimeoutException
          ? new HttpFailure(
              HttpStatus.REQUEST_TIMEOUT_408,
              "The rest of the request did not arrive, so nothing was done.")
          : Exchange.unreadable(chunk.getFailure());
    }
    if (buffer.size() + chunk.remaining() > limit) {
      throw new HttpFailure(HttpStatus.PAYLOAD_TOO_LARGE_413, tooLargeMessage);
    }
    buffer.add(BufferUtil.toArray(chunk.getByteBuffer()));
    isFinished = chunk.isLast();
  }

  private void fail(HttpFailure cause) {
    failure = cause;
    isFinished = true;
  }

  @Override
  public void close() {
    buffer.close();
  }
}
