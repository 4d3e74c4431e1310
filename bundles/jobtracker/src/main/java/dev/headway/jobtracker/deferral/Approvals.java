package dev.headway.jobtracker.deferral;

import static java.util.Objects.requireNonNull;

import dev.headway.core.RefusedException;
import dev.headway.core.run.Status;
import dev.headway.internal.log.LogLine;
import dev.headway.internal.secret.JobOutputs;
import dev.headway.internal.tracker.Deferrals;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtracker.fault.RunFault;
import dev.headway.jobtracker.notice.RunNotices;
import dev.headway.jobtracker.run.DeferredJob;
import dev.headway.jobtracker.run.FailurePolicy;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Asks people to approve jobs, and applies their answers. */
public record Approvals(DeferredAttempts attempts, RunNotices notices) {
  /**
   * Whom to mail.
   *
   * @param warnings about approvers who cannot be told
   */
  public record Recipients(List<String> addresses, List<String> warnings) {}

  public List<Deferrals.PendingApproval> pending() {
    return attempts.jobs().all().stream()
        .filter(job -> job.job().status() == Status.RUNNING)
        .flatMap(
            job ->
                Stream.ofNullable(job.work().approval())
                    .map(
                        approval ->
                            new Deferrals.PendingApproval(
                                job.id(),
                                job.run().submission().projectId(),
                                job.run().submission().flow(),
                                job.job().node().nestedId(),
                                job.record().startTime(),
                                approval)))
        .sorted(Comparator.comparingLong(Deferrals.PendingApproval::since))
        .toList();
  }

  /** Writes the notices, in the same transaction as the record that they have been written. */
  public void announce(AttemptId attempt, Recipients recipients) {
    attempts.ifUnprepared(
        attempt,
        job -> {
          attempts.update(job, job.work().announced());
          recipients.warnings().forEach(warning -> attempts.log(job, LogLine.Level.WARN, warning));
          String message = requireNonNull(job.work().approval()).message();
          notices.askForApproval(
              job.run(),
              DeferralReasons.sentence(
                  "Job %s waits for approval%s"
                      .formatted(
                          job.job().node().nestedId(), message.isBlank() ? "" : ": " + message)),
              recipients.addresses(),
              attempts.batch().now(),
              attempts.batch().changes().sink(job.run()));
        });
  }

  /** A rejection is not retried, because that would only ask again. */
  public void decide(AttemptId attempt, Deferrals.Verdict verdict) {
    DeferredJob job =
        attempts
            .jobs()
            .findWaiting(attempt)
            .orElseThrow(() -> RefusedException.conflict("The job no longer waits for approval."));
    String reason = DeferralReasons.decided(verdict);
    Map<String, String> outputs = new HashMap<>();
    Map.of("approved_by", verdict.user(), "approval_comment", verdict.comment())
        .forEach(
            (key, value) -> outputs.putAll(Map.of(key, value, JobOutputs.dataMarker(key), "")));
    RunFault.guard(
        job.run(),
        () ->
            attempts.end(
                job,
                verdict.isApproved()
                    ? new Outcome(Outcome.Kind.SUCCEEDED, null, reason, outputs)
                    : Outcome.failed(null, reason),
                FailurePolicy::withoutRetries));
  }
}
