package dev.headway.application;

import dev.headway.auth.access.Caller;
import dev.headway.internal.store.AuditLog;
import java.time.Clock;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/** Makes changes together with their entries in the audit log. */
record AuditRecorder(AuditLog audit, Clock clock) {
  /** Makes the change. Its audit entry is stored in the same transaction. */
  void record(Caller caller, long projectId, String type, String message, Runnable change) {
    audit.with(entry(caller, projectId, type, message), change);
  }

  void record(AuditLog.Entry entry, Runnable change) {
    audit.with(entry, change);
  }

  /**
   * Likewise, with a result. The draft is given the id or the version that the change gives out.
   */
  <T> T record(LongFunction<AuditLog.Entry> draft, Supplier<T> change) {
    return audit.with(draft, change);
  }

  AuditLog.Entry entry(Caller caller, long projectId, String type, String message) {
    return AuditLog.Entry.of(clock.millis(), caller.name(), projectId, type, message);
  }
}
