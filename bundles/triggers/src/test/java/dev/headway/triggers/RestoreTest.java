package dev.headway.triggers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.run.Status;
import dev.headway.internal.cluster.Restoration;
import dev.headway.internal.cluster.RestoreHold;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.RunSummary;
import dev.headway.internal.trigger.Backfill;
import dev.headway.internal.trigger.Backfills;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Tick;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RestoreTest extends SiteFixture {
  private static final String HOURLY = "0 * * * *";

  private List<String> doubts() {
    return site.restoration.inDoubtWork().stream()
        .map(doubt -> doubt.id() + " " + doubt.work())
        .toList();
  }

  @Test
  void whatWouldRunIsListedAndNothingStarts() throws IOException {
    schedule(HOURLY, Schedule.Missed.ALL);
    site.schedule("g", HOURLY, "UTC", Schedule.Missed.NONE, RunOptions.DEFAULT);
    long backfill =
        site.backfills
            .start(plan("2026-03-06T01:00", "2026-03-06T03:00", Backfills.Choice.ALL, false))
            .backfill()
            .id();
    site.step();
    site.restoreAfter("3h");
    long fresh = submit("g", "2026-03-01");
    site.restartAfter("1m", "UTC");

    assertThat(doubts())
        .containsExactly(
            "run:1 These jobs had not ended: job.",
            "schedule:1 3 ticks from 2026-03-07T01:00:00Z to 2026-03-07T03:00:00Z have no run.",
            "backfill:1 2 of its 3 intervals had not begun.");
    assertThat(fresh).isGreaterThan(100_000);
    assertThat(site.tracker.run(fresh).flow().reason()).isEqualTo(RestoreHold.REASON);
    assertThat(site.backfills.progress(backfill).reason()).isEqualTo(RestoreHold.REASON);
    assertThat(site.runs("f")).hasSize(1);

    site.restoration.release(Restoration.Decision.ABANDON, "ann");
    finishFailing();
    assertThat(site.runs("f"))
        .singleElement()
        .matches(run -> run.status().isFinal() && run.status() != Status.SUCCEEDED);
    assertThat(site.backfills.progress(backfill).backfill().state())
        .isEqualTo(Backfill.State.CANCELLED);
    assertThat(site.ticks(1))
        .hasSize(3)
        .allMatch(tick -> tick.reason().startsWith("It was abandoned by ann"));
    assertThat(site.runs("g")).map(RunSummary::status).containsExactly(Status.SUCCEEDED);

    site.advanceTime("1h");
    assertThat(site.runs("f")).hasSize(2);
  }

  @Test
  void whatIsChosenRunsAgainThoughTheRestIsAbandonedAndTheChoiceOutlastsARestart()
      throws IOException {
    schedule(HOURLY, Schedule.Missed.ALL);
    site.schedule("g", HOURLY, "UTC", Schedule.Missed.LATEST, RunOptions.DEFAULT);
    site.restoreAfter("2h");
    site.restoration.decide(Set.of("schedule:1"), Restoration.Decision.RERUN, "ann");
    site.restartAfter("1s", "UTC");
    assertThat(site.runs("f")).isEmpty();

    site.restoration.release(Restoration.Decision.ABANDON, "ann");
    finishFailing();
    assertThat(site.runs("f"))
        .map(RunSummary::status)
        .containsExactly(Status.SUCCEEDED, Status.SUCCEEDED);
    assertThat(site.runs("g")).isEmpty();
    assertThat(site.restoration.backupTime()).isEmpty();
  }

  @Test
  void aTickThatWaitsForDataIsInDoubtAndATypoDecidesNothing() throws IOException {
    long id = schedule(HOURLY, Schedule.Missed.NONE, condition("event", Map.of("name", "go")));
    site.advanceTime("1h");
    site.restoreAfter("1m");
    assertThatThrownBy(
            () ->
                site.restoration.decide(
                    Set.of("schedule:1", "1"), Restoration.Decision.ABANDON, "ann"))
        .hasMessageContaining("'1' is not in doubt");
    assertThat(doubts()).containsExactly("schedule:1 The tick of 2026-03-07T01:00:00Z has no run.");

    site.restoration.decide(Set.of("schedule:1"), Restoration.Decision.ABANDON, "ann");
    assertThat(site.ticks(id)).map(Tick::state).containsExactly(Tick.State.SKIPPED);
    assertThat(doubts()).isEmpty();
    assertThat(site.restoration.backupTime()).isPresent();
  }
}
