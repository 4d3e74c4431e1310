package dev.headway.bench;

import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** Measurements of one thing. */
record Samples(List<Double> sorted) {
  static Samples of(Collection<Double> values) {
    return new Samples(values.stream().sorted().toList());
  }

  /** The least value that the given share of them does not exceed. */
  double percentile(double share) {
    return sorted.get((int) Math.ceil(share * sorted.size()) - 1);
  }

  /** The median, and the range in brackets. */
  String summary() {
    return String.format(
        Locale.ROOT, "%.2f (%.2f to %.2f)", percentile(0.5), sorted.get(0), percentile(1));
  }

  String inMilliseconds() {
    return String.format(
        Locale.ROOT,
        "median %.0f ms, p99 %.0f ms, worst %.0f ms, of %d",
        percentile(0.5),
        percentile(0.99),
        percentile(1),
        sorted.size());
  }
}
