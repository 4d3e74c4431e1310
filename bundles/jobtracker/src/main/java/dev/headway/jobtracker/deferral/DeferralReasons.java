package dev.headway.jobtracker.deferral;

import dev.headway.core.Durations;
import dev.headway.core.Times;
import dev.headway.internal.tracker.Deferrals;
import dev.headway.internal.worker.DeferredWork;
import dev.headway.jobtracker.run.DeferredJob;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;

/** Says what a deferred job waits for. */
final class DeferralReasons {
  private static final int MAX_LENGTH = 2000;

  private DeferralReasons() {}

  static String waiting(DeferredJob job) {
    return sentence("Waiting " + subject(job));
  }

  static String timedOut(DeferredJob job) {
    return sentence(
        "It ran past its timeout of %s while it waited %s"
            .formatted(
                Durations.format(Duration.ofMillis(job.work().timeoutMillis())), subject(job)));
  }

  static String decided(Deferrals.Verdict verdict) {
    return sentence(
        (verdict.isApproved() ? "Approved by " : "Rejected by ")
            + verdict.user()
            + (verdict.comment().isBlank() ? "" : ": " + verdict.comment()));
  }

  private static String subject(DeferredJob job) {
    DeferredWork work = job.work();
    if (work.condition() != null) {
      return "for " + job.missing().orElse("its condition to be checked");
    }
    if (work.approval() != null) {
      List<String> approvers = work.approval().approvers();
      return "for approval by "
          + (approvers.isEmpty() ? "" : String.join(", ", approvers) + " or ")
          + "someone with EXECUTE"
          + (work.approval().message().isBlank() ? "" : ": " + work.approval().message());
    }
    if (work.call() != null) {
      String flow =
          (work.call().project().isEmpty() ? "" : work.call().project() + "/") + work.call().flow();
      return work.calledRun() < 0
          ? "for a run of %s to be started".formatted(flow)
          : "for run %d of %s".formatted(work.calledRun(), flow);
    }
    return "until "
        + Times.format(job.wakeTime(), ZoneId.of(job.run().submission().occasion().zone()));
  }

  /** A reason is one line, and PostgreSQL cannot store NUL. */
  static String sentence(String text) {
    String line = text.replaceAll("\\p{Cntrl}+", " ").strip();
    return line.length() > MAX_LENGTH
        ? line.substring(0, MAX_LENGTH) + "..."
        : line + (line.matches(".*[.?!]") ? "" : ".");
  }
}
