package dev.headway.core.store;

import dev.headway.core.run.Lineage;
import dev.headway.core.run.Occasion;
import dev.headway.core.run.RunOptions;
import dev.headway.core.run.RunSummary;
import dev.headway.core.run.Status;
import dev.headway.core.worker.RunKey;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A run: what was asked for, which never changes, and how far it has come. */
public record RunRecord(Submission submission, Progress progress) {

  /** What was asked for. */
  public record Submission(
      RunKey key,
      String uuid,
      long projectId,
      int version,
      String flow,
      String user,
      RunOptions options,
      Lineage lineage,
      Occasion occasion) {}

  /**
   * How far the run has come.
   *
   * @param updateTime higher with each change, even within one millisecond
   * @param worker the one that has the run's directory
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
