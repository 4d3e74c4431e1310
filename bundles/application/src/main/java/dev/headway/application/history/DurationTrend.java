package dev.headway.application.history;

import java.util.Arrays;
import java.util.Comparator;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * How long a job usually takes, and whether that has changed.
 *
 * @param usualMillis the median of the latest durations, since the change if there is one
 */
public record DurationTrend(long usualMillis, Optional<Change> change) {
  private static final int USUAL_SAMPLES = 10;
  private static final int MIN_EARLIER_SAMPLES = 2;
  private static final long MIN_CHANGE_MILLIS = 1000;
  private static final double MIN_RATIO = 1.5;

  /** One run alone has to differ more, because it may have been disturbed. */
  private static final double MIN_RATIO_OF_ONE_RUN = 2;

  /** How far the new durations must be outside the range of nine in ten earlier ones. */
  private static final double MARGIN = 1.2;

  /**
   * A step in the durations that their earlier variation does not explain.
   *
   * @param beforeMillis the median before the step
   * @param afterMillis the median since
   * @param runs how many durations there have been since
   */
  public record Change(long beforeMillis, long afterMillis, int runs) {}

  /** The durations are oldest first, and there is at least one. */
  public static DurationTrend of(long... millis) {
    Optional<Change> change =
        IntStream.range(MIN_EARLIER_SAMPLES, canDiffer(millis) ? millis.length : 0)
            .filter(split -> isStep(millis, split))
            .boxed()
            .min(
                Comparator.comparingDouble(
                    split -> scatter(millis, 0, split) + scatter(millis, split, millis.length)))
            .map(
                split ->
                    new Change(
                        median(millis, 0, split),
                        median(millis, split, millis.length),
                        millis.length - split));
    int recent =
        Math.min(
            USUAL_SAMPLES, change.map(Change::runs).filter(runs -> runs > 1).orElse(millis.length));
    return new DurationTrend(median(millis, millis.length - recent, millis.length), change);
  }

  private static boolean canDiffer(long[] millis) {
    LongSummaryStatistics range = Arrays.stream(millis).summaryStatistics();
    return range.getMax() - range.getMin() >= MIN_CHANGE_MILLIS;
  }

  private static boolean isStep(long[] millis, int split) {
    long[] earlier = sorted(millis, 0, split);
    long[] later = sorted(millis, split, millis.length);
    long before = median(millis, 0, split);
    long after = median(millis, split, millis.length);
    double ratio = later.length == 1 ? MIN_RATIO_OF_ONE_RUN : MIN_RATIO;
    int tenth = earlier.length / 10;
    LongPredicate isOutside =
        after > before
            ? value ->
                value >= ratio * before && value > MARGIN * earlier[earlier.length - 1 - tenth]
            : value -> ratio * value <= before && MARGIN * value < earlier[tenth];
    // The first and the last must differ too, or else the step is elsewhere or is over.
    return Math.abs(after - before) >= MIN_CHANGE_MILLIS
        && LongStream.of(after, millis[split], millis[millis.length - 1]).allMatch(isOutside);
  }

  /**
   * Sums the distances from the median, as ratios, so that long and short durations weigh alike.
   */
  private static double scatter(long[] millis, int from, int until) {
    double middle = Math.log1p((double) median(millis, from, until));
    return Arrays.stream(millis, from, until)
        .mapToDouble(value -> Math.abs(Math.log1p((double) value) - middle))
        .sum();
  }

  private static long median(long[] millis, int from, int until) {
    long[] sorted = sorted(millis, from, until);
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  private static long[] sorted(long[] millis, int from, int until) {
    long[] part = Arrays.copyOfRange(millis, from, until);
    Arrays.sort(part);
    return part;
  }
}
