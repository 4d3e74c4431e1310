package dev.headway.run.console;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Writes ninety days of runs into the store of a stopped server. Each is a copy of the one real run
 * of its flow, with other times and outcomes. The random numbers have a fixed seed.
 */
final class SampleHistory {
  static final int DAYS = 90;

  private final Connection store;
  private final Instant now;
  private final Random random = new Random(1);
  private final Map<String, PreparedStatement> statements = new HashMap<>();
  private long runId = 1000;

  private record Firing(
      SampleFlow flow,
      long template,
      Instant previous,
      Instant time,
      long daysAgo,
      long ticksAgo) {}

  private SampleHistory(Connection store, Instant now) {
    this.store = store;
    this.now = now;
  }

  /** The templates are the ids of the real runs, which are deleted. */
  static void write(Path home, Map<SampleFlow, Long> templates) throws SQLException {
    try (Connection store =
        DriverManager.getConnection("jdbc:sqlite:" + home.resolve("store/headway.db").toUri())) {
      store.setAutoCommit(false);
      new SampleHistory(store, Instant.now()).write(templates);
      store.commit();
    }
  }

  private void write(Map<SampleFlow, Long> templates) throws SQLException {
    long last = runId;
    // A tick may have fired just before it stopped.
    execute("DELETE FROM ticks");
    List<Firing> firings = new ArrayList<>();
    templates.forEach(
        (flow, template) -> {
          List<Instant> ticks = flow.ticks(now.minus(Duration.ofDays(DAYS + 7)), now);
          for (int index = 1; index < ticks.size(); index++) {
            firings.add(
                new Firing(
                    flow,
                    template,
                    ticks.get(index - 1),
                    ticks.get(index),
                    Duration.between(ticks.get(index), now).toDays(),
                    ticks.size() - 1 - index));
          }
        });
    firings.removeIf(firing -> firing.daysAgo() >= DAYS);
    firings.sort(Comparator.comparing(Firing::time));
    for (Firing firing : firings) {
      if (firing.flow().name().equals("ledger")
          && firing.ticksAgo() >= 20
          && firing.ticksAgo() < 25) {
        tick(
            firing,
            "SKIPPED",
            -1,
            "It was missed: the schedule was paused. The schedule's policy for missed ticks is NONE.");
      } else if (firing.flow().name().equals("crm_sync") && firing.ticksAgo() == 7) {
        tick(
            firing,
            "SKIPPED",
            -1,
            "Flow crm_sync is locked. The sales team's system is being upgraded.");
      } else {
        run(firing);
      }
    }
    for (String table :
        List.of("kept_logs", "log_chunks", "attempt_properties", "attempts", "tasks", "jobs")) {
      execute("DELETE FROM " + table + " WHERE run_id <= ?", last);
    }
    execute("DELETE FROM runs WHERE id <= ?", last);
  }

  private void run(Firing firing) throws SQLException {
    runId++;
    SampleFlow flow = firing.flow();
    List<List<SampleFlow.Job>> stages = flow.jobs();
    boolean fails =
        flow.name().equals("survey_import")
            ? firing.ticksAgo() < 4
            : firing.ticksAgo() > 5
                && random.nextInt(flow.cron().contains("* * * *") ? 150 : 30) == 0;
    int failingStage = fails ? random.nextInt(stages.size()) : stages.size();
    long submitted = firing.time().toEpochMilli() + 20;
    long ready = submitted;
    long started = Long.MAX_VALUE;
    for (int stage = 0; stage < stages.size(); stage++) {
      long stageEnd = ready;
      for (SampleFlow.Job job : stages.get(stage)) {
        String status =
            stage > failingStage
                ? "CANCELLED"
                : stage == failingStage && job.equals(stages.get(stage).get(0))
                    ? "FAILED"
                    : "SUCCEEDED";
        long start = stage > failingStage ? ready : cap(ready + queueWait(firing));
        long end =
            stage > failingStage
                ? ready
                : cap(start + duration(firing, job) / (status.equals("FAILED") ? 3 : 1));
        job(firing, job.name(), status, ready, start, end);
        started = Math.min(started, start);
        stageEnd = Math.max(stageEnd, end);
      }
      ready = stageEnd;
    }
    String status = fails ? "FAILED" : "SUCCEEDED";
    String reason =
        fails ? "Job %s failed.".formatted(stages.get(failingStage).get(0).name()) : null;
    execute(
        """
        INSERT INTO jobs SELECT ?, job, nested_id, ?, 0, ?, ?, ?, -1, ?, ?, NULL, was_lost, 0
        FROM jobs WHERE run_id = ? AND job = 0""",
        runId,
        status,
        started,
        ready,
        ready,
        fails,
        reason,
        firing.template());
    boolean isManual = flow.cron().isEmpty();
    execute(
        """
        INSERT INTO runs (id, uuid, project_id, version, flow, submit_user, submit_time, options, status,
          start_time, end_time, update_time, reason, worker, log_length, follows, root, parent, retry, retried_as,
          source, origin_id, logical_time, interval_start, interval_end, zone, breaches)
        SELECT ?, uuid, project_id, version, flow, ?, ?, options, ?, ?, ?, ?, ?, NULL, 0, -1, -1, -1, 0, -1, ?,
          coalesce((SELECT id FROM schedules s WHERE s.flow = runs.flow), -1), ?, ?, ?, ?, ''
        FROM runs WHERE id = ?""",
        runId,
        isManual ? "analyst" : "admin",
        submitted,
        status,
        started,
        ready,
        ready,
        reason,
        isManual ? "MANUAL" : "SCHEDULE",
        firing.time().toEpochMilli(),
        firing.previous().toEpochMilli(),
        firing.time().toEpochMilli(),
        flow.zone(),
        firing.template());
    tick(firing, "STARTED", runId, null);
  }

  private long cap(long time) {
    return Math.min(time, now.toEpochMilli());
  }

  /** Most flows run at night, when jobs have to wait for a slot. */
  private long queueWait(Firing firing) {
    return firing.time().atZone(ZoneOffset.UTC).getHour() < 5
        ? random.nextInt(150_000)
        : random.nextInt(4000);
  }

  private long duration(Firing firing, SampleFlow.Job job) {
    boolean isSlow = job.name().equals("join_sessions") && firing.ticksAgo() < 5;
    return (long) (job.seconds() * 1000 * random.nextDouble(0.9, 1.1) * (isSlow ? 3.5 : 1));
  }

  private void job(Firing firing, String name, String status, long ready, long start, long end)
      throws SQLException {
    boolean hasRun = !status.equals("CANCELLED");
    execute(
        """
        INSERT INTO jobs SELECT ?, job, nested_id, ?, 0, ?, ?, ?, ?, ?, ?, NULL, was_lost, 0
        FROM jobs WHERE run_id = ? AND job > 0 AND nested_id = ?""",
        runId,
        status,
        start,
        end,
        end,
        hasRun ? ready : -1,
        !status.equals("SUCCEEDED"),
        status.equals("FAILED") ? "It exited with code 1." : null,
        firing.template(),
        name);
    if (hasRun) {
      execute(
          "INSERT INTO tasks SELECT run_id, job, 0 FROM jobs WHERE run_id = ? AND job > 0 AND nested_id = ?",
          runId,
          name);
      execute(
          """
          INSERT INTO attempts (run_id, job, task, attempt, worker, worker_boot, status, start_time, end_time, log_source, log_length)
          SELECT ?, job, 0, 0, worker, worker_boot, ?, ?, ?, 0, 0 FROM attempts
          WHERE run_id = ? AND job = (SELECT job FROM jobs WHERE run_id = attempts.run_id AND job > 0 AND nested_id = ?)""",
          runId,
          status,
          start,
          end,
          firing.template(),
          name);
    }
  }

  private void tick(Firing firing, String state, long run, String reason) throws SQLException {
    long time = firing.time().toEpochMilli();
    execute(
        "INSERT INTO ticks SELECT id, ?, ?, FALSE, ?, ?, ?, ?, -1 FROM schedules WHERE flow = ?",
        time,
        firing.previous().toEpochMilli(),
        state,
        run,
        reason,
        time,
        firing.flow().name());
  }

  private void execute(String sql, Object... values) throws SQLException {
    if (!statements.containsKey(sql)) {
      statements.put(sql, store.prepareStatement(sql));
    }
    PreparedStatement statement = statements.get(sql);
    for (int index = 0; index < values.length; index++) {
      statement.setObject(index + 1, values[index]);
    }
    statement.executeUpdate();
  }
}
