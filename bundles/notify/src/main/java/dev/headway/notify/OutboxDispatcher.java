package dev.headway.notify;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.notice.UndeliverableException;
import dev.headway.internal.notice.Notice;
import dev.headway.internal.settings.NotificationSettings;
import dev.headway.internal.store.AuditLog;
import dev.headway.internal.store.Outbox;
import dev.headway.internal.thread.ResilientLoop;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Delivers the notices in the outbox, and retries those that fail. Each receiver gets one notice at
 * a time, so a slow receiver delays only its own notices.
 */
final class OutboxDispatcher implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(OutboxDispatcher.class);
  private static final int MAX_CONCURRENT_DELIVERIES = 32;
  private static final long MAX_SLEEP_MILLIS = 10_000;
  private static final Duration MAX_DELAY = Duration.ofHours(1);

  /** Sends a notice to its receiver. */
  interface Delivery {
    void send(Notice notice) throws IOException, InterruptedException, UndeliverableException;
  }

  private final Outbox outbox;
  private final AuditLog audit;
  private final Delivery delivery;
  private final Clock clock;
  private final Duration firstDelay;
  private final int maxTries;
  private final Set<String> busyReceivers = ConcurrentHashMap.newKeySet();
  private final Semaphore wakeUps = new Semaphore(0);
  private final ExecutorService threads =
      Executors.newCachedThreadPool(task -> new Thread(task, "notify"));

  OutboxDispatcher(Settings settings, Outbox outbox, AuditLog audit, Delivery delivery) {
    this.outbox = outbox;
    this.audit = audit;
    this.delivery = delivery;
    this.clock = settings.clock();
    this.firstDelay = NotificationSettings.RETRY_DELAY.from(settings);
    this.maxTries = NotificationSettings.MAX_TRIES.from(settings);
    outbox.onAdded(wakeUps::release);
    threads.execute(this::dispatch);
  }

  private void dispatch() {
    ResilientLoop.repeatMonitored(
        ResilientLoop.STORE_STALL_TIMEOUT,
        () -> {
          wakeUps.tryAcquire(startDue(), TimeUnit.MILLISECONDS);
          wakeUps.drainPermits();
          return true;
        },
        fault ->
            LOG.error(
                "Delivering notices failed with an internal error. The outbox will be read again.",
                fault));
  }

  /**
   * Starts the deliveries that are due. Returns how many milliseconds to sleep, unless a notice is
   * added or a delivery ends first.
   */
  private long startDue() {
    // Copy the set before reading the entries. Otherwise an entry whose delivery ends in between
    // would be sent twice.
    Set<String> busy = new HashSet<>(busyReceivers);
    long now = clock.millis();
    try {
      for (Outbox.Entry entry : outbox.due(now)) {
        if (busy.size() < MAX_CONCURRENT_DELIVERIES && busy.add(entry.receiver())) {
          busyReceivers.add(entry.receiver());
          threads.execute(() -> process(entry));
        }
      }
      return Math.min(MAX_SLEEP_MILLIS, outbox.nextDueTime(now) - now);
    } catch (RefusedException e) {
      LOG.warn("The outbox cannot be read at present. {}", e.getMessage());
      return MAX_SLEEP_MILLIS;
    }
  }

  private void process(Outbox.Entry entry) {
    try {
      Optional<Notice> notice = whenStoreIsUp(() -> outbox.read(entry.id()));
      Runnable result =
          notice.isPresent()
              ? deliver(entry, notice.get())
              : () -> giveUp(entry, -1, "It was encrypted with another key.");
      whenStoreIsUp(
          () -> {
            result.run();
            return entry;
          });
    } catch (InterruptedException stopping) {
      // The notice stays in the outbox, and is sent again after the next start.
    } finally {
      busyReceivers.remove(entry.receiver());
      wakeUps.release();
    }
  }

  /** Sends a notice, and returns a task that stores the outcome. */
  private Runnable deliver(Outbox.Entry entry, Notice notice) throws InterruptedException {
    try {
      delivery.send(notice);
      return () -> outbox.remove(entry.id());
    } catch (UndeliverableException e) {
      return () -> giveUp(entry, notice.projectId(), String.valueOf(e.getMessage()));
    } catch (IOException | RuntimeException | LinkageError e) {
      String error =
          e instanceof IOException && e.getMessage() != null
              ? e.getMessage()
              : e.getClass().getSimpleName();
      int tries = entry.tries() + 1;
      return tries >= maxTries
          ? () ->
              giveUp(
                  entry,
                  notice.projectId(),
                  "It failed %d times, the last with: %s".formatted(tries, error))
          : () -> outbox.postpone(entry.id(), clock.millis() + delayAfter(tries), error);
    }
  }

  private long delayAfter(int tries) {
    return Math.min(MAX_DELAY.toMillis(), firstDelay.toMillis() << Math.min(20, tries - 1));
  }

  /**
   * Removes the notice, and records the failure in the project's audit log, where its owners can
   * see it.
   */
  private void giveUp(Outbox.Entry entry, long projectId, String why) {
    String message = "A notice for %s was not delivered. %s".formatted(entry.receiver(), why);
    audit.with(
        AuditLog.Entry.of(clock.millis(), "headway", projectId, "NOTICE", message),
        () -> outbox.remove(entry.id()));
    LOG.warn("{}", message);
  }

  /**
   * Retries the work until the store is available. The receiver stays busy meanwhile, so a notice
   * that cannot be removed from the outbox is not sent repeatedly.
   */
  private static <T> T whenStoreIsUp(Supplier<T> work) throws InterruptedException {
    while (true) {
      try {
        return work.get();
      } catch (RefusedException e) {
        Thread.sleep(MAX_SLEEP_MILLIS);
      }
    }
  }

  @Override
  public void close() {
    outbox.onAdded(() -> {});
    threads.shutdownNow();
  }
}
