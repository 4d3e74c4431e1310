package dev.headway.metrics;

import dev.headway.internal.tracker.TrackerMetrics;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Duration;
import java.util.List;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Keeps the JobTracker's timings as histograms. */
@Component
public final class TrackerHistograms implements TrackerMetrics {
  private static final double[] WAIT_SECONDS = {0.01, 0.1, 1, 5, 15, 60, 300, 900, 3600, 14_400};
  private static final double[] LATENCY_SECONDS = {
    0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5
  };

  private final PrometheusRegistry registry;
  private final Histogram queueWait;
  private final Histogram commit;
  private final Histogram heartbeat;

  @Activate
  public TrackerHistograms(@Reference MetricsRoute route) {
    registry = route.registry();
    queueWait =
        register("queue_wait_seconds", "How long jobs waited for a slot.", WAIT_SECONDS, "queue");
    commit =
        register("commit_seconds", "How long the JobTracker's transactions took.", LATENCY_SECONDS);
    heartbeat =
        register(
            "heartbeat_seconds",
            "From the arrival of a heartbeat until all that it reported was stored.",
            LATENCY_SECONDS);
  }

  private Histogram register(String name, String help, double[] bounds, String... labels) {
    return Histogram.builder()
        .name(Gauges.PREFIX + name)
        .help(help)
        .labelNames(labels)
        .classicOnly()
        .classicUpperBounds(bounds)
        .withoutExemplars()
        .register(registry);
  }

  @Override
  public void queueWait(String queue, Duration time) {
    queueWait.labelValues(queue).observe(seconds(time));
  }

  @Override
  public void commit(Duration time) {
    commit.observe(seconds(time));
  }

  @Override
  public void heartbeat(Duration time) {
    heartbeat.observe(seconds(time));
  }

  private static double seconds(Duration time) {
    return time.toNanos() / 1e9;
  }

  @Deactivate
  public void close() {
    List.of(queueWait, commit, heartbeat).forEach(registry::unregister);
  }
}
