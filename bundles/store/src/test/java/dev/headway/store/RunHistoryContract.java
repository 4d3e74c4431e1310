package dev.headway.store;

import static dev.headway.store.SampleRecords.time;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.jobtype.Deferral;
import dev.headway.core.run.Status;
import dev.headway.core.task.Plan;
import dev.headway.core.task.Stage;
import dev.headway.core.task.Task;
import dev.headway.core.user.User;
import dev.headway.core.worker.TaskId;
import dev.headway.internal.history.FlowKey;
import dev.headway.internal.history.RunHistory;
import dev.headway.internal.history.TimeBuckets;
import dev.headway.internal.history.WorkTime;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.store.FavouriteStore;
import dev.headway.internal.store.JobRecord;
import dev.headway.internal.store.PlanRecord;
import dev.headway.internal.store.RunChanges;
import dev.headway.internal.store.RunRecord;
import dev.headway.internal.store.TriggerStore;
import dev.headway.internal.store.UserStore;
import dev.headway.internal.trigger.Tick;
import dev.headway.internal.worker.AttemptDetails;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.DeferredWork;
import dev.headway.internal.worker.LogPosition;
import dev.headway.store.history.SqlRunHistory;
import dev.headway.store.trigger.SqlTriggerStore;
import dev.headway.store.user.SqlFavouriteStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests the queries behind charts and statistics, and the favourites, on either database. */
abstract class RunHistoryContract extends RunFixture {
  private RunHistory history;
  private FlowKey flow;

  RunHistoryContract(DatabaseOpener opener) {
    super(opener);
  }

  @BeforeEach
  void openHistory() {
    history = new SqlRunHistory(database);
    flow = new FlowKey(project.id(), "流");
  }

  private static long timeOrUnset(int offset) {
    return offset < 0 ? -1 : time(offset);
  }

  private static RunRecord ended(RunRecord run, Status status, int end, long retriedAs) {
    return new RunRecord(
        run.submission(),
        new RunRecord.Progress(
            status, time(1), time(end), time(end), null, null, -1, 0, retriedAs, Set.of()));
  }

  private AttemptRecord attempt(int job, int number, Status status, int start, int end) {
    return new AttemptRecord(
        SampleRecords.runningAttempt(run, job, number).id(),
        "w1",
        "boot",
        status,
        time(start),
        timeOrUnset(end),
        null,
        LogPosition.START,
        AttemptDetails.NONE);
  }

  private JobRecord job(int job, Status status, int attempt, int due, int start) {
    return new JobRecord(
        run.id(),
        job,
        "j" + job,
        status,
        attempt,
        timeOrUnset(start),
        -1,
        time(0),
        timeOrUnset(due),
        false,
        false,
        0,
        null,
        Map.of());
  }

  /** Job 1 fails and is retried much later, job 2 overlaps it, and job 3 only waits. */
  private void saveRetriedRun() {
    save(
        ended(run, Status.SUCCEEDED, 90_000, -1),
        List.of(
            job(1, Status.SUCCEEDED, 1, 79_000, 80_000),
            job(2, Status.SUCCEEDED, 0, 0, 50),
            job(3, Status.SUCCEEDED, 0, -1, 200),
            job(4, Status.SKIPPED, 0, -1, -1),
            job(5, Status.SUCCEEDED, 0, -1, 20)),
        List.of(
            attempt(1, 0, Status.FAILED, 10, 110),
            attempt(1, 1, Status.SUCCEEDED, 80_000, 80_300),
            attempt(2, 0, Status.SUCCEEDED, 50, 150),
            attempt(3, 0, Status.SUCCEEDED, 200, 70_200)
                .with(DeferredWork.of(new Deferral.Delay(70_000), 0)),
            attempt(5, 0, Status.FAILED, 20, 30)));
  }

  @Test
  void workingTimeLeavesOutPausesBeforeARetryAndWaitsAndCountsOverlapsOnce() {
    saveRetriedRun();

    assertThat(history.workTime(7)).isEqualTo(new WorkTime(140 + 300, -1));
    assertThat(history.slotMillis(7)).isEqualTo(100 + 300 + 100 + 10);
  }

  @Test
  void theWorkingTimeOfARunningRunSaysSinceWhenItHasWorked() {
    save(
        run,
        List.of(
            job(1, Status.SUCCEEDED, 0, 0, 10),
            job(2, Status.RUNNING, 0, 0, 500),
            job(3, Status.SUCCEEDED, 0, 0, 600)),
        List.of(
            attempt(1, 0, Status.SUCCEEDED, 10, 110),
            attempt(2, 0, Status.RUNNING, 500, -1),
            attempt(3, 0, Status.SUCCEEDED, 600, 700)));

    assertThat(history.workTime(7)).isEqualTo(new WorkTime(100, time(500)));
  }

  @Test
  void aJobsDurationIsThatOfItsSuccessfulAttemptAndOneThatWasMarkedHasNone() {
    saveRetriedRun();

    assertThat(history.jobDurations(7))
        .containsExactlyInAnyOrder(
            new RunHistory.JobDuration("j1", 300, false),
            new RunHistory.JobDuration("j2", 100, false),
            new RunHistory.JobDuration("j3", 70_000, true),
            new RunHistory.JobDuration("j4", -1, false));
  }

  @Test
  void theSkippedJobAndTheOneThatWasMarkedAreThoseThatARunHasNotRun() {
    saveRetriedRun();

    assertThat(history.coverage(7).jobsNotRun()).isEqualTo(2);
  }

  @Test
  void aJobWithTasksDoesNotWorkWhileTheyArePaused() {
    AttemptRecord owner = attempt(1, 0, Status.SUCCEEDED, 10, 9_030);
    save(
        ended(run, Status.SUCCEEDED, 9_030, -1),
        List.of(job(1, Status.SUCCEEDED, 0, 0, 10)),
        List.of(owner));
    Plan plan =
        new Plan(
            "p",
            List.of(Stage.of("s", List.of(new Task("t", Map.of(), List.of())))),
            null,
            Plan.Reach.HERE,
            null,
            3,
            true,
            false,
            null);
    runs.commit(
        new RunChanges(
            List.of(),
            List.of(),
            List.of(),
            List.of(taskAttempt(1, 100, 400), taskAttempt(2, 8_000, 9_000)),
            List.of(),
            Map.of(),
            Map.of(),
            List.of(),
            List.of(),
            List.of(
                new PlanRecord(
                    owner.id(),
                    1,
                    1,
                    "secret",
                    plan,
                    Map.of(),
                    time(15),
                    Status.SUCCEEDED,
                    null,
                    time(9_010))),
            Map.of(),
            List.of()));

    long worked = 5 + 300 + 1000 + 20;
    assertThat(history.workTime(7)).isEqualTo(new WorkTime(worked, -1));
    assertThat(history.jobDurations(7))
        .containsExactly(new RunHistory.JobDuration("j1", worked, false));
  }

  private AttemptRecord taskAttempt(int task, int start, int end) {
    return new AttemptRecord(
        new AttemptId(new TaskId(run.submission().key(), 1, task), 0),
        "w1",
        "boot",
        Status.SUCCEEDED,
        time(start),
        time(end),
        null,
        LogPosition.START,
        AttemptDetails.NONE);
  }

  @Test
  void slotsAndWaitsAreThoseSinceATime() {
    saveRetriedRun();
    List<Long> slots = new ArrayList<>();
    List<Long> waits = new ArrayList<>();

    history.forEachSlotUse(time(120), (start, end) -> slots.add(end - start));
    history.forEachQueueWait(null, time(120), (start, end) -> waits.add(end - start));
    history.forEachQueueWait(Set.of(project.id() + 1), 0, (start, end) -> waits.add(end - start));

    assertThat(slots).containsExactlyInAnyOrder(300L, 100L);
    assertThat(waits).containsExactly(1000L);
  }

  @Test
  void runsAreCountedAndNamedOnlyInTheGivenProjects() {
    save(ended(submit(8), Status.FAILED, 50, -1), List.of(), List.of());
    save(ended(submit(9), Status.FAILED, 90, -1), List.of(), List.of());
    TimeBuckets buckets = new TimeBuckets(time(-250), 100, 5);

    assertThat(history.countByStatus(Set.of(project.id()), buckets))
        .containsExactly(
            new RunHistory.StatusCount(2, Status.FAILED, 2),
            new RunHistory.StatusCount(2, Status.PREPARING, 1));
    assertThat(history.countByStatus(Set.of(), buckets)).isEmpty();
    assertThat(history.users(null)).containsExactly("bob");
    assertThat(history.users(Set.of(project.id() + 1))).isEmpty();
    assertThat(history.flows()).containsExactly(flow);
    assertThat(history.flowsEndedSince(time(90))).containsExactly(flow);
    assertThat(history.flowsEndedSince(time(91))).isEmpty();
    assertThat(history.endedRuns(flow, 5))
        .extracting(RunHistory.EndedRun::id)
        .containsExactly(9L, 8L);
  }

  @Test
  void ticksAreGroupedByTheOutcomesOfTheirLastRetries() {
    TriggerStore triggers = new SqlTriggerStore(database, outbox);
    long schedule = HistoryFixture.schedule(triggers, project);
    save(ended(run, Status.FAILED, 10, 8), List.of(), List.of());
    save(ended(submit(8), Status.SUCCEEDED, 20, -1), List.of(), List.of());
    save(ended(submit(9), Status.SUCCEEDED, 30, -1), List.of(), List.of());
    Tick skipped =
        new Tick(
            schedule, time(150), time(20), false, Tick.State.SKIPPED, -1, "Busy.", time(150), -1);
    triggers.put(
        List.of(
            new Tick(schedule, time(10), time(0), false, Tick.State.STARTED, 7, null, time(10), -1),
            new Tick(
                schedule, time(20), time(10), false, Tick.State.STARTED, 9, null, time(20), -1),
            skipped));

    assertThat(history.tickGroups(schedule, new TimeBuckets(time(0), 100, 2)))
        .containsExactly(
            new RunHistory.TickGroup(
                Tick.State.STARTED, Status.SUCCEEDED, 2, time(10), time(20), 9, time(1), time(30)),
            new RunHistory.TickGroup(
                Tick.State.SKIPPED, null, 1, time(150), time(150), -1, -1, -1));
    assertThat(history.skippedTicks(schedule, time(0), 5)).containsExactly(skipped);
    assertThat(history.lastStatus(7)).contains(Status.SUCCEEDED);
    assertThat(history.lastStatus(99)).isEmpty();
  }

  @Test
  void favouritesAreEachUsersOwnAndGoWithTheirUser() throws IOException {
    users.put(new UserStore.Account(new User("ann", Set.of(), Set.of(), Set.of(), null), "hash"));
    new SqlFavouriteStore(database).set("ann", flow, true);
    new SqlFavouriteStore(database).set("ann", flow, true);
    reopen();
    FavouriteStore favourites = new SqlFavouriteStore(database);
    favourites.set("bob", flow, false);

    assertThat(favourites.of("ann")).containsExactly(flow);
    assertThat(favourites.of("bob")).isEmpty();
    users.delete("ann");
    assertThat(favourites.of("ann")).isEmpty();
  }
}
