package dev.headway.internal.store;

import dev.headway.internal.notice.Notice;
import dev.headway.internal.project.AttemptProperties;
import dev.headway.internal.trigger.Tick;
import dev.headway.internal.worker.AttemptId;
import java.util.List;
import java.util.Map;

/**
 * Everything that one transaction of the JobTracker writes. A record replaces the stored one with
 * the same key.
 *
 * @param submissions the runs that are new; each is also in {@code runs}
 * @param lastLogLines the lines to append to the logs of attempts that no worker writes to any
 *     more, because they are lost or deferred
 */
public record RunChanges(
    List<RunRecord> submissions,
    List<RunRecord> runs,
    List<JobRecord> jobs,
    List<AttemptRecord> attempts,
    List<RunLogText> runLogs,
    Map<AttemptId, String> lastLogLines,
    List<Notice> notices,
    List<Tick> ticks,
    List<PlanRecord> plans,
    Map<AttemptId, AttemptProperties> properties,
    List<AuditLog.Entry> audit) {

  /** Text to append to a run's own log, which is currently {@code offset} bytes long. */
  public record RunLogText(long runId, long offset, String text) {}

  public boolean isEmpty() {
    return runs.isEmpty()
        && jobs.isEmpty()
        && attempts.isEmpty()
        && runLogs.isEmpty()
        && lastLogLines.isEmpty()
        && notices.isEmpty()
        && ticks.isEmpty()
        && plans.isEmpty()
        && properties.isEmpty()
        && audit.isEmpty();
  }
}
