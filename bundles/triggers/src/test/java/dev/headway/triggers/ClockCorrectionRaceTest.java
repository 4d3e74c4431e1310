package dev.headway.triggers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.project.TriggerDefinition;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.trigger.Backfill;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Tick;
import dev.headway.internal.trigger.Timing;
import dev.headway.internal.worker.Outcome;
import dev.headway.testing.FakeTimeSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A clock that was eleven days ahead is set back while a tick of the wrong day is being handled.
 */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ClockCorrectionRaceTest {
  private static final long WRONG_TICK = Instant.parse("2026-03-18T00:10:00Z").toEpochMilli();
  private static final long TRUE_TICK = Instant.parse("2026-03-07T00:20:00Z").toEpochMilli();

  /** What the tick does when it is due. */
  enum Handling {
    STARTS,
    IS_REFUSED,
    WAITS,
    WAITS_AND_STARTS
  }

  @TempDir Path folder;

  /** The clock can be set back at any reading of it, so each reading is tried. */
  @ParameterizedTest
  @EnumSource
  void theScheduleTicksAgainAndTheWrongDayIsStillToBeDone(Handling handling) throws IOException {
    int reading = 1;
    while (correctsAt(reading, handling)) {
      reading++;
    }
    assertThat(reading).isGreaterThan(2);
  }

  @Test
  void aScheduleThatIsGivenAnotherTimingMeanwhileTicksAgain() throws IOException {
    boolean wasReached = true;
    int reading = 0;
    while (wasReached) {
      try (TriggerTestSite site = newSite(++reading)) {
        long id = schedule(site, Handling.STARTS, folder);
        site.step();
        site.schedules.change(id, schedule -> schedule.withPause("Paused by ann."));
        stopJustBeforeTheCorrection(site);
        Schedule changed =
            site.schedules
                .find(id)
                .orElseThrow()
                .schedule()
                .withPause(null)
                .withTiming(new Timing("*/20 * * * *", null, "UTC", 0, -1));

        wasReached = site.machine.advanceAtReading(reading, () -> site.schedules.put(changed));

        site.jump(Duration.ofMinutes(1));
        site.jump(Duration.ofMinutes(9));
        assertThat(site.ticks(id))
            .as("ticks, at reading %d", reading)
            .map(Tick::time)
            .endsWith(TRUE_TICK);
      }
    }
    assertThat(reading).isGreaterThan(2);
  }

  private TriggerTestSite newSite(int reading) throws IOException {
    TriggerTestSite site =
        new TriggerTestSite(
            Files.createDirectory(folder.resolve("home" + reading)),
            "2026-03-07T00:00:10Z",
            Map.of("headway.worker.expiry", "9999d"));
    site.upload(Map.of("f", ""));
    return site;
  }

  /**
   * Leaves the site with a tick of the wrong day due, a millisecond before its clock is set back.
   */
  private static void stopJustBeforeTheCorrection(TriggerTestSite site) {
    site.machine.setError(Duration.ofDays(11).toMillis());
    site.advanceMinutes(5);
    site.machine.setError(0);
    site.step();
    site.machine.advance(FakeTimeSource.JUMP_DELAY.minusMillis(1));
  }

  /** Returns false if the handling of the tick reads the clock fewer times than that. */
  private boolean correctsAt(int reading, Handling handling) throws IOException {
    try (TriggerTestSite site = newSite(reading)) {
      long id = schedule(site, handling, folder);
      if (handling == Handling.IS_REFUSED) {
        site.tracker.submit(site.project(), "f", RunOptions.DEFAULT, "ann");
      }
      stopJustBeforeTheCorrection(site);

      if (!site.machine.advanceAtReading(reading, site::step)) {
        return false;
      }

      site.finishAll(job -> Outcome.succeeded(0, Map.of()));
      site.jump(Duration.ofMinutes(10));
      assertThat(site.ticks(id))
          .as("ticks, at reading %d", reading)
          .map(Tick::time)
          .contains(TRUE_TICK)
          .allMatch(time -> time <= TRUE_TICK);
      assertThat(
              site.completion
                  .of(1, "f", RunOptions.DEFAULT)
                  .evaluate(new Backfill.Interval(WRONG_TICK - 600_000, WRONG_TICK))
                  .runs())
          .as("runs for the wrong day, at reading %d", reading)
          .isEmpty();
      return true;
    }
  }

  private static long schedule(TriggerTestSite site, Handling handling, Path home) {
    TriggerDefinition.Dependency[] conditions =
        switch (handling) {
          case STARTS, IS_REFUSED -> new TriggerDefinition.Dependency[0];
          case WAITS -> waitingFor(home.resolve("missing"));
          case WAITS_AND_STARTS -> waitingFor(home);
        };
    return site.schedule(
        "f", "*/10 * * * *", "UTC", Schedule.Missed.NONE, RunOptions.DEFAULT, conditions);
  }

  private static TriggerDefinition.Dependency[] waitingFor(Path file) {
    return new TriggerDefinition.Dependency[] {
      SiteFixture.condition("file", Map.of("path", file.toString()))
    };
  }
}
