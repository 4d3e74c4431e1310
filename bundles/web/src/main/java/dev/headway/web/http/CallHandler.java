package dev.headway.web.http;

import static java.util.Objects.requireNonNull;

import dev.headway.core.RefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.io.file.PathUtils;
import org.eclipse.jetty.http.HttpCookie;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Joins the APIs to Jetty. Whatever goes wrong, the client gets a sentence and no stack trace. */
public final class CallHandler {
  private static final Logger LOG = LoggerFactory.getLogger(CallHandler.class);
  private static final int MOST_STREAMS = 500;

  private final Path spool;

  /** Apart from Jetty's threads, so that any number of watchers leaves those free. */
  private final AtomicReference<ExecutorService> streams = new AtomicReference<>(newStreams());

  /** Uploads wait in the spool, which is emptied of what a crash left there. */
  public CallHandler(Path spool) throws IOException {
    this.spool = Files.createDirectories(spool);

    PathUtils.cleanDirectory(spool);
  }

  private static ExecutorService newStreams() {
    return new ThreadPoolExecutor(
        0,
        MOST_STREAMS,
        30,
        TimeUnit.SECONDS,
        new SynchronousQueue<>(),
        task -> new Thread(task, "web-events"));
  }

  public void onOwnThread(Runnable stream) {
    requireNonNull(streams.get()).execute(stream);
  }

  public void handle(Api api, Request request, Response response, Callback callback)
      throws IOException {
    Exchange exchange = new Exchange(request, spool);

    Reply reply;
    // A client that has its reply can count on its upload having left the spool.
    try (exchange) {
      reply = answer(api, exchange);
    }
    try {
      send(reply, response, callback);
    } catch (RejectedExecutionException e) {
      send(
          api.failure(
              HttpStatus.SERVICE_UNAVAILABLE_503,
              "Up to %d event streams can be open at once.".formatted(MOST_STREAMS)),
          response,
          callback);
    }
  }

  private static Reply answer(Api api, Exchange exchange) {
    try {
      return api.answer(exchange);
    } catch (Failure failure) {
      return api.failure(failure.status(), String.valueOf(failure.getMessage()));
    } catch (RuntimeException | OutOfMemoryError e) {
      LOG.error("{} {} failed.", exchange.method(), exchange.path(), e);
      return api.failure(
          HttpStatus.INTERNAL_SERVER_ERROR_500,
          "Headway met a fault of its own. The server's log has the details.");
    }
  }

  public void send(Reply reply, Response response, Callback callback) {
    response.setStatus(reply.status());
    HttpFields.Mutable headers = response.getHeaders();
    headers.put(HttpHeader.CONTENT_TYPE, reply.type());
    headers.put(HttpHeader.CACHE_CONTROL, "no-store");
    headers.put("X-Content-Type-Options", "nosniff");
    headers.put(
        "Content-Security-Policy",
        "default-src 'none'; form-action 'self'; frame-ancestors 'none'");
    reply.headers().forEach(headers::put);
    reply
        .cookies()
        .forEach(
            cookie ->
                Response.addCookie(
                    response,
                    HttpCookie.build(cookie).secure(response.getRequest().isSecure()).build()));
    if (reply.body() instanceof Reply.Text text) {
      Content.Sink.write(response, true, text.text(), callback);
    } else if (reply.body() instanceof Reply.Bytes bytes) {
      write(
          response,
          callback,
          out -> {
            try (InputStream content = bytes.content()) {
              content.transferTo(out);
            }
          });
    } else if (reply.body() instanceof Reply.Events events) {
      onOwnThread(
          () ->
              write(
                  response,
                  callback,
                  out -> {
                    EventStream stream = new EventStream(out);
                    events.source().sendTo(stream);
                    stream.flush();
                  }));
    }
  }

  private interface Writing {
    void to(OutputStream out) throws IOException, InterruptedException;
  }

  /** A body that breaks off is not ended properly, so the client cannot take it for whole. */
  private static void write(Response response, Callback callback, Writing writing) {
    try {
      writing.to(Content.Sink.asOutputStream(response));
      callback.succeeded();
    } catch (IOException | InterruptedException | RefusedException | Failure e) {
      callback.failed(new EofException(e));
    } catch (RuntimeException e) {
      callback.failed(e);
    }
  }

  public void endStreams() {
    streams.getAndSet(newStreams()).shutdownNow();
  }
}
