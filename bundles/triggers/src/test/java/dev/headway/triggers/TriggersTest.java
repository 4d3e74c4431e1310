package dev.headway.triggers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.Times;
import dev.headway.core.run.Occasion;
import dev.headway.core.run.Status;
import dev.headway.internal.notice.Notice;
import dev.headway.internal.run.JobControl;
import dev.headway.internal.run.RetryOptions;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.trigger.Backfill;
import dev.headway.internal.trigger.Backfills;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Tick;
import java.nio.file.Files;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TriggersTest extends SiteFixture {
  private static final RunOptions ALONGSIDE =
      RunOptions.DEFAULT.withConcurrency(RunOptions.Concurrency.IGNORE, 0);
  private static final String TIME = "${headway.logical.time}";

  private long backfill(String from, String to, Backfills.Choice choice, int parallel) {
    long id =
        site.backfills
            .start(
                site.backfills.plan(
                    site.project(),
                    "f",
                    new Backfills.Request(
                        from, to, Optional.empty(), choice, false, parallel, Map.of(), false),
                    "ann"))
            .backfill()
            .id();
    site.step();
    return id;
  }

  @Test
  void aDailyRunKeepsItsWallTimeThroughTheSpringAndAChangeOfTheServersZone() throws Exception {
    site.schedule("f", "0 4 * * *", "America/Los_Angeles", Schedule.Missed.NONE, ALONGSIDE);
    site.advanceTime("1d");
    site.restartAfter("1m", "Asia/Tokyo");
    site.advanceTime("2d");
    assertThat(site.inRunningJobs(TIME))
        .containsExactly(
            "2026-03-07T04:00:00-08:00", "2026-03-08T04:00:00-07:00", "2026-03-09T04:00:00-07:00");
    assertThat(site.runs("f")).allMatch(run -> run.submitTime() == run.occasion().logicalTime());
  }

  @ParameterizedTest
  @CsvSource({
    "ALL, 3, false",
    "LATEST, 1, false",
    "NONE, 0, false",
    "ALL, 3, true",
    "LATEST, 1, true",
    "NONE, 0, true"
  })
  void missedTicksFollowThePolicyAndEachLeavesARecord(
      Schedule.Missed policy, int runs, boolean isPause) throws Exception {
    long id = schedule("* * * * *", policy);
    if (isPause) {
      site.schedules.change(id, schedule -> schedule.withPause("Paused."));
      site.advanceTime("3m");
      site.schedules.change(id, schedule -> schedule.withPause(null));
    } else {
      site.restartAfter("3m", "UTC");
    }
    site.restartAfter("1s", "UTC");
    assertThat(site.runs("f")).hasSize(runs);
    assertThat(site.outbox.list(0, 9))
        .map(
            entry ->
                ((Notice.RunUpdate) site.outbox.read(entry.id()).orElseThrow()).run().toString())
        .hasSize(isPause ? 0 : 1)
        .allMatch(
            notice -> notice.contains("Ticks were missed, the last at 2026-03-07T00:03:00Z."));
    assertThat(site.ticks(id))
        .hasSize(3)
        .filteredOn(tick -> tick.state() == Tick.State.SKIPPED)
        .hasSize(3 - runs)
        .allMatch(tick -> tick.reason().contains(isPause ? "was paused" : "was down"));
  }

  @Test
  void catchUpRunsGoOneAtATimeAndTheNextTickQueuesBehindThem() throws Exception {
    schedule("0 * * * *", Schedule.Missed.ALL);
    site.restartAfter("2h", "UTC");
    site.advanceTime("1h");
    for (String expected : List.of("01 01", "02 02", "03 03")) {
      assertThat(
              site.inRunningJobs(
                  "${azkaban.flow.start.hour} $(new('org.joda.time.DateTime').toString('HH'))"))
          .containsExactly(expected);
      site.finish(true);
    }
  }

  @Test
  void ticksQueueUntilABacklogIsWorkedOffButNotBehindAFlowThatIsSlowerThanThey() throws Exception {
    long id = schedule("0 * * * *", Schedule.Missed.ALL);
    site.restartAfter("2h", "UTC");
    for (int round = 0; round < 7; round++) {
      site.advanceTime("50m");
      site.finish(true);
    }
    assertThat(site.ticks(id)).hasSize(7).allMatch(tick -> tick.state() == Tick.State.STARTED);
    site.advanceTime("3h");
    assertThat(site.ticks(id)).last().extracting(Tick::state).isEqualTo(Tick.State.SKIPPED);
  }

  @Test
  void lateDataRunsEveryTickThatWaitedOneAfterAnother() throws Exception {
    schedule("0 * * * *", Schedule.Missed.NONE, condition("file", Map.of("path", home + "/ready")));
    site.advanceTime("3h");
    Files.createFile(home.resolve("ready"));
    site.step();
    for (String hour : List.of("01", "02", "03")) {
      assertThat(site.inRunningJobs("$(logical('HH'))")).containsExactly(hour);
      site.finish(true);
    }
  }

  @Test
  void eachEventReleasesTheOldestTickThatWaits() {
    long id = schedule("0 * * * *", Schedule.Missed.NONE, condition("event", Map.of("name", "go")));
    site.advanceTime("5h");
    site.schedules.post(1, "go", "");
    site.schedules.post(1, "go", "");
    site.advanceTime("1m");
    site.schedules.post(1, "go", "");
    site.advanceTime("1m");
    assertThat(site.ticks(id)).map(Tick::runId).containsExactly(1L, 2L, 3L, -1L, -1L);
  }

  @Test
  void anIntervalRunsOnceThoughTwoBackfillsAndAWaitingTickWantIt() throws Exception {
    long id =
        schedule(
            "0 * * * *", Schedule.Missed.NONE, condition("file", Map.of("path", home + "/ready")));
    site.advanceTime("3h");
    backfill("2026-03-07T01:00", "2026-03-07T03:00", Backfills.Choice.MISSING, 1);
    backfill("2026-03-07T01:00", "2026-03-07T03:00", Backfills.Choice.MISSING, 1);
    Files.createFile(home.resolve("ready"));
    IntStream.range(0, 5).forEach(round -> site.finish(true));
    assertThat(site.runs("f"))
        .map(run -> run.occasion().logicalTime())
        .containsExactlyInAnyOrderElementsOf(site.ticks(id).stream().map(Tick::time).toList());
    assertThat(site.backfills.list(Set.of(1L), 9, 9))
        .hasSize(2)
        .allMatch(progress -> progress.backfill().state() == Backfill.State.DONE);
  }

  @Test
  void aReportAtFourNeedsOnlyThatDaysLoadAtThree() {
    site.schedule("g", "0 3 * * *", "UTC", Schedule.Missed.NONE, ALONGSIDE);
    schedule("0 4 * * *", Schedule.Missed.NONE, condition("flow", Map.of("flow", "g")));
    site.advanceTime("5h");
    assertThat(site.runs("f")).isEmpty();
    site.finish(true);
    assertThat(site.runs("f")).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"0 * * * *, STARTED", "30 * * * *, SKIPPED"})
  void replacingAPausedScheduleLosesNoTick(String cron, Tick.State state) {
    long id = schedule("0 * * * *", Schedule.Missed.ALL);
    site.schedules.change(id, schedule -> schedule.withPause("Paused."));
    site.advanceTime("2h");
    schedule(cron, Schedule.Missed.ALL);
    site.step();
    assertThat(site.ticks(id)).map(Tick::state).containsExactly(state, state);
  }

  @Test
  void aScheduleThatWasCreatedPausedHasMissedNothing() {
    Schedule template =
        site.schedules.find(schedule("0 * * * *", Schedule.Missed.ALL)).orElseThrow().schedule();
    site.schedules.delete(template.id());
    long id = site.schedules.put(template.withPause("Paused.")).schedule().id();
    site.advanceTime("2h");
    site.schedules.change(id, schedule -> schedule.withPause(null));
    site.advanceTime("1h");
    assertThat(site.ticks(id)).map(Tick::isLate).containsExactly(false);
  }

  @ParameterizedTest
  @CsvSource({
    "flow, flow, f, for itself",
    "file, path, in/x, with a slash",
    "file, path, /x/[, not a glob"
  })
  void aConditionThatCanNeverBeMetIsRefused(String type, String key, String value, String message) {
    assertThatThrownBy(
            () -> schedule("0 * * * *", Schedule.Missed.NONE, condition(type, Map.of(key, value))))
        .hasMessageContaining(message);
    assertThat(site.schedules.list()).isEmpty();
  }

  @Test
  void aLongOutageIsRecordedInFullButListedInPart() throws Exception {
    long id = schedule("* * * ? * *", Schedule.Missed.NONE);
    site.restartAfter("1h", "UTC");
    assertThat(site.ticks(id))
        .hasSize(1001)
        .first()
        .extracting(Tick::reason)
        .asString()
        .contains("the last of 2600 ticks from 2026-03-07T00:00:11Z");
  }

  @Test
  void aTickStartsOneRunThroughARestartAtTheTickAnOverrunAndAClockThatGoesBack() throws Exception {
    long id = schedule("* * * * *", Schedule.Missed.ALL);
    site.advanceTime("50s");
    site.restartAfter("0s", "UTC");
    site.advanceTime("1m");
    site.finish(false);
    site.jump(Duration.ofMinutes(-2));
    site.restartAfter("0s", "UTC");
    site.advanceTime("3m");
    assertThat(site.ticks(id)).map(Tick::runId).containsExactly(1L, -1L, 2L);
    assertThat(site.ticks(id).get(1).reason()).contains("already running, as run 1");
  }

  @Test
  void aRetryKeepsTheLogicalTime() throws Exception {
    schedule("0 2 * * *", Schedule.Missed.NONE);
    site.advanceTime("2h");
    site.finish(false);
    site.advanceTime("23h");
    site.tracker.control(1, RunControl.RETRY, "ann");
    site.step();
    assertThat(
            site.inRunningJobs(
                "$(logical('-1d').toString('yyyyMMdd')) ${env.HEADWAY_LOGICAL_DATE} ${headway.interval.start}"))
        .containsExactly("20260306 2026-03-07 2026-03-06T02:00:00Z");
  }

  @Test
  void aManualRunOnTheDayOfTheChangeHasAWholeIntervalAndLeavesTheScheduleAlone() {
    long id = site.schedule("f", "0 2 * * *", "America/New_York", Schedule.Missed.NONE, ALONGSIDE);
    site.advanceTime("31h29m50s");
    Occasion manual = site.schedules.occasionOf(1, "f", Optional.empty());
    site.tracker.submit(site.project(), "f", ALONGSIDE, "ann", manual);
    site.advanceTime("1d");
    assertThat(List.of(manual.intervalStart(), manual.intervalEnd()))
        .map(time -> Times.format(time, ZoneOffset.UTC))
        .containsExactly("2026-03-07T07:00:00Z", "2026-03-08T07:00:00Z");
    assertThat(site.ticks(id))
        .map(Tick::state)
        .containsExactly(Tick.State.STARTED, Tick.State.STARTED, Tick.State.STARTED);
  }

  @Test
  void aBackfillRunsAFewAtATimeThroughAPauseAndARestartAndThenKnowsWhatFailed() throws Exception {
    schedule("0 2 * * *", Schedule.Missed.NONE);
    long id = backfill("2026-02-01", "2026-02-07", Backfills.Choice.MISSING, 2);
    assertThat(site.inRunningJobs("${azkaban.flow.start.day}")).containsExactly("01", "02");
    site.backfills.change(id, Backfill.State.PAUSED, "ann");
    site.finish(false);
    site.restartAfter("1s", "UTC");
    assertThat(site.runs("f")).hasSize(2);
    site.backfills.change(id, Backfill.State.RUNNING, "ann");
    IntStream.range(0, 4).forEach(round -> site.finish(true));
    assertThat(site.backfills.progress(id).runs())
        .isEqualTo(Map.of(Status.FAILED, 2, Status.SUCCEEDED, 5));
    assertThat(site.backfills.progress(id).backfill().state()).isEqualTo(Backfill.State.DONE);
    backfill("2026-01-31", "2026-02-08", Backfills.Choice.FAILED, 9);
    backfill("2026-01-31", "2026-02-08", Backfills.Choice.MISSING, 9);
    assertThat(site.inRunningJobs("${azkaban.flow.start.day}"))
        .containsExactly("01", "02", "31", "08");
  }

  @Test
  void aBackfillLeavesATickItsPlaceAndASlot() throws Exception {
    schedule("0 2 * * *", Schedule.Missed.NONE);
    backfill("2026-01-01", "2026-02-28", Backfills.Choice.ALL, 50);
    site.advanceTime("2h");
    assertThat(site.inRunningJobs(TIME)).hasSize(5).endsWith("2026-03-07T02:00:00Z");
  }

  @Test
  void aDailyFlowWaitsForAllTwentyFourHourlyRuns() {
    site.schedule("g", "0 * * * *", "UTC", Schedule.Missed.NONE, ALONGSIDE);
    long daily =
        schedule(
            "0 0 * * *",
            Schedule.Missed.NONE,
            condition("flow", Map.of("project", "P", "flow", "g")));
    for (int hour = 1; hour <= 24; hour++) {
      site.advanceTime("1h");
      site.finish(hour != 7);
    }
    assertThat(site.ticks(daily))
        .map(Tick::reason)
        .containsExactly("Waiting for p/g to succeed for the data from 2026-03-07T06:00:00Z on.");
    site.tracker.control(7, RunControl.RETRY, "ann");
    site.step();
    site.finish(true);
    assertThat(site.runs("f")).hasSize(1);
  }

  @Test
  void aFileAndAnEventAreWaitedForThroughARestartAndOneEventServesOneTick() throws Exception {
    long id =
        schedule(
            "0 1 * * *",
            Schedule.Missed.NONE,
            condition("file", Map.of("path", home + "/in*/$(logical('MM'))-*.csv")),
            condition("kafka", Map.of("topic", "sales", "match", "ok")));
    site.advanceTime("2d");
    site.schedules.post(1, "sales", "bad");
    site.restartAfter("1s", "UTC");
    assertThat(site.ticks(id).get(0).reason())
        .endsWith(
            "/in*/03-*.csv; and for the event sales with a payload that matches ok (Kafka is not being read: the server has no setting kafka.broker.url).");
    Files.createFile(Files.createDirectory(home.resolve("inbox")).resolve("03-a.csv"));
    site.schedules.post(1, "sales", "it is ok");
    site.step();
    assertThat(site.ticks(id))
        .map(Tick::state)
        .containsExactly(Tick.State.STARTED, Tick.State.WAITING);
  }

  @Test
  void aFlowThatNeedsItsPreviousIntervalWaitsUntilThatIsRepaired() throws Exception {
    long id = schedule("0 * * * *", Schedule.Missed.NONE);
    site.upload(Map.of("f", "config: {headway.needs.previous: true}"));
    site.advanceTime("1h");
    site.finish(false);
    site.advanceTime("1h");
    assertThat(site.ticks(id).get(1).reason())
        .isEqualTo("Waiting for the flow to succeed for 2026-03-07T01:00:00Z.");
    site.tracker.control(1, "job", JobControl.SUCCEED, RetryOptions.DEFAULT, "ann");
    site.step();
    assertThat(site.inRunningJobs(TIME)).containsExactly("2026-03-07T02:00:00Z");
  }

  @Test
  void aDeclaredTriggerGivesUpAtItsLimitAndItsDeadlineIsRaisedOnceThoughNoRunStarted()
      throws Exception {
    site.upload(
        Map.of(
            "f",
            """
        config: {failure.emails: ann@example.org, headway.schedule.zone: Europe/Berlin, headway.schedule.deadline: "07:00"}
        trigger:
          schedule: {type: cron, value: "0 0 4 ? * *"}
          maxWaitMins: 60
          triggerDependencies: [{name: feed, type: event, params: {name: feed}}]
        """));
    site.advanceTime("5h");
    assertThat(site.ticks(1))
        .map(Tick::reason)
        .containsExactly("It gave up after 1h of waiting for the event feed.");
    assertThat(site.outbox.list(0, 9)).hasSize(1);
    site.restartAfter("2h", "UTC");
    site.restartAfter("1h", "UTC");
    assertThat(site.outbox.list(0, 9)).hasSize(2);
    Notice.RunUpdate notice = (Notice.RunUpdate) site.outbox.read(2).orElseThrow();
    assertThat(notice.destination()).isEqualTo("ann@example.org");
    assertThat(notice.run().toString())
        .contains(
            "No run has started. It gave up", "had not succeeded by 2026-03-07T07:00:00+01:00");
  }

  @Test
  void aScheduleIsPausedAndFlaggedWhenItsFlowGoesAndGoesWithItsProject() throws Exception {
    long id = schedule("0 * * * *", Schedule.Missed.NONE);
    assertThat(site.upload(Map.of("g", ""))).singleElement().asString().contains("is paused");
    assertThatThrownBy(() -> site.schedules.change(id, schedule -> schedule.withPause(null)))
        .hasMessageContaining("no flow named 'f'");
    site.catalog.delete(site.project());
    site.restartAfter("1s", "UTC");
    assertThat(site.schedules.list()).isEmpty();
  }
}
