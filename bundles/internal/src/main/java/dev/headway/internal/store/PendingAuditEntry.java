package dev.headway.internal.store;

import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The audit entry for the change that this thread is making. The store takes it into the
 * transaction that makes the change, so that the two are kept or lost together. The services in
 * between need not know of it.
 */
public final class PendingAuditEntry {
  private static final ThreadLocal<@Nullable PendingAuditEntry> CURRENT = new ThreadLocal<>();

  private final LongFunction<AuditLog.Entry> draft;
  private volatile boolean isTaken;

  PendingAuditEntry(LongFunction<AuditLog.Entry> draft) {
    this.draft = draft;
  }

  /** For a change that makes nothing with a number. */
  public static Optional<AuditLog.Entry> take() {
    return take(-1);
  }

  /**
   * Whoever takes it must store it with the change, or fail.
   *
   * @param made the id or the version that the change has given out
   */
  public static Optional<AuditLog.Entry> take(long made) {
    PendingAuditEntry pending = CURRENT.get();
    return pending == null ? Optional.empty() : pending.claim(made);
  }

  /** Lets another thread make the change, while this one waits for it. */
  public static Runnable carriedTo(Runnable change) {
    PendingAuditEntry pending = CURRENT.get();
    return () ->
        during(
            pending,
            () -> {
              change.run();
              return true;
            });
  }

  Optional<AuditLog.Entry> claim(long made) {
    boolean wasTaken = isTaken;
    isTaken = true;
    return wasTaken ? Optional.empty() : Optional.of(draft.apply(made));
  }

  static <T> T during(@Nullable PendingAuditEntry pending, Supplier<T> change) {
    PendingAuditEntry outer = CURRENT.get();
    CURRENT.set(pending);
    try {
      return change.get();
    } finally {
      CURRENT.set(outer);
    }
  }
}
