package dev.headway.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.headway.core.Settings;
import dev.headway.core.project.ProjectVersion;
import dev.headway.core.run.Occasion;
import dev.headway.core.run.Status;
import dev.headway.core.task.Plan;
import dev.headway.core.task.Stage;
import dev.headway.core.task.Task;
import dev.headway.core.worker.RunKey;
import dev.headway.core.worker.TaskId;
import dev.headway.internal.log.LogKey;
import dev.headway.internal.project.Project;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.store.PlanRecord;
import dev.headway.internal.store.RunChanges;
import dev.headway.internal.store.RunRecord;
import dev.headway.internal.store.StoredPlan;
import dev.headway.internal.store.TaskFacts;
import dev.headway.internal.store.TriggerStore;
import dev.headway.internal.trigger.Backfill;
import dev.headway.internal.trigger.Backfills;
import dev.headway.internal.trigger.Tick;
import dev.headway.internal.trigger.TopicSubscriptions;
import dev.headway.internal.worker.AttemptDetails;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.LogPosition;
import dev.headway.store.retention.RetentionSweep;
import dev.headway.store.trigger.SqlTopicCursorStore;
import dev.headway.store.trigger.SqlTriggerStore;
import dev.headway.testing.FakeTimeSource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Tests what the retention sweep deletes and what it keeps, on either database. */
abstract class RetentionContract extends HistoryFixture {

  RetentionContract(DatabaseOpener opener) {
    super(opener);
  }

  /** Returns how many transactions deleted something. */
  private int sweep(Map<String, String> values) throws Exception {
    AtomicInteger pauses = new AtomicInteger();
    new RetentionSweep(database, settings(home(), values)).sweep(pauses::incrementAndGet);
    return pauses.get();
  }

  private List<Long> runIds() {
    return database.read(
        session -> session.list("SELECT id FROM runs ORDER BY id", row -> row.getLong(1)));
  }

  private List<Long> runsWithLogs() {
    List<Long> withLogs = runIds().stream().filter(id -> logs.length(jobLog(id)) > 0).toList();
    assertThat(runIds().stream().filter(id -> runs.properties(id, 1, 0).isPresent()))
        .as("the runs that still have their attempts' properties")
        .isEqualTo(withLogs);
    return withLogs;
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
    assertThat(logs.length(LogKey.ofRun(3))).isEqualTo(3);
    assertThat(runs.lastRunId()).isEqualTo(4);
    assertThat(LongStream.of(1, 2, 3).filter(logs::isPurged)).containsExactly(3L);
  }

  @Test
  void aClockThatJumpsAheadAgesNothing() throws Exception {
    Project project = uploaded("zip");
    addRun(1, project, 89);
    addRun(2, project, 91);
    FakeTimeSource machine = new FakeTimeSource(new AtomicLong(NOW));
    Clock clock = machine.newClock(ZoneOffset.UTC);
    machine.setErrorAndFollow(clock, 1000 * DAY);

    new RetentionSweep(database, new Settings(home(), home(), true, clock, Map.of()))
        .sweep(() -> {});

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
      versions.add(upload(project, "zip " + version, SampleRecords.definition()).orElseThrow());
    }
    addRun(1, versions.get(1), 1);
    RunRecord stored = runs.run(1).orElseThrow();
    RunRecord moved = new RunRecord(stored.submission().movedTo(4), stored.progress());
    runs.commit(
        SampleRecords.changes(
            List.of(), List.of(moved), List.of(), List.of(), List.of(), List.of(), List.of()));

    sweep(Map.of("project.version.retention", "1"));

    assertThat(runs.run(1)).contains(moved);
    assertThat(projects.versions(project.id()))
        .extracting(ProjectVersion::version)
        .containsExactly(5, 4, 3, 2);
  }

  @Test
  void theRecordsOfAScheduleOrBackfillsProgressAreKept() throws Exception {
    Project project = uploaded("zip");
    TriggerStore triggers = new SqlTriggerStore(database, outbox);
    long schedule = schedule(triggers, project);
    triggers.put(
        LongStream.of(10, 20, 30)
            .mapToObj(
                time ->
                    new Tick(schedule, time, 0, false, Tick.State.SKIPPED, -1, "Locked.", time, -1))
            .toList());
    // The sample run belongs to backfill 6.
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
                        List.of(),
                        "UTC",
                        List.of(),
                        Backfills.Choice.ALL,
                        1,
                        Backfill.State.PAUSED,
                        1,
                        null)));
    addRun(1, project, 500);

    sweep(Map.of());

    assertThat(triggers.ticks(schedule, 99, 9)).map(Tick::time).containsExactly(30L);
    assertThat(triggers.countRuns(6)).isEqualTo(Map.of(Status.FAILED, 1));
  }

  @Test
  void anEventServesOneTickOfEachSchedule() {
    TriggerStore triggers = new SqlTriggerStore(database, outbox);
    triggers.addEvent(1, "go", "é", 50, 0);
    BiFunction<Integer, Integer, Occasion> tick =
        (schedule, time) -> new Occasion(Occasion.Source.EVENT, schedule, time, 10, time, "UTC");

    triggers.claim(triggers.lastEventId(), tick.apply(1, 20));

    assertThat(triggers.events(1, "go", "", tick.apply(1, 20)))
        .containsExactly(new TriggerStore.PostedEvent(1, "é", false, true));
    assertThat(triggers.events(1, "go", "", tick.apply(1, 30))).isEmpty();
    assertThat(triggers.events(1, "go", "", tick.apply(2, 20)))
        .containsExactly(new TriggerStore.PostedEvent(1, "é", false, false));
  }

  @Test
  void aSubscriptionKeepsItsCursorAndItsLatestEventsWhichNoOtherSees() throws IOException {
    TopicSubscriptions.Subscription orders =
        new TopicSubscriptions.Subscription(1, "orders", "done");
    TopicSubscriptions.Cursor cursor =
        new TopicSubscriptions.Cursor(70, Map.of(0, 5L, 1, 1L << 40));
    assertThat(new SqlTopicCursorStore(database).open(orders, 40, 100, 0))
        .isEqualTo(new TopicSubscriptions.Cursor(40, Map.of()));
    new SqlTriggerStore(database, outbox).addEvent(1, "orders", "posted", 50, 0);
    new SqlTopicCursorStore(database).advance(orders, cursor, List.of(51L, 52L), 2, 100);
    new SqlTopicCursorStore(database).advance(orders, cursor, List.of(53L), 2, 100);
    reopen();

    TriggerStore triggers = new SqlTriggerStore(database, outbox);
    Occasion tick = new Occasion(Occasion.Source.EVENT, 1, 60, 10, 60, "UTC");
    assertThat(triggers.events(1, "orders", orders.source(), tick))
        .map(TriggerStore.PostedEvent::id, TriggerStore.PostedEvent::isFromKafka)
        .containsExactly(tuple(1L, false), tuple(3L, true), tuple(4L, true));
    assertThat(
            triggers.events(
                1,
                "orders",
                new TopicSubscriptions.Subscription(1, "orders", "other").source(),
                tick))
        .hasSize(1);
    assertThat(new SqlTopicCursorStore(database).open(orders, 90, 100, 0)).isEqualTo(cursor);
    assertThat(new SqlTopicCursorStore(database).open(orders, 300, 300, 200).readTime())
        .isEqualTo(300);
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

    triggers.deleteTicksAfter(1000, 5000, 2000);

    assertThat(triggers.ticks(id, Long.MAX_VALUE, 3))
        .map(Tick::time)
        .containsExactly(1400L, 1200L, 1100L);
  }

  @Test
  void aParcelGoesAfterADayUnlessItsPlanIsStillGoing() throws Exception {
    Project project = uploaded("zip");
    addRun(1, project, -1);
    List<String> hashes = new ArrayList<>();
    for (String content : List.of("idle", "in use", "zip")) {
      hashes.add(archives.putParcel(new ByteArrayInputStream(content.getBytes(UTF_8)), 0));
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
            Map.of(),
            Map.of(),
            List.of(),
            List.of(),
            List.of(record),
            Map.of(),
            List.of()));

    sweep(Map.of());

    assertThat(runs.plans(run, 1)).containsExactly(new StoredPlan(record, List.of(attempt)));
    assertThat(runs.load(1, -1).orElseThrow().attempts()).doesNotContain(attempt);
    assertThatThrownBy(() -> archives.open(hashes.get(0))).isInstanceOf(NoSuchFileException.class);
    assertThat(archives.open(hashes.get(1))).hasContent("in use");
    assertThat(archives.open(hashes.get(2))).as("a project's too").hasContent("zip");
  }
}
