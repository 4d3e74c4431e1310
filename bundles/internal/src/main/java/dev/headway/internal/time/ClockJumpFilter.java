package dev.headway.internal.time;

import dev.headway.core.Durations;
import dev.headway.core.Times;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;

/**
 * Follows the wall clock while it agrees with the monotonic clock. When the wall clock jumps, the
 * jump is followed only after it has lasted for a delay.
 */
final class ClockJumpFilter {
  /** Two clocks that are read one after the other differ by less than this. */
  private static final long NOISE_MILLIS = 50;

  private static final long WARNING_MILLIS = Duration.ofHours(1).toMillis();

  private final TimeSource source;
  private final Duration jumpDelay;
  private final SteadyClock.Listener listener;

  /** Headway's time minus the monotonic clock. */
  private volatile long offset;

  /** The wall clock minus Headway's time, or 0 while they agree. */
  private volatile long jump;

  private long jumpTime;
  private long slept;
  private List<ClockStep> steps = List.of();

  ClockJumpFilter(
      TimeSource source, long startTime, Duration jumpDelay, SteadyClock.Listener listener) {
    this.source = source;
    this.jumpDelay = jumpDelay;
    this.listener = listener;
    this.offset = startTime - source.monotonic();
    this.slept = source.uptime() - source.monotonic();
  }

  long millis() {
    long expected = source.monotonic() + offset;
    long wall = source.wall();
    return jump == 0 && Math.abs(wall - expected) <= NOISE_MILLIS ? wall : reconcile();
  }

  private synchronized long reconcile() {
    long monotonic = source.monotonic();
    long wall = source.wall();
    if (source.monotonic() - monotonic > NOISE_MILLIS) {
      // The thread was delayed between the readings, so they cannot be compared.
      return source.monotonic() + offset;
    }
    if (wall - (monotonic + offset) - jump > Timeline.TOLERANCE_MILLIS) {
      accountForSleep(monotonic, wall);
    }
    long difference = wall - (monotonic + offset);
    if (Math.abs(difference) <= Timeline.TOLERANCE_MILLIS) {
      if (jump != 0) {
        listener.warn("The machine's clock agrees with Headway's time again.");
      }
      jump = 0;
      advance(monotonic, difference);
      return wall;
    }
    boolean isNewJump = jump == 0;
    jump = difference;
    if (isNewJump) {
      jumpTime = monotonic;
      listener.warn(describeJump());
    }
    if (monotonic - jumpTime >= jumpDelay.toMillis()) {
      jump = 0;
      step(ClockStep.Kind.SET, monotonic, difference);
      listener.warn(describe(steps.get(steps.size() - 1)));
    }
    return monotonic + offset;
  }

  private void accountForSleep(long monotonic, long wall) {
    long total = source.uptime() - source.monotonic();
    long sleep = Math.min(total - slept, wall - (monotonic + offset) - jump);
    slept = total;
    if (sleep > Timeline.TOLERANCE_MILLIS) {
      step(ClockStep.Kind.PAUSE, monotonic, sleep);
      listener.warn("The machine has slept for %s.".formatted(length(sleep)));
    }
  }

  private void step(ClockStep.Kind kind, long monotonic, long size) {
    steps = new Timeline(monotonic + offset, steps).after(kind, monotonic + offset + size).steps();
    advance(monotonic, size);
  }

  private synchronized void advance(long monotonic, long size) {
    offset = offset + size;
    if (Math.abs(size) > NOISE_MILLIS) {
      listener.timeAdjusted(monotonic + offset);
    }
  }

  synchronized Timeline timeline() {
    long now = millis();
    return new Timeline(now, steps);
  }

  synchronized void resume(LongFunction<Timeline> history) {
    steps = history.apply(millis()).steps();
  }

  synchronized Optional<String> warning() {
    Timeline timeline = timeline();
    return jump != 0
        ? Optional.of(describeJump())
        : timeline
            .lastSetting()
            .filter(step -> timeline.now() - step.to() < WARNING_MILLIS)
            .map(ClockJumpFilter::describe);
  }

  private String describeJump() {
    return "The machine's clock has jumped %s. Headway keeps its own time, and follows the clock only if that lasts for %s."
        .formatted(direction(jump), Durations.format(jumpDelay));
  }

  private static String describe(ClockStep step) {
    return "Headway has followed the machine's clock %s, to %s. That does not count towards the age of anything."
        .formatted(direction(step.size()), Times.format(step.to(), ZoneOffset.UTC));
  }

  private static String direction(long size) {
    return length(Math.abs(size)) + (size > 0 ? " ahead" : " back");
  }

  private static String length(long millis) {
    return Durations.format(Duration.ofSeconds((millis + 500) / 1000));
  }
}
