package dev.headway.triggers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.run.Status;
import dev.headway.internal.trigger.Backfill;
import dev.headway.internal.trigger.Backfills;
import dev.headway.internal.trigger.Schedule;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A backfill waits for the flows that its schedule waits for. */
class BackfillConditionsTest extends SiteFixture {
  @BeforeEach
  void waitForG() {
    schedule(
        "0 4 * * *",
        Schedule.Missed.NONE,
        condition("flow", Map.of("flow", "g")),
        condition("event", Map.of("name", "go")));
  }

  private Backfill threeDays(boolean ignoresConditions) {
    return plan("2026-03-01", "2026-03-03", Backfills.Choice.MISSING, ignoresConditions);
  }

  @Test
  void thePlanNamesTheDaysThatLackTheirInputAndEachRunsOnceItHasIt() throws IOException {
    submit("g", "2026-03-01");
    submit("g", "2026-03-03");
    finishFailing();
    Backfill plan = threeDays(false);
    assertThat(site.backfills.waits(plan))
        .containsExactly(
            new Backfills.Wait(
                Instant.parse("2026-03-02T04:00:00Z").toEpochMilli(),
                "Waiting for p/g to succeed for the data from 2026-03-01T04:00:00Z on."));

    long id = site.backfills.start(plan).backfill().id();
    finishFailing();
    site.restartAfter("1s", "UTC");
    assertThat(site.runs("f")).hasSize(1);
    assertThat(site.backfills.progress(id).reason())
        .startsWith("The run for 2026-03-02T04:00:00Z is waiting for p/g");

    submit("g", "2026-03-02");
    finishFailing();
    assertThat(site.backfills.progress(id).runs()).isEqualTo(Map.of(Status.SUCCEEDED, 3));
  }

  @Test
  void itCanGoAheadWithout() {
    assertThat(site.backfills.waits(threeDays(true))).isEmpty();
    site.backfills.start(threeDays(true));
    finishFailing();

    assertThat(site.runs("f")).hasSize(3);
  }

  @Test
  void oneThatWasStoredWithoutConditionsKeepsRunning() throws Exception {
    site.backfills.start(threeDays(false));
    site.restartWith("UPDATE backfills SET backfill = json_remove(backfill, '$.conditions')");
    finishFailing();

    assertThat(site.runs("f")).hasSize(3);
  }

  @Test
  void thePlanNamesAPreviousIntervalThatItWillNotRunItself() throws IOException {
    site.upload(Map.of("f", "config: {headway.needs.previous: true}", "g", ""));
    site.backfills.start(plan("2026-02-01", "2026-02-01", Backfills.Choice.MISSING, true));
    finishFailing();

    assertThat(site.backfills.waits(threeDays(true)))
        .map(Backfills.Wait::reason)
        .containsExactly("Waiting for the flow to succeed for 2026-02-28T04:00:00Z.");
  }

  @Test
  void ofSeveralNamedSchedulesOneMustBeChosen() {
    Schedule first = stored(1);
    site.schedules.delete(1);
    for (String name : List.of("early", "late")) {
      site.schedules.put(
          new Schedule(
              0,
              1,
              "f",
              name,
              "ann",
              first.timing(),
              first.options(),
              first.missed(),
              List.of(),
              0,
              null,
              null,
              0));
    }

    assertThatThrownBy(() -> threeDays(false))
        .hasMessageContaining("has the schedules early, late");
  }
}
