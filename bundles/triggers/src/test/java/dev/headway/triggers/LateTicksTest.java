package dev.headway.triggers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.trigger.Backfills;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Tick;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A tick that should have had a run and got none raises an alert, and is late until its interval is
 * done.
 */
class LateTicksTest extends SiteFixture {
  private List<Tick> late(long schedule) {
    return site.schedules.lateTicks(schedule, 0);
  }

  private void lock() {
    site.catalog.changeRules(site.project(), rules -> rules.withLock("f", "Under repair."));
  }

  @Test
  void aTickThatGivesUpAlertsOnceAndIsLateUntilABackfillMakesUpForIt() throws IOException {
    long id =
        schedule("0 0 4 7 3 ?", Schedule.Missed.NONE, condition("event", Map.of("name", "go")));
    site.advanceTime("9d");
    assertThat(late(id)).isEmpty();
    site.advanceTime("2d");
    site.restartAfter("1h", "UTC");

    assertThat(site.notices())
        .singleElement()
        .asString()
        .contains(
            "ann@example.org",
            "The tick of 2026-03-07T04:00:00Z got no run.",
            "of waiting for the event go.");
    assertThat(late(id)).isEqualTo(site.ticks(id));
    assertThat(site.schedules.lateTicks(id, late(id).get(0).changeTime() + 1)).isEmpty();

    site.backfills.start(plan("2026-03-07", "2026-03-07", Backfills.Choice.MISSING, false));
    finishFailing();
    assertThat(late(id)).isEmpty();
  }

  @Test
  void aTickWhoseIntervalWasRunByHandGivesUpInSilence() {
    long id =
        schedule("0 0 4 7 3 ?", Schedule.Missed.NONE, condition("event", Map.of("name", "go")));
    site.advanceTime("1d");
    submit("f", "2026-03-07");
    finishFailing();
    site.advanceTime("10d");

    assertThat(site.ticks(id)).map(Tick::state).containsExactly(Tick.State.SKIPPED);
    assertThat(site.notices()).isEmpty();
    assertThat(late(id)).isEmpty();
  }

  @Test
  void ticksThatGiveUpTogetherShareOneAlert() {
    long id =
        schedule("0 0 1-3 7 3 ?", Schedule.Missed.NONE, condition("event", Map.of("name", "go")));
    site.advanceTime("4h");
    site.jump(Duration.ofDays(11));

    assertThat(site.notices())
        .singleElement()
        .asString()
        .contains("3 ticks got no run, the last at 2026-03-07T03:00:00Z.");
    assertThat(late(id)).hasSize(3);
  }

  @ParameterizedTest
  @CsvSource({"ALL, 3, 1", "LATEST, 0, 0"})
  void missedTicksThatAreRefusedAreLateOnlyIfAllWereAskedFor(
      Schedule.Missed policy, int late, int alerts) {
    long id = schedule("0 * * * *", policy);
    assertThat(late(id)).isEmpty();
    lock();
    site.jump(Duration.ofMinutes(190));

    assertThat(late(id)).hasSize(late);
    assertThat(site.notices())
        .filteredOn(notice -> notice.contains("got no run"))
        .hasSize(alerts)
        .allMatch(
            notice -> notice.contains("3 ticks got no run") && notice.contains("Under repair."));
  }

  @Test
  void missedTicksThatAreTooManyToRunAreLate() throws IOException {
    long id = schedule("* * * * *", Schedule.Missed.ALL);
    site.restartAfter("1005m", "UTC");

    assertThat(late(id))
        .singleElement()
        .extracting(Tick::reason)
        .asString()
        .contains("the last of 5 ticks");
    assertThat(site.notices())
        .filteredOn(notice -> notice.contains("too many to list or to run"))
        .hasSize(1);
  }

  @Test
  void ticksThatANewTimingDropsAreLate() {
    long id = schedule("0 * * * *", Schedule.Missed.ALL);
    site.schedules.change(id, schedule -> schedule.withPause("Paused."));
    site.advanceTime("2h");
    schedule("30 * * * *", Schedule.Missed.ALL);

    assertThat(late(id)).hasSize(2);
    assertThat(site.notices())
        .singleElement()
        .asString()
        .contains("2 ticks got no run", "another timing");
  }

  @Test
  void aTickThatIsRefusedForAMistakeIsLateUnderAnyPolicy() throws IOException {
    long id = schedule("0 * * * *", Schedule.Missed.NONE);
    site.upload(Map.of("f", "config: {failure.emails: ann@example.org, headway.queue: nightly}"));
    site.advanceTime("1h");

    assertThat(late(id)).hasSize(1);
    assertThat(site.notices())
        .singleElement()
        .asString()
        .contains("got no run", "there is no such queue");
  }

  @Test
  void ticksThatAreSkippedByChoiceAreNotLate() {
    long id = schedule("* * * * *", Schedule.Missed.NONE);
    site.advanceTime("2m");
    site.schedules.change(id, schedule -> schedule.withPause("Paused."));
    site.advanceTime("1005m");
    site.schedules.change(id, schedule -> schedule.withPause(null));
    site.schedules.change(id, schedule -> schedule.withPause("Paused."));
    site.advanceTime("1m");
    schedule("0 * * * *", Schedule.Missed.NONE);

    assertThat(site.ticks(id).toString())
        .contains("already running", "too many to list", "It was missed", "another timing");
    assertThat(late(id)).isEmpty();
    assertThat(site.notices()).isEmpty();
  }
}
