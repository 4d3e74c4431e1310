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
   * Makes a change that has a result, and stores its audit entry in the same transaction. The
   * factory receives the id or the version number that the change created.
   */
  <T> T record(LongFunction<AuditLog.Entry> entryFactory, Supplier<T> change) {
    return audit.with(entryFactory, change);
  }

  AuditLog.Entry entry(Caller caller, long projectId, String type, String message) {
    return AuditLog.Entry.of(clock.millis(), caller.name(), projectId, type, message);
  }
}
