package dev.headway.internal.time;

import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The current time, with the steps that the clock has taken. It gives the age of a stored time as a
 * monotonic clock would have measured it, and unlike a monotonic clock it works across restarts.
 *
 * @param steps oldest first
 */
public record Timeline(long now, List<ClockStep> steps) {
  /** A smaller change of the clock is not recorded as a step. */
  static final long TOLERANCE_MILLIS = 2000;

  private static final int MAX_STEPS = 500;

  /**
   * A shorter downtime is not recorded as a pause, and so counts towards ages. This bounds how much
   * a wrong clock can add.
   */
  private static final long MIN_PAUSE_MILLIS = Duration.ofMinutes(10).toMillis();

  /**
   * If a new store has used a clock for longer than this, that clock is not assumed to have been
   * wrong from the start.
   */
  private static final long MAX_WRONG_START_MILLIS = Duration.ofDays(1).toMillis();

  /**
   * The clock was ahead, and has been set back.
   *
   * @param first the first wrong time that the clock showed
   * @param last the last wrong time that it showed
   * @param corrected the time that it was set back to
   * @param wasFromStart whether the store has no time from before the wrong ones, in which case the
   *     new time may be the wrong one instead
   */
  public record Correction(long first, long last, long corrected, boolean wasFromStart) {}

  public Timeline {
    steps = List.copyOf(steps);
  }

  /**
   * Returns a clock's timeline. Any clock other than a {@link SteadyClock} is assumed to have had
   * no steps.
   */
  public static Timeline of(Clock clock) {
    return clock instanceof SteadyClock steady
        ? steady.timeline()
        : new Timeline(clock.millis(), List.of());
  }

  /** Returns this timeline at another time, with no new step. */
  public Timeline at(long time) {
    return new Timeline(time, steps);
  }

  /** Returns this timeline with a new step from the current time to the given time. */
  public Timeline after(ClockStep.Kind kind, long time) {
    List<ClockStep> all =
        new ArrayList<>(steps.subList(steps.size() < MAX_STEPS ? 0 : 1, steps.size()));
    all.add(new ClockStep(kind, now, time));
    return new Timeline(time, all);
  }

  /**
   * Returns the timeline for a server that starts at the given time, where this timeline is the
   * last one that any server stored.
   */
  public Timeline resumedAt(long time) {
    if (time < now - TOLERANCE_MILLIS) {
      return after(ClockStep.Kind.SET, time);
    }
    return time - now > MIN_PAUSE_MILLIS ? after(ClockStep.Kind.PAUSE, time) : at(time);
  }

  /** Returns how long ago a time was, including pauses. */
  public long elapsedSince(long time) {
    return Math.max(0, now - time - skippedSince(time, kind -> kind == ClockStep.Kind.SET));
  }

  /**
   * Returns how long a server has certainly been running since a time, excluding pauses. Use it for
   * timeouts that kill or delete.
   */
  public long runningSince(long time) {
    return Math.max(0, now - time - skippedSince(time, kind -> true));
  }

  /**
   * Sums the steps since a time. A time that the clock showed twice is taken as the later
   * occurrence, which gives the lower age.
   */
  private long skippedSince(long time, Predicate<ClockStep.Kind> isSkipped) {
    long end = now;
    long skipped = 0;
    long nearest = Long.MAX_VALUE;
    long result = 0;
    for (int index = steps.size() - 1; index >= -1 && nearest > 0; index--) {
      long start = index < 0 ? time : steps.get(index).to();
      long distance = Math.max(0, Math.max(start - time, time - end));
      if (distance < nearest) {
        nearest = distance;
        result = skipped;
      }
      if (index >= 0) {
        ClockStep step = steps.get(index);
        skipped += isSkipped.test(step.kind()) ? step.size() : 0;
        end = step.from();
      }
    }
    return result;
  }

  /**
   * Returns a cutoff: anything with an earlier time is certainly older than the given age, as
   * measured by {@link #runningSince}.
   */
  public long before(Duration age) {
    long left = age.toMillis();
    long end = now;
    long earliest = Long.MAX_VALUE;
    for (int index = steps.size() - 1; index >= 0 && end - steps.get(index).to() < left; index--) {
      ClockStep step = steps.get(index);
      left -= Math.max(0, end - step.to());
      earliest = Math.min(earliest, step.to());
      end = step.from();
    }
    return Math.min(earliest, end - left);
  }

  /** Returns the net amount by which the clock has been set since an earlier timeline. */
  public long setSince(Timeline earlier) {
    Set<ClockStep> known = Set.copyOf(earlier.steps);
    return steps.stream()
        .filter(step -> step.kind() == ClockStep.Kind.SET && !known.contains(step))
        .mapToLong(ClockStep::size)
        .sum();
  }

  public Optional<ClockStep> lastSetting() {
    return steps.stream()
        .filter(step -> step.kind() == ClockStep.Kind.SET)
        .reduce((older, newer) -> newer);
  }

  /**
   * Returns a correction if the clock was last set back to undo a forward step, and the wrong times
   * that it showed are still in the future. Setting the clock back to a time that really passed is
   * not a correction.
   */
  public Optional<Correction> correction() {
    ClockStep back =
        lastSetting().filter(step -> step.size() < 0 && now < step.from()).orElse(null);
    if (back == null) {
      return Optional.empty();
    }
    long net = back.size();
    for (int index = steps.lastIndexOf(back) - 1; index >= 0; index--) {
      ClockStep step = steps.get(index);
      net += step.size();
      boolean isFirst = step.kind() == ClockStep.Kind.FIRST;
      if (back.to() < step.to()
          && (isFirst
              ? back.to() - step.to() - net < MAX_WRONG_START_MILLIS
              : step.size() > 0 && net >= -MIN_PAUSE_MILLIS)) {
        return Optional.of(new Correction(step.to(), back.from(), back.to(), isFirst));
      }
    }
    return Optional.empty();
  }
}
