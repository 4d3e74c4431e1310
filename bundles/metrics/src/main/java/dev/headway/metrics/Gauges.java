package dev.headway.metrics;

import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.Map;
import java.util.function.ToLongFunction;

/** Makes the snapshots of gauges whose values are read at each scrape. */
final class Gauges {
  static final String PREFIX = "headway_";

  private Gauges() {}

  static GaugeSnapshot of(String name, String help, boolean value) {
    return of(name, help, value ? 1 : 0);
  }

  static GaugeSnapshot of(String name, String help, long value) {
    return builder(name, help).dataPoint(point(Labels.EMPTY, value)).build();
  }

  /** Returns a gauge with one series for each key of the map. The key is the value of the label. */
  static <T> GaugeSnapshot of(
      String name, String help, String label, Map<String, T> series, ToLongFunction<T> value) {
    GaugeSnapshot.Builder gauge = builder(name, help);
    series.forEach(
        (key, source) -> gauge.dataPoint(point(Labels.of(label, key), value.applyAsLong(source))));
    return gauge.build();
  }

  private static GaugeSnapshot.Builder builder(String name, String help) {
    return GaugeSnapshot.builder().name(PREFIX + name).help(help);
  }

  private static GaugeSnapshot.GaugeDataPointSnapshot point(Labels labels, long value) {
    return GaugeSnapshot.GaugeDataPointSnapshot.builder()
        .labels(labels)
        .value((double) value)
        .build();
  }
}
