package dev.headway.application;

import dev.headway.auth.access.Caller;
import dev.headway.core.RefusedException;
import dev.headway.core.user.Right;
import dev.headway.internal.run.RunEvent;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Buffers the changes to runs for one reader. Rights are checked when the events are read, because
 * the reader may lose a right while it is subscribed.
 */
public final class RunEventQueue implements AutoCloseable {
  private static final int MAX_UNREAD = 50_000;

  /** Once all queues together hold this many events, each queue may hold only one batch. */
  private static final int MAX_TOTAL_UNREAD = 500_000;

  private static final int BATCH_SIZE = 1000;

  private final AccessControl access;
  private final AtomicInteger totalUnread;
  private final JobSubmissionProtocol.Subscription subscription;
  private Queue<RunEvent> unread = new ArrayDeque<>();
  private boolean isDropped;

  /** The listener is called on the JobTracker's thread. */
  RunEventQueue(
      AccessControl access,
      JobSubmissionProtocol tracker,
      Optional<Long> runId,
      AtomicInteger totalUnread,
      Runnable onChange) {
    this.access = access;
    this.totalUnread = totalUnread;
    this.subscription =
        tracker.subscribe(
            event -> {
              if (runId.isEmpty() || runId.get() == event.runId()) {
                enqueue(event);
                onChange.run();
              }
            });
  }

  private synchronized void enqueue(RunEvent event) {
    if (unread.size() >= (totalUnread.get() < MAX_TOTAL_UNREAD ? MAX_UNREAD : BATCH_SIZE)) {
      drop();
    } else if (!isDropped) {
      unread.add(event);
      totalUnread.incrementAndGet();
    }
  }

  private synchronized void drop() {
    isDropped = true;
    totalUnread.addAndGet(-unread.size());
    unread = new ArrayDeque<>();
  }

  private synchronized List<RunEvent> take() {
    if (isDropped) {
      throw RefusedException.unavailable("The reader fell too far behind.", null);
    }
    List<RunEvent> events = new ArrayList<>();
    while (events.size() < BATCH_SIZE && !unread.isEmpty()) {
      events.add(unread.remove());
    }
    totalUnread.addAndGet(-events.size());
    if (unread.isEmpty()) {
      // An ArrayDeque never shrinks, so it is replaced to free its memory.
      unread = new ArrayDeque<>();
    }
    return events;
  }

  public synchronized boolean hasMore() {
    return !unread.isEmpty();
  }

  /** Takes the next batch of unread events, and returns those that the caller may see. */
  public List<RunEvent> next(Supplier<Caller> caller) {
    List<RunEvent> events = take();
    Caller reader = caller.get();
    Map<Long, Boolean> isReadable = new HashMap<>();
    events.removeIf(
        event -> !isReadable.computeIfAbsent(event.runId(), runId -> mayRead(reader, runId)));
    return events;
  }

  private boolean mayRead(Caller caller, long runId) {
    try {
      access.run(caller, runId, Right.READ);
      return true;
    } catch (RefusedException refusal) {
      if (refusal.kind() == RefusedException.Kind.UNAVAILABLE) {
        throw refusal;
      }
      return false;
    }
  }

  @Override
  public void close() {
    subscription.close();
    drop();
  }
}
