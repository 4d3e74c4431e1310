package dev.headway.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.Settings;
import dev.headway.core.cluster.Backups;
import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.project.Project;
import dev.headway.core.project.ProjectVersion;
import dev.headway.core.run.Occasion;
import dev.headway.core.run.RunOptions;
import dev.headway.core.run.Status;
import dev.headway.core.store.AttemptRecord;
import dev.headway.core.store.LogKey;
import dev.headway.core.store.PlanRecord;
import dev.headway.core.store.ProjectStore;
import dev.headway.core.store.RestoreHold;
import dev.headway.core.store.RunChanges;
import dev.headway.core.store.RunRecord;
import dev.headway.core.store.RunStore;
import dev.headway.core.store.StoredPlan;
import dev.headway.core.store.TaskFacts;
import dev.headway.core.store.TriggerStore;
import dev.headway.core.task.Plan;
import dev.headway.core.task.Stage;
import dev.headway.core.task.Task;
import dev.headway.core.trigger.Backfill;
import dev.headway.core.trigger.Backfills;
import dev.headway.core.trigger.Schedule;
import dev.headway.core.trigger.Tick;
import dev.headway.core.trigger.Timing;
import dev.headway.core.worker.AttemptDetails;
import dev.headway.core.worker.AttemptId;
import dev.headway.core.worker.LogPosition;
import dev.headway.core.worker.RunKey;
import dev.headway.core.worker.TaskId;
import dev.headway.testing.FakeMachine;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Retirement and backups, on any database. */
abstract class UpkeepContract extends StoreFixture {
  private static final long DAY = Duration.ofDays(1).toMillis();
  private static final long NOW = Samples.time(0) + 1000 * DAY;

  UpkeepContract(Engine engine) {
    super(engine);
  }

  private Settings settings(Path home, Map<String, String> values) {
    return new Settings(
        home, home, true, Clock.fixed(Instant.ofEpochMilli(NOW), ZoneOffset.UTC), values);
  }

  /** Returns how many transactions deleted something. */
  private int sweep(Map<String, String> values) throws Exception {
    AtomicInteger rests = new AtomicInteger();
    new Retirement(database, settings(home(), values)).sweep(rests::incrementAndGet);
    return rests.get();
  }

  /** With one job, whose log has 1,000 bytes. An age of -1 leaves it running. */
  private void addRun(long id, Project project, int daysOld) {
    RunRecord run = Samples.newRun(id, project);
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
    AttemptRecord attempt = Samples.runningAttempt(run, 1, 0);
    runs.commit(
        new RunChanges(
            List.of(run),
            List.of(now),
            List.of(Samples.endedJob(run, 1)),
            List.of(
                new AttemptRecord(
                    attempt.id(),
                    "w1",
                    "boot",
                    daysOld < 0 ? Status.RUNNING : Status.FAILED,
                    1,
                    2,
                    null,
                    new LogPosition(1000, 1000),
                    AttemptDetails.NONE)),
            List.of(
                new RunChanges.LogAppend(LogKey.ofRun(id), 0, "own"),
                new RunChanges.LogAppend(jobLog(id), 0, "x".repeat(1000))),
            List.of(),
            List.of(),
            List.of(),
            Map.of(attempt.id(), Samples.properties()),
            List.of()));
  }

  private static LogKey jobLog(long runId) {
    return new LogKey(runId, 1, 3, 0);
  }

  private List<Long> runIds() {
    return database.read(
        session -> session.list("SELECT id FROM runs ORDER BY id", row -> row.getLong(1)));
  }

  private List<Long> runsWithLogs() {
    List<Long> withLogs = runIds().stream().filter(id -> runs.logLength(jobLog(id)) > 0).toList();
    assertThat(runIds().stream().filter(id -> runs.properties(id, 1, 0).isPresent()))
        .as("the runs that still have their attempts' properties")
        .isEqualTo(withLogs);
    return withLogs;
  }

  private Project uploaded(String content) throws IOException {
    return upload(projects.find("sales").orElseGet(() -> create("sales")), content, DEFINITION)
        .orElseThrow();
  }

  @Test
  void byDefaultLogsGoAfterNinetyDaysAndRunsAfterFourHundredAndNoIdComesBack() throws Exception {
    Project project = uploaded("zip");
    addRun(1, project, -1);
    addRun(2, project, 89);
    addRun(3, project, 91);
    addRun(4, project, 401);

    sweep(Map.of());

    assertThat(runIds()).containsExactly(1L, 2L, 3L);
    assertThat(runsWithLogs()).containsExactly(1L, 2L);
    assertThat(runs.logLength(LogKey.ofRun(3))).isEqualTo(3);
    assertThat(runs.lastRunId()).isEqualTo(4);
    assertThat(LongStream.of(1, 2, 3).filter(runs::areLogsPurged)).containsExactly(3L);
  }

  @Test
  void aClockThatJumpsAheadAgesNothing() throws Exception {
    Project project = uploaded("zip");
    addRun(1, project, 89);
    addRun(2, project, 91);
    FakeMachine machine = new FakeMachine(new AtomicLong(NOW));
    Clock clock = machine.newClock(ZoneOffset.UTC);
    machine.setErrorForGood(clock, 1000 * DAY);

    new Retirement(database, new Settings(home(), home(), true, clock, Map.of())).sweep(() -> {});

    assertThat(runIds()).containsExactly(1L, 2L);
    assertThat(runsWithLogs()).containsExactly(1L);
  }

  @Test
  void pastTheirSizesTheOldestGoFirstAndInSmallTransactions() throws Exception {
    Project project = uploaded("zip");
    LongStream.rangeClosed(1, 210).forEach(id -> addRun(id, project, (int) (211 - id)));

    int transactions =
        sweep(
            Map.of(
                "headway.keep.logs",
                "999d",
                "headway.keep.logs.size",
                "2500",
                "headway.keep.history.runs",
                "3"));

    assertThat(runIds()).containsExactly(208L, 209L, 210L);
    assertThat(runsWithLogs()).containsExactly(209L, 210L);
    assertThat(transactions).isGreaterThanOrEqualTo(2 * 207 / 50);
  }

  @Test
  void anOldVersionGoesWithItsZipOnceNoRunNeedsIt() throws Exception {
    Project first = uploaded("one");
    addRun(1, first, 5);
    String second = projects.version(first.id(), uploaded("two").version()).archiveHash();
    uploaded("three");
    uploaded("three");

    sweep(Map.of("project.version.retention", "1"));

    assertThat(projects.versions(first.id())).map(ProjectVersion::version).containsExactly(4, 1);
    assertThat(database.archives().hashes()).hasSize(2).doesNotContain(second);
  }

  @Test
  void aRunThatHasMovedKeepsTheVersionsThatItCameThrough() throws Exception {
    Project project = create("sales");
    List<Project> versions = new ArrayList<>();
    for (int version = 1; version <= 5; version++) {
      versions.add(upload(project, "zip " + version, Samples.definition()).orElseThrow());
    }
    addRun(1, versions.get(1), 1);
    RunRecord stored = runs.run(1).orElseThrow();
    RunRecord moved = new RunRecord(stored.submission().movedTo(4), stored.progress());
    runs.commit(
        new RunChanges(
            List.of(), List.of(moved), List.of(), List.of(), List.of(), List.of(), List.of()));

    sweep(Map.of("project.version.retention", "1"));

    assertThat(runs.run(1)).contains(moved);
    assertThat(projects.versions(project.id()))
        .extracting(ProjectVersion::version)
        .containsExactly(5, 4, 3, 2);
  }

  @Test
  void whatSaysHowFarAScheduleOrABackfillHasComeStays() throws Exception {
    Project project = uploaded("zip");
    TriggerStore triggers = new SqlTriggerStore(database, outbox);
    long schedule = schedule(triggers, project);
    triggers.put(
        LongStream.of(10, 20, 30)
            .mapToObj(
                time ->
                    new Tick(schedule, time, 0, false, Tick.State.SKIPPED, -1, "Locked.", time, -1))
            .toList());
    // The sample run is of backfill 6.
    IntStream.range(0, 6)
        .forEach(
            any ->
                triggers.put(
                    new Backfill(
                        0,
                        project.id(),
                        "f",
                        "ann",
                        RunOptions.DEFAULT,
                        "UTC",
                        List.of(),
                        Backfills.Choice.ALL,
                        1,
                        Backfill.State.PAUSED,
                        1)));
    addRun(1, project, 500);

    sweep(Map.of());

    assertThat(triggers.ticks(schedule, 99, 9)).map(Tick::time).containsExactly(30L);
    assertThat(triggers.countRuns(6)).isEqualTo(Map.of(Status.FAILED, 1));
  }

  private static long schedule(TriggerStore triggers, Project project) {
    return triggers
        .put(
            new Schedule(
                0,
                project.id(),
                "f",
                "n" + triggers.schedules().size(),
                "ann",
                new Timing("0 4 * * *", null, "UTC", 0, -1),
                RunOptions.DEFAULT,
                Schedule.Missed.ALL,
                List.of(),
                0,
                null,
                null,
                0))
        .id();
  }

  @Test
  void anEventServesOneTickOfEachSchedule() {
    TriggerStore triggers = new SqlTriggerStore(database, outbox);
    triggers.addEvent(1, "go", "é", 50, 0);
    BiFunction<Integer, Integer, Occasion> tick =
        (schedule, time) -> new Occasion(Occasion.Source.EVENT, schedule, time, 10, time, "UTC");

    triggers.claim(triggers.lastEventId(), tick.apply(1, 20));

    assertThat(triggers.events(1, "go", tick.apply(1, 20)))
        .containsExactly(new TriggerStore.Event(1, "é", true));
    assertThat(triggers.events(1, "go", tick.apply(1, 30))).isEmpty();
    assertThat(triggers.events(1, "go", tick.apply(2, 20)))
        .containsExactly(new TriggerStore.Event(1, "é", false));
  }

  @Test
  void ticksThatAWrongClockMadeAreForgottenButForThoseThatRanALittleEarly() throws IOException {
    TriggerStore triggers = new SqlTriggerStore(database, outbox);
    long id = schedule(triggers, uploaded("zip"));
    LongFunction<Tick> due =
        time -> new Tick(id, time, 0, false, Tick.State.WAITING, -1, "", 0, -1);
    triggers.put(
        List.of(
            due.apply(1100).skipped("", 5000),
            due.apply(1200).started(1, 5000),
            due.apply(1300).skipped("", 5000),
            due.apply(1400).skipped("From before the jump.", 1400),
            due.apply(4000).started(2, 5000)));

    triggers.forgetTicksAfter(1000, 5000, 2000);

    assertThat(triggers.ticks(id, Long.MAX_VALUE, 3))
        .map(Tick::time)
        .containsExactly(1400L, 1200L, 1100L);
  }

  @Test
  void aBackupOfSqliteIsRestoredHereAndBackAgainWithNothingLost() throws Exception {
    Path first = folder.resolve("first.zip");
    Database target = database;
    RunStore restored = runs;
    ProjectStore restoredProjects = projects;
    try (Database source = new SqliteDatabase(settings(folder.resolve("source"), Map.of()))) {
      Settings settings = settings(folder.resolve("source"), Map.of());
      projects = new SqlProjectStore(source, settings);
      runs = new SqlRunStore(source, new SqlOutbox(source));
      Project project = uploaded("zip");
      addRun(1, project, 5);
      addRun(2, project, -1);
      schedule(new SqlTriggerStore(source, outbox), project);
      runs.setRules(ClusterRules.NONE.withPool("warehouse", 2));
      assertThat(new ZipBackups(source).backUp(first)).isEqualTo(new Backups.Contents(1, 2));

      new ZipBackups(target).restore(first);

      assertThat(restored.load(1, -1)).isEqualTo(runs.load(1, -1));
      assertThat(restored.load(2, -1).orElseThrow().attempts())
          .map(AttemptRecord::workerBoot)
          .containsExactly("");
      assertThat(restored.readLog(jobLog(1), 0, 5000)).hasSize(1000);
      assertThat(restored.rules().pools()).containsEntry("warehouse", 2);
      assertThat(restoredProjects.definition(1, 1)).isEqualTo(DEFINITION);
      assertThat(restoredProjects.openArchive(restoredProjects.version(1, 1).archiveHash()))
          .hasContent("zip");
      assertThat(restored.hold().map(RestoreHold::lastRunId)).contains(2L);
      assertThat(restored.lastRunId()).isGreaterThan(100_000);
      SqlAuditLog audit = new SqlAuditLog(target);
      audit.add(1, "ann", -1, "NEW", "");
      assertThat(audit.list(OptionalLong.empty(), Long.MAX_VALUE, 0, 9))
          .hasSize(2)
          .allMatch(entry -> entry.id() >= 100_000);
      assertThat(schedule(new SqlTriggerStore(target, outbox), project)).isGreaterThan(1000);
      assertThat(restoredProjects.create("new", "", "ann", 1).orElseThrow().id())
          .isGreaterThan(1000);
      assertThatThrownBy(() -> new ZipBackups(target).restore(first))
          .hasMessageContaining("already has projects");
    }
    new ZipBackups(target).backUp(folder.resolve("second.zip"));
    try (Database back = new SqliteDatabase(settings(folder.resolve("back"), Map.of()))) {
      new ZipBackups(back).restore(folder.resolve("second.zip"));
      assertThat(new SqlRunStore(back, outbox).lastRunId()).isGreaterThan(restored.lastRunId());
      assertThat(new SqlRunStore(back, outbox).load(1, -1)).isEqualTo(restored.load(1, -1));
    }
  }

  @Test
  void aDamagedBackupRestoresNothing() throws Exception {
    Path file = folder.resolve("backup.zip");
    try (Database source = new SqliteDatabase(settings(folder.resolve("source"), Map.of()))) {
      new SqlProjectStore(source, settings(folder.resolve("source"), Map.of()))
          .create("sales", "Sales", "ann", 1);
      new ZipBackups(source).backUp(file);
    }
    byte[] bytes = Files.readAllBytes(file);
    String name = "tables/backfills.jsonl";
    bytes[new String(bytes, ISO_8859_1).indexOf(name) + name.length() + 20] ^= 1;

    for (byte[] content : List.of(bytes, Arrays.copyOf(bytes, 500))) {
      Files.write(file, content);
      assertThatThrownBy(() -> new ZipBackups(database).restore(file))
          .hasMessageContaining("is not a backup, or is damaged");
      assertThat(projects.list()).isEmpty();
    }
  }

  @Test
  void aParcelGoesAfterADayUnlessItsPlanIsStillGoing() throws Exception {
    Project project = uploaded("zip");
    addRun(1, project, -1);
    List<String> hashes = new ArrayList<>();
    for (String content : List.of("idle", "in use", "zip")) {
      hashes.add(projects.keepParcel(new ByteArrayInputStream(content.getBytes(UTF_8)), 0));
    }
    RunKey run = runs.run(1).orElseThrow().submission().key();
    Plan plan =
        new Plan(
            "p",
            List.of(
                Stage.of("s", List.of(new Task("é", Map.of("headway.task.k", "v"), List.of("h"))))),
            null,
            Plan.Reach.HERE,
            null,
            3,
            true,
            false,
            hashes.get(1));
    PlanRecord record =
        new PlanRecord(
            new AttemptId(new TaskId(run, 1, 0), 0),
            1,
            1,
            "secret",
            plan,
            Map.of(1, Map.of("a", "b")),
            5,
            Status.RUNNING,
            null,
            -1);
    AttemptRecord attempt =
        new AttemptRecord(
            new AttemptId(new TaskId(run, 1, 1), 0),
            0,
            "w",
            "boot",
            Status.RUNNING,
            6,
            -1,
            null,
            LogPosition.START,
            AttemptDetails.NONE,
            TaskFacts.NONE.with(TaskFacts.Mark.MAY_COMMIT).withFiles(7, "url"));
    runs.commit(
        new RunChanges(
            List.of(),
            List.of(),
            List.of(),
            List.of(attempt),
            List.of(),
            List.of(),
            List.of(),
            List.of(record),
            Map.of(),
            List.of()));

    sweep(Map.of());

    assertThat(runs.plans(run, 1)).containsExactly(new StoredPlan(record, List.of(attempt)));
    assertThat(runs.load(1, -1).orElseThrow().attempts()).doesNotContain(attempt);
    assertThatThrownBy(() -> projects.openArchive(hashes.get(0)))
        .isInstanceOf(NoSuchFileException.class);
    assertThat(projects.openArchive(hashes.get(1))).hasContent("in use");
    assertThat(projects.openArchive(hashes.get(2))).as("a project's too").hasContent("zip");
  }
}
