package dev.headway.internal.time;

import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The present, with the steps that the clock took on its way there. It gives the age of a stored
 * time as a monotonic clock would have measured it, and unlike one it does so across restarts.
 *
 * @param steps oldest first
 */
public record Timeline(long now, List<ClockStep> steps) {
  /** A smaller change of the clock is no step. */
  static final long TOLERANCE_MILLIS = 2000;

  private static final int MOST_STEPS = 500;

  /** A shorter time with no server counts towards ages, which bounds what a wrong clock can add. */
  private static final long SHORTEST_PAUSE = Duration.ofMinutes(10).toMillis();

  /** A clock that a new store has lived by for longer is not taken to have been wrong all along. */
  private static final long LONGEST_WRONG_START = Duration.ofDays(1).toMillis();

  /**
   * The clock was ahead, and has been set back.
   *
   * @param first with {@code last}, the wrong times that it showed
   * @param corrected what it was set back to
   * @param wasFromStart whether the store knows no time from before, so that it may instead be the
   *     new time that is wrong
   */
  public record Correction(long first, long last, long corrected, boolean wasFromStart) {}

  public Timeline {
    steps = List.copyOf(steps);
  }

  /** Any clock but a {@link SteadyClock} is taken to have had no steps. */
  public static Timeline of(Clock clock) {
    return clock instanceof SteadyClock steady
        ? steady.timeline()
        : new Timeline(clock.millis(), List.of());
  }

  /** With no further step. */
  public Timeline at(long time) {
    return new Timeline(time, steps);
  }

  /** After a step from the present to that time. */
  public Timeline after(ClockStep.Kind kind, long time) {
    List<ClockStep> all =
        new ArrayList<>(steps.subList(steps.size() < MOST_STEPS ? 0 : 1, steps.size()));
    all.add(new ClockStep(kind, now, time));
    return new Timeline(time, all);
  }

  /** For a server that starts at that time, when this is the last that any server stored. */
  public Timeline resumedAt(long time) {
    if (time < now - TOLERANCE_MILLIS) {
      return after(ClockStep.Kind.SET, time);
    }
    return time - now > SHORTEST_PAUSE ? after(ClockStep.Kind.PAUSE, time) : at(time);
  }

  /** How long ago a time was, with pauses. */
  public long elapsedSince(long time) {
    return Math.max(0, now - time - skippedSince(time, kind -> kind == ClockStep.Kind.SET));
  }

  /** How long a server has certainly run since a time. For whatever kills or deletes. */
  public long runningSince(long time) {
    return Math.max(0, now - time - skippedSince(time, kind -> true));
  }

  /** A time that the clock showed twice is taken for the later, which gives the lower age. */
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

  /** Whatever bears an earlier time is certainly older than that, by {@link #runningSince}. */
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

  /** By how much the clock has been set since an earlier timeline. */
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
   * Present if the last setting of the clock took back a step forward, and the wrong times are
   * still to come. A clock that is set back to a time which it has really been through is no
   * correction.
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
              ? back.to() - step.to() - net < LONGEST_WRONG_START
              : step.size() > 0 && net >= -SHORTEST_PAUSE)) {
        return Optional.of(new Correction(step.to(), back.from(), back.to(), isFirst));
      }
    }
    return Optional.empty();
  }
}
