package dev.headway.internal.history;

/** Consecutive periods of equal length, over which a chart sums its values. */
public record TimeBuckets(long from, long width, int count) {
  public long until() {
    return startOf(count);
  }

  public long startOf(int index) {
    return from + index * width;
  }

  /** Returns the bucket that holds the time, or the nearest one. */
  public int indexOf(long time) {
    return (int) Math.max(0, Math.min(count - 1, Math.floorDiv(time - from, width)));
  }

  /** Adds the weight to each sum, in proportion to how much of its bucket the period covers. */
  public void add(double[] sums, long start, long end, double weight) {
    for (int index = indexOf(start); index <= indexOf(end); index++) {
      long overlap = Math.min(end, startOf(index + 1)) - Math.max(start, startOf(index));
      sums[index] += weight * Math.max(0, overlap) / width;
    }
  }
}
