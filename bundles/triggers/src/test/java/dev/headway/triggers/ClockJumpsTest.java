package dev.headway.triggers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.RunSummary;
import dev.headway.internal.run.Sla;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Tick;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ClockJumpsTest {
  private static final long DAYS = Duration.ofDays(11).toMillis();
  private static final String EVERY_TEN_MINUTES = "*/10 * * * *";

  private static final RunOptions ALONGSIDE =
      RunOptions.DEFAULT.withConcurrency(RunOptions.Concurrency.IGNORE, 0);

  @TempDir Path home;
  private TriggerTestSite site;

  @BeforeEach
  void start() throws IOException {
    site =
        new TriggerTestSite(
            home,
            "2026-03-07T00:00:10Z",
            Map.of(
                "azkaban.server.flow.max.running.minutes", "60", "headway.worker.expiry", "9999d"));
    site.upload(Map.of("f", "", "g", "config: {retries: 1, retry.backoff: 1200000}"));
  }

  @AfterEach
  void stop() {
    site.close();
  }

  private long schedule(Schedule.Missed missed) {
    return site.schedule("f", EVERY_TEN_MINUTES, "UTC", missed, ALONGSIDE);
  }

  /**
   * Returns the logical times of the runs of f, such as {@code 07T00:10}, in the order in which
   * they started.
   */
  private List<String> ticksRun() {
    return site.runs("f").stream()
        .map(run -> Instant.ofEpochMilli(run.occasion().logicalTime()).toString().substring(8, 16))
        .toList();
  }

  private long submit(RunOptions options) {
    long id = site.tracker.submit(site.project(), "g", options, "ann").runId();
    site.step();
    return id;
  }

  @Test
  void aShortJumpLeavesNoTrace() {
    long id = schedule(Schedule.Missed.ALL);
    site.advanceMinutes(9);
    site.machine.setError(DAYS);
    site.advanceMinutes(2);
    site.machine.setError(0);
    site.advanceMinutes(10);

    assertThat(ticksRun()).containsExactly("07T00:10", "07T00:20");
    assertThat(site.ticks(id)).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aScheduleTicksAgainOnceAClockThatWasAheadIsCorrected(boolean startsWrong)
      throws IOException {
    long id = schedule(Schedule.Missed.NONE);
    site.advanceMinutes(11);
    site.machine.setError(DAYS);
    if (startsWrong) {
      site.restartAfter("1s", "UTC");
    }
    site.advanceMinutes(10);
    site.machine.setError(0);
    site.advanceMinutes(20);

    assertThat(ticksRun()).containsExactly("07T00:10", "18T00:20", "07T00:30", "07T00:40");
    assertThat(site.ticks(id))
        .allMatch(tick -> tick.time() < Instant.parse("2026-03-07T01:00:00Z").toEpochMilli());
    site.restartAfter("1s", "UTC");
    site.advanceMinutes(10);
    assertThat(ticksRun()).hasSize(5).endsWith("07T00:50");
  }

  @Test
  void aRunThatAWrongClockStartedLeavesItsIntervalToBeDone() {
    site.schedule("f", "0 4 * * *", "UTC", Schedule.Missed.ALL, ALONGSIDE);
    site.machine.setError(Duration.ofDays(1).toMillis());
    site.advanceMinutes(6);
    site.finish(true);
    assertThat(site.runs("f")).map(RunSummary::status).containsExactly(Status.SUCCEEDED);
    site.machine.setError(0);
    site.advanceMinutes(6);
    long report =
        site.schedule(
            "g",
            "0 4 * * *",
            "UTC",
            Schedule.Missed.ALL,
            ALONGSIDE,
            SiteFixture.condition("flow", Map.of("flow", "f")));

    site.advanceMinutes(4 * 60);

    assertThat(ticksRun()).containsExactly("07T04:00", "07T04:00");
    assertThat(site.ticks(report)).map(Tick::state).containsExactly(Tick.State.WAITING);
    site.finish(true);
    assertThat(site.ticks(report)).map(Tick::state).containsExactly(Tick.State.STARTED);
  }

  @Test
  void aTickThatRanALittleEarlyIsNotRepeated() {
    schedule(Schedule.Missed.ALL);
    site.machine.setError(Duration.ofMinutes(30).toMillis());
    site.advanceMinutes(6);
    site.machine.setError(0);
    site.advanceMinutes(45);

    assertThat(ticksRun())
        .containsExactly("07T00:10", "07T00:20", "07T00:30", "07T00:40", "07T00:50");
  }

  @Test
  void aClockThatWasBehindForAWhileRepeatsAndErasesNothing() {
    long id = schedule(Schedule.Missed.ALL);
    site.advanceMinutes(21);
    site.machine.setError(-Duration.ofMinutes(20).toMillis());
    site.advanceMinutes(20);
    site.machine.setError(0);
    site.advanceMinutes(10);

    assertThat(ticksRun())
        .containsExactly("07T00:10", "07T00:20", "07T00:30", "07T00:40", "07T00:50");
    assertThat(site.ticks(id)).hasSize(5);
  }

  @Test
  void aNewSiteWhoseClockWasAheadFromTheStartTicksAgainAndPassesOverWhatRan() throws IOException {
    site.schedule("f", "5/10 * * * *", "UTC", Schedule.Missed.ALL, ALONGSIDE);
    site.advanceMinutes(11);
    site.machine.setError(-Duration.ofMinutes(40).toMillis());
    site.advanceMinutes(20);
    site.restartAfter("1s", "UTC");
    site.advanceMinutes(35);

    assertThat(ticksRun())
        .containsExactly("07T00:05", "07T00:15", "06T23:45", "06T23:55", "07T00:25");
  }

  @ParameterizedTest
  @ValueSource(longs = {11 * 24 * 60, -11 * 24 * 60, -30})
  void aRunIsKilledAsTooOldByItsTrueAge(long minutes) {
    long run = submit(RunOptions.DEFAULT);
    site.machine.setError(Duration.ofMinutes(minutes).toMillis());
    site.advanceMinutes(59);
    assertThat(site.tracker.summary(run).status()).isEqualTo(Status.RUNNING);

    site.advanceMinutes(2);
    assertThat(site.tracker.summary(run).status()).isEqualTo(Status.KILLING);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, -1})
  void aServerThatStartsUnderAWrongClockKillsNothing(long sign) throws IOException {
    long run = submit(RunOptions.DEFAULT);
    site.machine.setError(sign * DAYS);
    site.restartAfter("1s", "UTC");
    site.advanceMinutes(1);
    site.machine.setError(0);
    site.advanceMinutes(10);

    assertThat(site.tracker.summary(run).status()).isEqualTo(Status.RUNNING);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, -1})
  void anSlaIsMissedAtItsTrueTime(long sign) {
    long run =
        submit(
            RunOptions.DEFAULT.withSla(
                new Sla(List.of(new Sla.Rule("", false, 20 * 60_000, false, true)), List.of())));
    site.machine.setError(sign * DAYS);
    site.advanceMinutes(19);
    assertThat(site.tracker.summary(run).status()).isEqualTo(Status.RUNNING);

    site.advanceMinutes(2);
    assertThat(site.tracker.summary(run).status()).isEqualTo(Status.KILLING);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, -1})
  void aRetryWaitsForItsTrueBackOff(long sign) {
    long run = submit(RunOptions.DEFAULT);
    site.finish(false);
    site.machine.setError(sign * DAYS);
    site.advanceMinutes(19);
    assertThat(site.tracker.run(run).flow().nodes().get(0).status()).isEqualTo(Status.QUEUED);

    site.advanceMinutes(2);
    assertThat(site.tracker.run(run).flow().nodes().get(0).status()).isEqualTo(Status.RUNNING);
  }
}
