package dev.headway.internal.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SteadyClockTest implements TimeSource, SteadyClock.Listener {
  private static final long START = Instant.parse("2026-03-07T00:00:00Z").toEpochMilli();
  private static final long MINUTE = 60_000;
  private static final long DAY = Duration.ofDays(1).toMillis();

  private final List<String> warnings = new ArrayList<>();
  private long monotonic;
  private long slept;
  private long error;
  private final SteadyClock clock =
      new SteadyClock(this, START, ZoneOffset.UTC, Duration.ofMinutes(5), this);

  @Override
  public long wall() {
    return START + monotonic + slept + error;
  }

  @Override
  public long monotonic() {
    return monotonic;
  }

  @Override
  public long uptime() {
    return monotonic + slept;
  }

  @Override
  public void warn(String sentence) {
    warnings.add(sentence);
  }

  @Override
  public void timeAdjusted(long time) {}

  private Timeline after(long millis) {
    Timeline.of(clock);
    monotonic += millis;
    return Timeline.of(clock);
  }

  @Test
  void aShortJumpEitherWayIsReportedAndChangesNothing() {
    for (long jump : List.of(11 * DAY, -11 * DAY)) {
      error = jump;
      assertThat(after(12_000).now()).isEqualTo(START + monotonic);
      assertThat(SteadyClock.warningOf(clock).orElseThrow()).contains("jumped 264h");
      error = 0;
      assertThat(after(10 * MINUTE)).isEqualTo(new Timeline(START + monotonic, List.of()));
      assertThat(SteadyClock.warningOf(clock)).isEmpty();
    }
    assertThat(warnings).hasSize(4);
  }

  @Test
  void driftIsFollowedWithoutAWarningHoweverFarItGoes() {
    for (int step = 0; step < 100; step++) {
      error += 900;
      assertThat(after(1000)).isEqualTo(new Timeline(wall(), List.of()));
    }
    assertThat(warnings).isEmpty();
  }

  @Test
  void aJumpThatLastsIsFollowedAndAgesNothing() {
    error = 11 * DAY;
    Timeline time = after(5 * MINUTE);

    assertThat(time.now()).isEqualTo(wall());
    assertThat(time.elapsedSince(START)).isEqualTo(5 * MINUTE);
    assertThat(time.before(Duration.ofDays(1))).isEqualTo(START + 5 * MINUTE - DAY);
    assertThat(time.correction()).isEmpty();
    assertThat(after(2 * DAY).before(Duration.ofDays(1))).isEqualTo(wall() - DAY);
  }

  @Test
  void whatHappenedUnderAWrongClockHasItsTrueAgeAfterTheCorrection() {
    for (long jump : List.of(11 * DAY, -1000 * DAY)) {
      error = jump;
      long stamp = after(6 * MINUTE).now();
      error = 0;
      Timeline time = after(6 * MINUTE);

      assertThat(time.runningSince(stamp)).isEqualTo(6 * MINUTE);
      assertThat(time.runningSince(START)).isEqualTo(monotonic);
      assertThat(time.before(Duration.ofDays(1))).isLessThanOrEqualTo(stamp);
      assertThat(time.correction().isPresent()).isEqualTo(jump > 0);
    }
  }

  @Test
  void goingBackToATimeThatReallyWasIsNoCorrection() {
    error = 11 * DAY;
    after(20 * DAY);
    after(20 * DAY);
    error -= 15 * DAY;

    assertThat(after(5 * MINUTE).correction()).isEmpty();
  }

  @Test
  void aSleepIsFollowedAtOnceAndCountsAsElapsedButNotAsRunning() {
    slept = 11 * DAY;
    Timeline time = after(1000);

    assertThat(time.now()).isEqualTo(wall());
    assertThat(time.elapsedSince(START)).isEqualTo(11 * DAY + 1000);
    assertThat(time.runningSince(START)).isEqualTo(1000);
    assertThat(warnings).containsExactly("The machine has slept for 264h.");
  }

  @Test
  void aLongTimeWithNoServerMayHaveBeenAWrongClock() {
    Timeline last = new Timeline(START, List.of());

    assertThat(last.resumedAt(START + MINUTE).runningSince(START)).isEqualTo(MINUTE);
    assertThat(last.resumedAt(START + 11 * DAY).runningSince(START)).isZero();
    assertThat(last.resumedAt(START - 11 * DAY).at(START - 10 * DAY).runningSince(START + 1000))
        .isEqualTo(DAY - 1000);
  }
}
