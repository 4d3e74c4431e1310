package dev.headway.internal.store;

import dev.headway.core.run.Occasion;
import dev.headway.core.run.Status;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.run.Lineage;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.RunSummary;
import dev.headway.internal.run.Sla;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A stored run: what was submitted, and its progress. */
public record RunRecord(Submission submission, Progress progress) {

  /**
   * What was submitted. Only its version ever changes.
   *
   * @param firstVersion the version that the run was submitted on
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
    /** Whether a retry has moved the run to a newer version. */
    public boolean hasMoved() {
      return version != firstVersion;
    }

    /** Returns a copy whose first version is the current version. */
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
   * The progress of a run.
   *
   * @param updateTime increases with each change, even within one millisecond
   * @param worker the worker that has the run's directory
   * @param directorySince when the run last lost its directory, or -1. The files of jobs that
   *     started before then are gone
   * @param logLength the length of the run's own log
   * @param retriedAs the run that its flow-level retry started, or -1
   * @param breaches identifies the SLA rules that have been broken and acted on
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
      Set<String> breaches) {
    /** Returns the key in {@code breaches} for an attempt's breach of the rule at an index. */
    public static String breachKey(int rule, int attempt) {
      return rule + ":" + attempt;
    }

    private boolean hasBroken(int rule) {
      return breaches.stream().anyMatch(key -> key.startsWith(rule + ":"));
    }
  }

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
        brokenSlas());
  }

  private List<Sla.Rule> brokenSlas() {
    List<Sla.Rule> rules = submission.options().sla().rules();
    return IntStream.range(0, rules.size())
        .filter(progress::hasBroken)
        .mapToObj(rules::get)
        .toList();
  }
}
