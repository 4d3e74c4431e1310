package dev.headway.application;

import static java.util.Objects.requireNonNullElse;

import dev.headway.auth.access.Caller;
import dev.headway.core.RefusedException;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.tracker.Deferrals;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Lists and decides the jobs that wait for a person. An approver needs no right on the job's
 * project, and sees only the question.
 */
public final class ApprovalService {
  private static final int MAX_COMMENT_LENGTH = 1000;

  /** A job that waits for approval, as one caller sees it. */
  public record VisibleApproval(
      Deferrals.PendingApproval pending, Project project, boolean mayDecide, boolean mayRead) {}

  private final AccessControl access;
  private final AuditRecorder auditor;
  private final ProjectCatalog catalog;
  private final JobSubmissionProtocol tracker;
  private final Deferrals deferrals;

  ApprovalService(AccessControl access, BackendServices services) {
    this.access = access;
    this.auditor = services.auditor();
    this.catalog = services.catalog();
    this.tracker = services.tracker();
    this.deferrals = services.deferrals();
  }

  /** Returns the approvals that the caller may decide or read, oldest first. */
  public List<VisibleApproval> list(Caller caller) {
    return visible(caller, deferrals.approvals().stream());
  }

  private List<VisibleApproval> visible(
      Caller caller, Stream<Deferrals.PendingApproval> approvals) {
    Map<Long, Optional<Project>> projects = new HashMap<>();
    return approvals
        .flatMap(
            pending ->
                projects.computeIfAbsent(pending.projectId(), catalog::find).stream()
                    .map(
                        project ->
                            new VisibleApproval(
                                pending,
                                project,
                                pending.mayBeDecidedBy(caller.user(), project.rules()),
                                AccessControl.canRead(caller, project))))
        .filter(approval -> approval.mayDecide() || approval.mayRead())
        .toList();
  }

  public void decide(
      Caller caller, long runId, String nestedId, boolean isApproved, String comment) {
    access.refuseCrossSite(caller);
    NameCheck.checkLength("A comment", comment, MAX_COMMENT_LENGTH);
    List<VisibleApproval> ofRun =
        visible(
            caller,
            deferrals.approvals().stream()
                .filter(pending -> pending.attempt().run().id() == runId));
    VisibleApproval approval =
        ofRun.stream()
            .filter(any -> any.pending().nestedId().equals(nestedId) && any.mayDecide())
            .findFirst()
            .orElseThrow(() -> refusal(caller, runId, nestedId, ofRun));
    String text = comment.replaceAll("\\p{Cntrl}+", " ").strip();
    auditor.record(
        caller,
        approval.project().id(),
        "APPROVAL",
        "%s job %s of run %d%s"
            .formatted(
                isApproved ? "Approved" : "Rejected",
                nestedId,
                runId,
                text.isEmpty() ? "." : ": " + text),
        () ->
            deferrals.decide(
                approval.pending().attempt(),
                new Deferrals.Verdict(isApproved, caller.name(), text)));
  }

  private RefusedException refusal(
      Caller caller, long runId, String nestedId, List<VisibleApproval> ofRun) {
    List<String> waiting = ofRun.stream().map(approval -> approval.pending().nestedId()).toList();
    if (waiting.contains(nestedId)) {
      return RefusedException.forbidden(
          "%s is not an approver of %s, and lacks the right EXECUTE on its project."
              .formatted(caller.name(), nestedId));
    }
    if (!waiting.isEmpty()) {
      return RefusedException.notFound(
          "No job named '%s' waits for approval in run %d. These do: %s."
              .formatted(
                  nestedId,
                  runId,
                  String.join(
                      ", ",
                      waiting.subList(0, Math.min(waiting.size(), OverviewService.MAX_ITEMS)))));
    }
    if (catalog
        .find(tracker.summary(runId).projectId())
        .filter(project -> AccessControl.canRead(caller, project))
        .isEmpty()) {
      return RefusedException.forbidden(
          "No job of run %d waits for the approval of %s.".formatted(runId, caller.name()));
    }
    return tracker
        .run(runId)
        .flow()
        .jobs()
        .filter(job -> job.nestedId().equals(nestedId))
        .findFirst()
        .map(
            job ->
                RefusedException.conflict(
                    "%s does not wait for approval: it is %s. %s"
                        .formatted(nestedId, job.status(), requireNonNullElse(job.reason(), ""))
                        .strip()))
        .orElseGet(
            () ->
                RefusedException.notFound(
                    "Run %d has no job named '%s'.".formatted(runId, nestedId)));
  }
}
