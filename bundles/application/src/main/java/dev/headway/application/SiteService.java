package dev.headway.application;

import dev.headway.auth.access.Caller;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.user.Right;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.run.WorkerView;
import dev.headway.internal.store.AuditLog;
import dev.headway.internal.store.Outbox;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import java.util.List;
import java.util.OptionalLong;

/** Server-wide operations: the list of workers, admission of runs, the audit log and the outbox. */
public final class SiteService {
  private final AccessControl access;
  private final AuditRecorder auditor;
  private final JobSubmissionProtocol tracker;
  private final ProjectReader reader;
  private final AuditLog audit;
  private final Outbox outbox;

  SiteService(AccessControl access, BackendServices services) {
    this.access = access;
    this.auditor = services.auditor();
    this.tracker = services.tracker();
    this.reader = services.reader();
    this.audit = services.audit();
    this.outbox = services.outbox();
  }

  public List<WorkerView> workers() {
    return tracker.workers();
  }

  public List<JobTypeDescription> jobTypes() {
    return tracker.jobTypes();
  }

  /** Returns the JSON Schema of flow files, for the job types that the workers offer. */
  public String flowSchema() {
    return reader.flowSchema(jobTypes());
  }

  public boolean isAdmitting() {
    return tracker.isAdmitting();
  }

  public void setAdmitting(Caller caller, boolean admitting) {
    requireAdmin(caller);
    auditor.record(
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
