package dev.headway.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.Settings;
import dev.headway.http.Exchange;
import dev.headway.http.Reply;
import dev.headway.http.RouteGroup;
import dev.headway.internal.cluster.Leadership;
import dev.headway.internal.time.SteadyClock;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;

/**
 * Serves {@code /metrics} in Prometheus's text format. It needs no login, so no metric names a
 * project, a flow or a user.
 */
@Component(service = {RouteGroup.class, MetricsRoute.class})
public final class MetricsRoute implements RouteGroup {
  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final Clock clock;
  private final Optional<Leadership> leadership;

  /** Present while this server leads. */
  private volatile Optional<JobSubmissionProtocol> tracker = Optional.empty();

  @Activate
  public MetricsRoute(
      @Reference(target = Settings.STORE) Settings settings,
      @Reference(cardinality = ReferenceCardinality.OPTIONAL) @Nullable Leadership leadership) {
    this.clock = settings.clock();
    this.leadership = Optional.ofNullable(leadership);
    registry.register((MultiCollector) this::processGauges);
  }

  PrometheusRegistry registry() {
    return registry;
  }

  void setLeading(Optional<JobSubmissionProtocol> local) {
    tracker = local;
  }

  /**
   * The lease is checked first, because the JobTracker may be blocked on a database that has
   * frozen.
   */
  boolean isStoreUp() {
    return leadership.map(Leadership::isStoreUp).orElse(true)
        && tracker.map(JobSubmissionProtocol::isStoreUp).orElse(true);
  }

  private MetricSnapshots processGauges() {
    Runtime runtime = Runtime.getRuntime();
    return MetricSnapshots.of(
        Gauges.of("leader", "Whether this server leads.", tracker.isPresent()),
        Gauges.of("database_up", "Whether changes can be stored.", isStoreUp()),
        Gauges.of(
            "clock_jumped",
            "Whether the machine's clock is wrong, or was set within the last hour.",
            SteadyClock.warningOf(clock).isPresent()),
        Gauges.of(
            "heap_used_bytes", "Java's heap in use.", runtime.totalMemory() - runtime.freeMemory()),
        Gauges.of("heap_max_bytes", "Java's largest heap.", runtime.maxMemory()));
  }

  @Override
  public Set<String> paths() {
    return Set.of("/metrics");
  }

  @Override
  public Audience audience() {
    return Audience.MONITORING;
  }

  @Override
  public Reply answer(Exchange exchange) {
    if (!List.of("GET", "HEAD", "POST").contains(exchange.method())) {
      return failure(HttpStatus.METHOD_NOT_ALLOWED_405, "Only GET and POST are served.");
    }
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try {
      PrometheusTextFormatWriter.create().write(text, registry.scrape());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Reply.of(PrometheusTextFormatWriter.CONTENT_TYPE, new Reply.Text(text.toString(UTF_8)));
  }
}
