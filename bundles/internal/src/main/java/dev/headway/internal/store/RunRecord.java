package dev.headway.internal.store;

import dev.headway.core.run.Occasion;
import dev.headway.core.run.Status;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.run.Lineage;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.RunSummary;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A run: what was asked for, and how far it has come. */
public record RunRecord(Submission submission, Progress progress) {

  /**
   * What was asked for. Only its version ever changes.
   *
   * @param firstVersion the version that it was submitted on
   */
  public record Submission(
      RunKey key,
      String uuid,
      long projectId,
      int version,
      int firstVersion,
      String flow,
      String user,
      RunOptions options,
      Lineage lineage,
      Occasion occasion) {
    /** Whether a retry has moved it to a newer version. */
    public boolean hasMoved() {
      return version != firstVersion;
    }

    /** As if it had been submitted on the version that it is on. */
    public Submission asNew() {
      return new Submission(
          key, uuid, projectId, version, version, flow, user, options, lineage, occasion);
    }

    public Submission movedTo(int newer) {
      return new Submission(
          key, uuid, projectId, newer, firstVersion, flow, user, options, lineage, occasion);
    }
  }

  /**
   * How far the run has come.
   *
   * @param updateTime higher with each change, even within one millisecond
   * @param worker the one that has the run's directory
   * @param directorySince when the run last lost its directory, or -1. The files of jobs that
   *     started before then are gone
   * @param logLength of the run's own log
   * @param retriedAs the run that its flow-level retry started, or -1
   * @param breaches names for the SLA rules that have been acted on
   */
  public record Progress(
      Status status,
      long startTime,
      long endTime,
      long updateTime,
      @Nullable String reason,
      @Nullable String worker,
      long directorySince,
      long logLength,
      long retriedAs,
      Set<String> breaches) {}

  public long id() {
    return submission.key().id();
  }

  public RunSummary summary() {
    return new RunSummary(
        id(),
        submission.projectId(),
        submission.version(),
        submission.flow(),
        submission.user(),
        submission.key().submitTime(),
        progress.status(),
        progress.startTime(),
        progress.endTime(),
        progress.reason(),
        submission.options(),
        submission.lineage(),
        progress.retriedAs(),
        submission.occasion(),
        !progress.breaches().isEmpty());
  }
}
