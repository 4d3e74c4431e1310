package dev.headway.jobtracker.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.notice.Notice;
import dev.headway.core.run.AttemptProperties;
import dev.headway.core.run.LogLine;
import dev.headway.core.run.RunEvent;
import dev.headway.core.run.Status;
import dev.headway.core.store.AttemptRecord;
import dev.headway.core.store.AuditLog;
import dev.headway.core.store.JobRecord;
import dev.headway.core.store.LogKey;
import dev.headway.core.store.PlanRecord;
import dev.headway.core.store.RunChanges;
import dev.headway.core.store.RunRecord;
import dev.headway.core.trigger.Tick;
import dev.headway.core.worker.AttemptId;
import dev.headway.core.worker.HeartbeatReply;
import dev.headway.jobtracker.graph.Node;
import dev.headway.jobtracker.notice.Notices;
import dev.headway.jobtracker.run.Effect;
import dev.headway.jobtracker.run.Job;
import dev.headway.jobtracker.run.Run;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Collects what a batch of events changed, and what must wait until that is stored. */
final class Transaction {
  private final ZoneId zone;
  private final Map<Run, Touched> runs = new LinkedHashMap<>();
  private final Map<AttemptId, AttemptRecord> attempts = new LinkedHashMap<>();
  private final List<RunChanges.LogAppend> logs = new ArrayList<>();
  private final List<PlanRecord> plans = new ArrayList<>();
  private final Map<AttemptId, AttemptProperties> properties = new LinkedHashMap<>();
  private final List<RunRecord> rewrittenRuns = new ArrayList<>();
  private final List<JobRecord> rewrittenJobs = new ArrayList<>();
  private final List<Tick> ticks = new ArrayList<>();
  private final List<Notice> notices = new ArrayList<>();
  private final List<AuditLog.Entry> audit = new ArrayList<>();
  private final List<RunEvent> events = new ArrayList<>();
  private final List<Runnable> replies = new ArrayList<>();

  private static final class Touched {
    final Set<Job> jobs = new LinkedHashSet<>();
    final List<LogLine> log = new ArrayList<>();
    boolean isNew;
  }

  Transaction(ZoneId zone) {
    this.zone = zone;
  }

  void submitted(Run run) {
    touched(run).isNew = true;
    log(run, RunLog.submitted(run));
    events.add(new RunEvent.RunChanged(run.key().id(), Status.PREPARING));
  }

  /** A run that this batch has changed. The store does not have that yet. */
  Optional<Run> find(long runId) {
    return runs.keySet().stream().filter(run -> run.key().id() == runId).findFirst();
  }

  void paused(Run run, Effect.Paused pause) {
    touched(run);
    events.add(new RunEvent.RunChanged(run.key().id(), pause.status()));
  }

  Notices.Sink sink(Run run) {
    return new Notices.Sink(notices::add, warning -> warn(run, warning));
  }

  void warn(Run run, String warning) {
    log(run, new LogLine(LogLine.Level.WARN, warning));
  }

  void changed(Run run, Effect.Changed change) {
    Node node = change.job().node();
    touched(run).jobs.add(change.job());
    long runId = run.key().id();
    if (node.isTop()) {
      // Clients see no change when a held run begins, nor while it is paused.
      if (change.status() != Status.PREPARING && !run.isPaused()) {
        events.add(new RunEvent.RunChanged(runId, change.status()));
      }
    } else if (!node.isFlow()) {
      events.add(
          new RunEvent.JobChanged(
              runId, node.nestedId(), change.status(), change.attempt(), change.reason()));
    }
    RunLog.line(change).ifPresent(line -> log(run, line));
  }

  /** Adds a line to the run's own log. */
  void log(Run run, LogLine line) {
    touched(run).log.add(line);
  }

  void save(PlanRecord plan) {
    plans.add(plan);
  }

  void tell(RunEvent event) {
    events.add(event);
  }

  void save(AttemptId attempt, AttemptProperties given) {
    properties.put(attempt, given);
  }

  /** Every node gets a record, since only those say which index it has. */
  void moved(Run run) {
    touched(run).jobs.addAll(run.jobs());
  }

  void save(AuditLog.Entry entry) {
    audit.add(entry);
  }

  /** For a run that is not in memory. */
  void rewrite(RunRecord run, List<JobRecord> jobs, RunChanges.LogAppend log) {
    rewrittenRuns.add(run);
    rewrittenJobs.addAll(jobs);
    logs.add(log);
  }

  void save(Notice notice) {
    notices.add(notice);
  }

  void save(Tick tick) {
    ticks.add(tick);
  }

  void save(AttemptRecord attempt) {
    attempts.put(attempt.id(), attempt);
  }

  /** Adds to an attempt's log, at the end of what is stored. */
  void append(Attempt attempt, String text) {
    logs.add(new RunChanges.LogAppend(LogKey.of(attempt.id), attempt.log.length(), text));
    if (attempt.part == null) {
      events.add(
          new RunEvent.LogGrew(
              attempt.id.run().id(), attempt.job.node().nestedId(), attempt.id.number()));
    }
  }

  void reply(CompletableFuture<HeartbeatReply> poll, HeartbeatReply reply) {
    replies.add(() -> poll.complete(reply));
  }

  Commit seal(long now) {
    List<RunRecord> submissions = new ArrayList<>();
    List<RunRecord> records = new ArrayList<>(rewrittenRuns);
    List<JobRecord> jobs = new ArrayList<>(rewrittenJobs);
    runs.forEach(
        (run, touched) ->
            RunFault.guard(
                run,
                () -> {
                  appendRunLog(run, touched.log, now);
                  RunRecord record = run.nextRecord(now);
                  records.add(record);
                  if (touched.isNew) {
                    submissions.add(record);
                  }
                  touched.jobs.forEach(
                      job -> jobs.add(job.toRecord(record.id(), record.progress().updateTime())));
                }));
    return new Commit(
        new RunChanges(
            submissions,
            records,
            jobs,
            List.copyOf(attempts.values()),
            logs,
            notices,
            ticks,
            plans,
            properties,
            audit),
        replies,
        events);
  }

  private void appendRunLog(Run run, List<LogLine> lines, long now) {
    if (!lines.isEmpty()) {
      String prefix =
          LogLine.prefix(Instant.ofEpochMilli(now).atZone(zone), run.submission().flow());
      StringBuilder log = new StringBuilder();
      lines.forEach(line -> line.appendTo(log, prefix));
      String text = log.toString();
      logs.add(
          new RunChanges.LogAppend(
              LogKey.ofRun(run.key().id()), run.growLog(text.getBytes(UTF_8).length), text));
    }
  }

  private Touched touched(Run run) {
    return runs.computeIfAbsent(run, key -> new Touched());
  }
}
