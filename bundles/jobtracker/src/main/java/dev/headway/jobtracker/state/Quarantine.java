package dev.headway.jobtracker.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.RefusedException;
import dev.headway.core.run.Control;
import dev.headway.core.run.LogLine;
import dev.headway.core.run.RunEvent;
import dev.headway.core.run.Status;
import dev.headway.core.store.JobRecord;
import dev.headway.core.store.LogKey;
import dev.headway.core.store.RunChanges;
import dev.headway.core.store.RunRecord;
import dev.headway.core.store.StoredRun;
import dev.headway.jobtracker.notice.Notices;
import dev.headway.jobtracker.run.Run;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The runs that the tracker leaves alone because work for them throws. Their processes go on and
 * their workers keep the results. All that is done to one here is done to its records, by no rule
 * of runs.
 */
final class Quarantine {
  private static final Logger LOG = LoggerFactory.getLogger(Quarantine.class);

  private final Tracker tracker;
  private final Tracker.Parts parts;
  private final Faults faults;
  private final LiveRuns runs;
  private final Notices notices;
  private final Map<Long, String> reasons = new TreeMap<>();

  /** As this tracker has last written them. One that cannot even be read has none. */
  private final Map<Long, RunRecord> records = new HashMap<>();

  private boolean hasReleased;

  Quarantine(Tracker tracker, Tracker.Parts parts, Faults faults, LiveRuns runs, Notices notices) {
    this.tracker = tracker;
    this.parts = parts;
    this.faults = faults;
    this.runs = runs;
    this.notices = notices;
  }

  /** Takes a stored run that has not ended, if it has a fault. */
  boolean takes(long runId) {
    String cause = faults.of(runId).orElse(null);
    if (cause == null) {
      return false;
    }
    String reason =
        "The run is quarantined, since the JobTracker met a fault of its own in it (%s): resume it to try again, or kill it."
            .formatted(cause);
    reasons.put(runId, reason);
    ifPossible(
        runId,
        () -> {
          RunRecord record = parts.store().run(runId).orElseThrow();
          records.put(runId, record);
          runs.quarantine(record.submission());
          if (faults.isFresh(runId)) {
            rewrite(
                record, record.progress().status(), record.progress().reason(), reason, List.of());
            Run run = Run.restore(load(runId), parts.graphs().apply(record.submission()));
            notices.alert(
                run,
                reason,
                tracker.now(),
                new Notices.Sink(tracker.transaction()::save, warning -> {}));
          }
        });
    return true;
  }

  /** Whatever made the run throw may do so here too. */
  private static void ifPossible(long runId, Runnable work) {
    try {
      RunFault.guard(runId, work);
    } catch (RunFault fault) {
      LOG.warn("Run {} cannot be read whole. {}", runId, fault.getMessage());
    }
  }

  private StoredRun load(long runId) {
    return parts.store().load(runId, -1).orElseThrow();
  }

  Set<Long> ids() {
    return reasons.keySet();
  }

  Optional<String> reason(long runId) {
    return Optional.ofNullable(reasons.get(runId));
  }

  /** Whether a run has left it, which takes a new tracker. */
  boolean hasReleased() {
    return hasReleased;
  }

  /**
   * Refuses a control of a run that is here, and of an ended one for which that control has thrown.
   */
  void refuseControl(long runId) {
    if (faults.of(runId).isPresent() || reasons.containsKey(runId)) {
      throw RefusedException.conflict(
          reason(runId)
              .orElse(
                  "The JobTracker met a fault of its own in run %d, and changed nothing. Its log has the details."
                      .formatted(runId)));
    }
  }

  /** False if the run is not here, or this is no way out. */
  boolean control(ControlRequest request, Control control) {
    RunRecord record = records.get(request.runId());
    if (record == null || (control != Control.CANCEL && control != Control.RESUME)) {
      return false;
    }
    if (control == Control.CANCEL) {
      end(
          record,
          "%s ended the run while it was quarantined. Its workers are told to stop its processes."
              .formatted(request.user()));
    } else {
      rewrite(
          record,
          record.progress().status(),
          record.progress().reason(),
          request.user() + " took the run out of quarantine.",
          List.of());
    }
    records.remove(record.id());
    faults.remove(record.id());
    hasReleased = true;
    return true;
  }

  /** It fails, since KILLED would say that its processes are gone. */
  private void end(RunRecord record, String reason) {
    long updateTime = updateTime(record);
    ForcedEnd end = new ForcedEnd(reason, tracker.now(), updateTime);
    List<JobRecord> jobs = new ArrayList<>();
    ifPossible(
        record.id(),
        () -> {
          StoredRun stored = load(record.id());
          jobs.addAll(end.ofStarted(stored));
          end.ofAttempts(stored, parts.store(), tracker.transaction());
          jobs.addAll(end.ofUnstarted(stored, parts.graphs().apply(record.submission())));
        });
    rewrite(record, Status.FAILED, reason, reason, jobs);
    tracker.transaction().tell(new RunEvent.RunChanged(record.id(), Status.FAILED));
  }

  private long updateTime(RunRecord record) {
    return Math.max(tracker.now(), record.progress().updateTime() + 1);
  }

  private void rewrite(
      RunRecord record, Status status, @Nullable String reason, String news, List<JobRecord> jobs) {
    long now = tracker.now();
    StringBuilder line = new StringBuilder();
    new LogLine(LogLine.Level.WARN, news)
        .appendTo(
            line,
            LogLine.prefix(
                Instant.ofEpochMilli(now).atZone(parts.settings().clock().getZone()),
                record.submission().flow()));
    RunRecord.Progress old = record.progress();
    RunRecord next =
        new RunRecord(
            record.submission(),
            new RunRecord.Progress(
                status,
                status.isFinal() && old.startTime() < 0 ? now : old.startTime(),
                status.isFinal() ? now : old.endTime(),
                updateTime(record),
                reason,
                old.worker(),
                old.directorySince(),
                old.logLength() + line.toString().getBytes(UTF_8).length,
                old.retriedAs(),
                old.breaches()));
    records.put(record.id(), next);
    tracker
        .transaction()
        .rewrite(
            next,
            jobs,
            new RunChanges.LogAppend(LogKey.ofRun(record.id()), old.logLength(), line.toString()));
  }
}
