package dev.headway.triggers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.run.RunOptions;
import dev.headway.internal.trigger.Backfills;
import dev.headway.internal.trigger.FlowCalendar;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Schedules;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the calendar of logical days, and what resuming a schedule would catch up. */
class CalendarTest extends SiteFixture {
  private FlowCalendar calendar(int days) {
    return site.backfills.calendar(site.project(), "f", Optional.empty(), Optional.empty(), days);
  }

  private List<String> days(int count) {
    return calendar(count).days().stream()
        .map(day -> day.date().getDayOfMonth() + " " + day.ticks())
        .toList();
  }

  @Test
  void eachDayIsDoneFailedMissingOrInProgressAndABackfillFillsTheSameGap() {
    long id = schedule("0 0 4 * * ?", Schedule.Missed.NONE);
    site.advanceTime("5h");
    site.finish(true);
    site.advanceTime("1d");
    site.finish(false);
    site.schedules.change(id, schedule -> schedule.withPause("Paused."));
    site.jump(Duration.ofDays(2));
    site.schedules.change(id, schedule -> schedule.withPause(null));
    site.advanceTime("1d");

    assertThat(days(6))
        .containsExactly(
            "6 {UNSCHEDULED=1}",
            "7 {DONE=1}",
            "8 {FAILED=1}",
            "9 {MISSING=1}",
            "10 {MISSING=1}",
            "11 {IN_PROGRESS=1}");
    assertThat(calendar(4).days().get(0).runId()).isEqualTo(site.runs("f").get(1).id());
    assertThat(plan("2026-03-07", "2026-03-11", Backfills.Choice.MISSING, false).intervals())
        .hasSize(3);

    site.finish(true);
    submit("f", "2026-03-08");
    finishFailing();
    assertThat(days(4).get(0)).isEqualTo("8 {DONE=1}");
  }

  @Test
  void theDaysAreThoseOfTheSchedulesZoneAndADayOfClockChangeHasItsOwnNumberOfTicks() {
    site.schedule(
        "f", "0 0 * * * ?", "America/Los_Angeles", Schedule.Missed.NONE, RunOptions.DEFAULT);

    assertThat(calendar(1).to()).isEqualTo(LocalDate.parse("2026-03-06"));
    assertThat(
            site.backfills
                .calendar(site.project(), "f", Optional.empty(), Optional.of("2025-03-10"), 3)
                .days())
        .map(day -> day.count(FlowCalendar.State.UNSCHEDULED))
        .containsExactly(24, 23, 24);
  }

  @Test
  void aScheduleWithVeryManyTicksGetsFewerDays() {
    schedule("0 * * * * ?", Schedule.Missed.NONE);

    assertThat(calendar(100).from()).isEqualTo(LocalDate.parse("2026-02-21"));
  }

  @ParameterizedTest
  @CsvSource({"NONE, 0", "LATEST, 1", "ALL, 3"})
  void aResumeStartsAsManyRunsAsWereForetold(Schedule.Missed missed, int runs) {
    long id = site.schedule("f", "0 0 4 * * ?", "UTC", missed, RunOptions.DEFAULT);
    site.schedules.change(id, schedule -> schedule.withPause("Paused."));
    site.jump(Duration.ofDays(3));

    assertThat(site.schedules.catchUp(id)).isEqualTo(new Schedules.CatchUp(3, runs));
    site.schedules.change(id, schedule -> schedule.withPause(null));
    finishFailing();
    assertThat(site.runs("f")).hasSize(runs);
    assertThat(site.schedules.catchUp(id)).isEqualTo(new Schedules.CatchUp(0, 0));
  }
}
