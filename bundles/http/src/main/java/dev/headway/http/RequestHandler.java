package dev.headway.http;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.RefusedException;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpCookie;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.ContainerLifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Connects route groups to Jetty for one kind of caller, such as users or workers. Each handler has
 * its own threads, so one kind of caller cannot exhaust those of another, and no thread blocks on a
 * client. On any failure the client gets a message and never a stack trace.
 */
public final class RequestHandler extends ContainerLifeCycle implements Executor {
  private static final Logger LOG = LoggerFactory.getLogger(RequestHandler.class);
  private static final int THREADS = 64;
  private static final int MAX_STREAMS = 500;

  /**
   * The heap that is budgeted for each thread for large requests. One such request can use a
   * quarter of it.
   */
  private static final long HEAP_BYTES_PER_LARGE_REQUEST = 192 << 20;

  private interface ErrorFormat {
    Reply failure(int status, String message);
  }

  private final BodySpool spool;
  private final Executor threads;

  /** A small pool, so that only a few requests that need much memory run at once. */
  private final Executor largeRequestThreads;

  private final Set<EventSender> streams = ConcurrentHashMap.newKeySet();

  /** The name is used for the handler's threads. */
  public RequestHandler(String name, BodySpool spool) {
    this.spool = spool;
    this.threads = pool(name, THREADS);
    long fitting = Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_LARGE_REQUEST;
    this.largeRequestThreads =
        pool(name + "-large", (int) Math.max(1, Math.min(THREADS / 4, fitting)));
  }

  private Executor pool(String name, int size) {
    QueuedThreadPool pool = new QueuedThreadPool(size, 0);
    pool.setName(name);
    pool.setReservedThreads(0);
    addBean(pool);
    return pool;
  }

  @Override
  public void execute(Runnable task) {
    try {
      threads.execute(task);
    } catch (RejectedExecutionException stopping) {
      LOG.debug("A request is dropped, since the server is stopping.");
    }
  }

  /**
   * Starts on the calling thread. A deferred request continues on one of the handler's own threads.
   */
  public void handle(RouteGroup routes, Request request, Response response, Callback callback) {
    serve(routes, new Exchange(request, spool), response, callback);
  }

  private void serve(RouteGroup routes, Exchange exchange, Response response, Callback callback) {
    Reply reply;
    try {
      reply = routes.answer(exchange);
    } catch (RequestDeferredException notYet) {
      exchange.resume(this, largeRequestThreads, () -> serve(routes, exchange, response, callback));
      return;
    } catch (RuntimeException | Error e) {
      reply = failure(routes::failure, exchange.method() + " " + exchange.path(), e);
    }
    // Close before replying, so that the upload has been removed from the spool by the time that
    // the client has its reply.
    exchange.close();
    send(routes::failure, reply, response, callback);
  }

  /** Sends the error reply that corresponds to an exception. */
  public void refuse(Throwable fault, Response response, Callback callback) {
    refuse(Reply::error, fault, response, callback);
  }

  private void refuse(ErrorFormat routes, Throwable fault, Response response, Callback callback) {
    send(
        routes,
        failure(routes, response.getRequest().getHttpURI().getPath(), fault),
        response,
        callback);
  }

  private static Reply failure(ErrorFormat routes, String request, Throwable fault) {
    if (fault instanceof HttpFailure failure) {
      return routes.failure(failure.status(), String.valueOf(failure.getMessage()));
    }
    if (fault instanceof RefusedException refusal) {
      return routes.failure(HttpFailure.statusOf(refusal), String.valueOf(refusal.getMessage()));
    }
    LOG.error("{} failed.", request, fault);
    return routes.failure(
        HttpStatus.INTERNAL_SERVER_ERROR_500,
        "Headway had an internal error. The server's log has the details.");
  }

  private void send(ErrorFormat routes, Reply reply, Response response, Callback callback) {
    if (reply.body() instanceof Reply.Later later) {
      var unused =
          later
              .reply()
              .thenApplyAsync(Supplier::get, this)
              .whenComplete(
                  (given, fault) -> {
                    if (given != null) {
                      send(routes, given, response, callback);
                    } else {
                      refuse(
                          routes,
                          fault instanceof CompletionException
                              ? requireNonNullElse(fault.getCause(), fault)
                              : fault,
                          response,
                          callback);
                    }
                  });
      return;
    }
    try {
      putHeaders(reply, response);
      if (reply.body() instanceof Reply.Text text) {
        BodySender.send(text.text(), spool, response, true, this, callback);
      } else if (reply.body() instanceof Reply.Bytes bytes) {
        BodySender.send(bytes.content(), response, this, callback);
      } else if (reply.body() instanceof Reply.Events events) {
        stream(events.source(), response, callback);
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      if (response.isCommitted()) {
        callback.failed(e);
      } else {
        response.reset();
        refuse(routes, e, response, callback);
      }
    }
  }

  private static void putHeaders(Reply reply, Response response) {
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
  }

  private void stream(EventStream.Source source, Response response, Callback callback) {
    EventSender sender = new EventSender(source, response, spool, this, callback);
    synchronized (streams) {
      if (streams.size() >= MAX_STREAMS) {
        throw new HttpFailure(
            HttpStatus.SERVICE_UNAVAILABLE_503,
            "Up to %d event streams can be open at once.".formatted(MAX_STREAMS));
      }
      streams.add(sender);
    }
    Request.addCompletionListener(response.getRequest(), fault -> streams.remove(sender));
    sender.start();
  }

  public void endStreams() {
    streams.forEach(EventSender::abort);
  }
}
