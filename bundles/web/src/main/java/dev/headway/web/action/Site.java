package dev.headway.web.action;

import dev.headway.core.run.JobSubmissionProtocol;
import dev.headway.core.run.WorkerView;
import dev.headway.core.store.AuditLog;
import dev.headway.core.store.Outbox;
import dev.headway.core.user.Right;
import dev.headway.web.login.Caller;
import java.util.List;
import java.util.OptionalLong;

/** The server as a whole. */
public final class Site {
  private final Access access;
  private final JobSubmissionProtocol tracker;
  private final AuditLog audit;
  private final Outbox outbox;

  Site(Access access, Actions.Services services) {
    this.access = access;
    this.tracker = services.tracker();
    this.audit = services.audit();
    this.outbox = services.outbox();
  }

  public List<WorkerView> workers() {
    return tracker.workers();
  }

  public boolean isAdmitting() {
    return tracker.isAdmitting();
  }

  public void setAdmitting(Caller caller, boolean admitting) {
    requireAdmin(caller);
    access.record(
        caller,
        -1,
        "SERVER",
        admitting ? "Let runs begin." : "Stopped runs from beginning.",
        () -> tracker.setAdmitting(admitting));
  }

  public void requireAdmin(Caller caller) {
    access.require(caller, Right.ADMIN);
  }

  public List<AuditLog.Entry> audit(Caller caller, long before, int limit) {
    requireAdmin(caller);
    return audit.list(OptionalLong.empty(), before, 0, limit);
  }

  public List<Outbox.Entry> outbox(Caller caller, long after, int limit) {
    requireAdmin(caller);
    return outbox.list(after, limit);
  }
}
