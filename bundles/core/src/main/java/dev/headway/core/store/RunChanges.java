package dev.headway.core.store;

import dev.headway.core.notice.Notice;
import dev.headway.core.run.AttemptProperties;
import dev.headway.core.trigger.Tick;
import dev.headway.core.worker.AttemptId;
import java.util.List;
import java.util.Map;

/**
 * What one transaction writes. A record replaces the one with the same key.
 *
 * @param submissions the runs that are new; each is also in {@code runs}
 */
public record RunChanges(
    List<RunRecord> submissions,
    List<RunRecord> runs,
    List<JobRecord> jobs,
    List<AttemptRecord> attempts,
    List<LogAppend> logs,
    List<Notice> notices,
    List<Tick> ticks,
    List<PlanRecord> plans,
    Map<AttemptId, AttemptProperties> properties,
    List<AuditLog.Entry> audit) {
  /** With no plans, properties or audit entries. */
  public RunChanges(
      List<RunRecord> submissions,
      List<RunRecord> runs,
      List<JobRecord> jobs,
      List<AttemptRecord> attempts,
      List<LogAppend> logs,
      List<Notice> notices,
      List<Tick> ticks) {
    this(submissions, runs, jobs, attempts, logs, notices, ticks, List.of(), Map.of(), List.of());
  }

  /** Text for the end of a log, which is {@code offset} bytes long. */
  public record LogAppend(LogKey log, long offset, String text) {}

  public boolean isEmpty() {
    return runs.isEmpty()
        && jobs.isEmpty()
        && attempts.isEmpty()
        && logs.isEmpty()
        && notices.isEmpty()
        && ticks.isEmpty()
        && plans.isEmpty()
        && properties.isEmpty()
        && audit.isEmpty();
  }
}
