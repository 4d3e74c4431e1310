package dev.headway.http;

import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Scheduler;

/** Sends one open event stream to its client. It holds a thread only while it polls its source. */
final class EventSender {
  /**
   * An idle source is polled after this long, which detects a client that has disconnected or lost
   * its right.
   */
  private static final long KEEP_ALIVE_SECONDS = 10;

  private final EventStream.Source source;
  private final Response response;
  private final BodySpool spool;
  private final Executor threads;
  private final Callback done;
  private final AtomicBoolean hasUpdates = new AtomicBoolean();

  /** The thread that changes this from true to false starts the next poll of the source. */
  private final AtomicBoolean isIdle = new AtomicBoolean();

  private volatile Scheduler.Task timer = () -> false;
  private volatile boolean isAborted;

  EventSender(
      EventStream.Source source,
      Response response,
      BodySpool spool,
      Executor threads,
      Callback done) {
    this.source = source;
    this.response = response;
    this.spool = spool;
    this.threads = threads;
    this.done = Callback.from(source::close, done);
  }

  void start() {
    source.open(this::wake);
    send();
  }

  void abort() {
    isAborted = true;
    wake();
  }

  private void wake() {
    hasUpdates.set(true);
    if (isIdle.compareAndSet(true, false)) {
      threads.execute(this::send);
    }
  }

  private void send() {
    timer.cancel();
    hasUpdates.set(false);
    if (isAborted) {
      done.failed(new EofException("The server no longer leads."));
      return;
    }
    try {
      EventStream stream = new EventStream();
      EventStream.State state = source.sendTo(stream);
      boolean isLast = state == EventStream.State.END;
      Callback sent =
          isLast ? done : Callback.from(() -> idle(state == EventStream.State.MORE), done::failed);
      BodySender.send(stream.text(), spool, response, isLast, threads, sent);
    } catch (RuntimeException | OutOfMemoryError e) {
      done.failed(BodySender.quietIfExpected(e));
    }
  }

  private void idle(boolean hasMore) {
    Scheduler scheduler = response.getRequest().getComponents().getScheduler();
    timer = scheduler.schedule(this::wake, KEEP_ALIVE_SECONDS, TimeUnit.SECONDS);
    isIdle.set(true);
    if (hasMore || hasUpdates.get()) {
      wake();
    }
  }
}
