package dev.headway.jobtracker.commit;

import dev.headway.core.project.ProjectVersion;
import dev.headway.core.run.Status;
import dev.headway.internal.log.LogLine;
import dev.headway.internal.run.JobControl;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.store.RunRecord;
import dev.headway.jobtracker.graph.Node;
import dev.headway.jobtracker.run.Effect;
import dev.headway.jobtracker.run.JobState;
import dev.headway.jobtracker.run.Run;
import java.util.Optional;

/** Builds the lines of a run's own log. */
public final class RunLogLines {
  private RunLogLines() {}

  static LogLine submitted(Run run) {
    ProjectVersion project = run.graph().version();
    RunRecord.Submission submission = run.submission();
    return new LogLine(
        LogLine.Level.INFO,
        "Run "
            + run.key().id()
            + " of "
            + project.projectName()
            + ", version "
            + project.version()
            + ", submitted by "
            + submission.user()
            + "; on failure: "
            + submission.options().failureAction().requestName()
            + "."
            + (submission.lineage().parent() < 0
                ? ""
                : " It is a retry of run " + submission.lineage().parent() + ".")
            + (submission.lineage().caller() < 0
                ? ""
                : " It was started by job %s of run %d."
                    .formatted(submission.lineage().callerJob(), submission.lineage().caller())));
  }

  public static LogLine controlRequested(String user, RunControl control) {
    String action =
        switch (control) {
          case PAUSE -> "pause the run";
          case RESUME -> "resume the run";
          case CANCEL -> "cancel the run";
          case RETRY -> "retry the failed jobs";
        };
    return new LogLine(LogLine.Level.INFO, user + " asked to " + action + ".");
  }

  public static LogLine controlRequested(String user, JobControl control, String nestedId) {
    String action =
        switch (control) {
          case KILL -> "kill " + nestedId;
          case RERUN -> "run again from " + nestedId;
          case SUCCEED -> "mark " + nestedId + " as succeeded";
        };
    return new LogLine(LogLine.Level.INFO, user + " asked to " + action + ".");
  }

  public static LogLine versionChanged(Run run) {
    return new LogLine(
        LogLine.Level.INFO, "The run goes on with version " + run.submission().version() + ".");
  }

  public static LogLine staysOnOldVersion(Run run, int latest) {
    return new LogLine(
        LogLine.Level.WARN,
        "The run stays on version %d, although version %d has been uploaded."
            .formatted(run.submission().version(), latest));
  }

  public static LogLine placed(JobState job, String worker) {
    return new LogLine(
        LogLine.Level.INFO, "Job " + job.node().nestedId() + " is on worker " + worker + ".");
  }

  /**
   * Returns the log line for a status change, or empty for the routine changes that every job goes
   * through before it gets a slot.
   */
  static Optional<LogLine> line(Effect.Changed change) {
    Node node = change.job().node();
    String reason = change.reason();
    if (change.status() == Status.PREPARING
        || (change.status() == Status.QUEUED && change.from() == Status.READY)) {
      return Optional.empty();
    }
    String subject =
        node.isTop() ? "The run" : (node.isFlow() ? "Flow " : "Job ") + node.nestedId();
    String description =
        change.status() == Status.QUEUED
            ? " failed, and is QUEUED for retry " + change.attempt()
            : " is " + change.status();
    LogLine.Level level =
        change.status() == Status.FAILED
            ? LogLine.Level.ERROR
            : reason == null ? LogLine.Level.INFO : LogLine.Level.WARN;
    return Optional.of(
        new LogLine(level, subject + description + (reason == null ? "." : ". " + reason)));
  }
}
