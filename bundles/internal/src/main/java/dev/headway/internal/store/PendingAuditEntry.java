package dev.headway.internal.store;

import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The audit entry for the change that this thread is making, held in a thread-local. The store
 * writes it in the transaction that makes the change, so that both are committed or neither is. The
 * services in between do not need to pass it along.
 */
public final class PendingAuditEntry {
  private static final ThreadLocal<@Nullable PendingAuditEntry> CURRENT = new ThreadLocal<>();

  private final LongFunction<AuditLog.Entry> entryFactory;
  private volatile boolean isTaken;

  PendingAuditEntry(LongFunction<AuditLog.Entry> entryFactory) {
    this.entryFactory = entryFactory;
  }

  /** Takes the entry for a change that creates no id or version number. */
  public static Optional<AuditLog.Entry> take() {
    return take(-1);
  }

  /**
   * Takes this thread's pending entry, if it has not been taken. The caller must store it with the
   * change, or fail.
   *
   * @param createdId the id or version number that the change created
   */
  public static Optional<AuditLog.Entry> take(long createdId) {
    PendingAuditEntry pending = CURRENT.get();
    return pending == null ? Optional.empty() : pending.claim(createdId);
  }

  /**
   * Wraps a change so that it sees this thread's pending entry when it runs on another thread. This
   * thread must wait for the change.
   */
  public static Runnable propagateTo(Runnable change) {
    PendingAuditEntry pending = CURRENT.get();
    return () ->
        runWith(
            pending,
            () -> {
              change.run();
              return true;
            });
  }

  Optional<AuditLog.Entry> claim(long createdId) {
    boolean wasTaken = isTaken;
    isTaken = true;
    return wasTaken ? Optional.empty() : Optional.of(entryFactory.apply(createdId));
  }

  static <T> T runWith(@Nullable PendingAuditEntry pending, Supplier<T> change) {
    PendingAuditEntry outer = CURRENT.get();
    CURRENT.set(pending);
    try {
      return change.get();
    } finally {
      CURRENT.set(outer);
    }
  }
}
