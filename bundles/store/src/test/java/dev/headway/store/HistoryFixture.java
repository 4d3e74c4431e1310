package dev.headway.store;

import dev.headway.core.Settings;
import dev.headway.core.run.Status;
import dev.headway.internal.log.LogKey;
import dev.headway.internal.project.Project;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.store.RunChanges;
import dev.headway.internal.store.RunRecord;
import dev.headway.internal.store.TriggerStore;
import dev.headway.internal.trigger.Timing;
import dev.headway.internal.worker.AttemptDetails;
import dev.headway.internal.worker.LogPosition;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A fixture that can add runs of any age to the store. */
abstract class HistoryFixture extends StoreFixture {
  static final long DAY = Duration.ofDays(1).toMillis();
  static final long NOW = SampleRecords.time(0) + 1000 * DAY;

  HistoryFixture(DatabaseOpener opener) {
    super(opener);
  }

  Settings settings(Path home, Map<String, String> values) {
    return new Settings(
        home, home, true, Clock.fixed(Instant.ofEpochMilli(NOW), ZoneOffset.UTC), values);
  }

  /** Adds a run with one job, whose log has 1,000 bytes. An age of -1 leaves the run unfinished. */
  void addRun(long id, Project project, int daysOld) {
    RunRecord run = SampleRecords.newRun(id, project);
    RunRecord now =
        daysOld < 0
            ? run
            : new RunRecord(
                run.submission(),
                new RunRecord.Progress(
                    Status.FAILED,
                    1,
                    NOW - daysOld * DAY,
                    1,
                    "A NUL: \0",
                    "w1",
                    -1,
                    3,
                    -1,
                    Set.of()));
    AttemptRecord attempt = SampleRecords.runningAttempt(run, 1, 0);
    runs.commit(
        new RunChanges(
            List.of(run),
            List.of(now),
            List.of(SampleRecords.endedJob(run, 1)),
            List.of(
                new AttemptRecord(
                    attempt.id(),
                    "w1",
                    "boot",
                    daysOld < 0 ? Status.RUNNING : Status.FAILED,
                    1,
                    2,
                    null,
                    LogPosition.START,
                    AttemptDetails.NONE)),
            List.of(new RunChanges.RunLogText(id, 0, "own")),
            Map.of(),
            Map.of(attempt.id(), "x".repeat(1000)),
            List.of(),
            List.of(),
            List.of(),
            Map.of(attempt.id(), SampleRecords.properties()),
            List.of()));
  }

  static LogKey jobLog(long runId) {
    return new LogKey(runId, 1, 0, 0);
  }

  Project uploaded(String content) throws IOException {
    return upload(projects.find("sales").orElseGet(() -> create("sales")), content, DEFINITION)
        .orElseThrow();
  }

  static long schedule(TriggerStore triggers, Project project) {
    return triggers
        .put(
            SampleRecords.schedule(
                project,
                "n" + triggers.schedules().size(),
                new Timing("0 4 * * *", null, "UTC", 0, -1)))
        .id();
  }
}
