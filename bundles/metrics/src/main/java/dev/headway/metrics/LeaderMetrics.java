package dev.headway.metrics;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.run.Status;
import dev.headway.internal.cluster.ClusterProtocol;
import dev.headway.internal.cluster.Restoration;
import dev.headway.internal.run.RunEvent;
import dev.headway.internal.run.WorkerView;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** The metrics of runs, workers, queues and pools, which only the leading server knows. */
@Component(
    immediate = true,
    service = {})
public final class LeaderMetrics {
  private final MetricsRoute route;
  private final ClusterProtocol cluster;
  private final Restoration restoration;
  private final Counter endedRuns;
  private final Counter endedJobs;
  private final MultiCollector gauges = this::collect;
  private final JobSubmissionProtocol.Subscription subscription;

  @Activate
  public LeaderMetrics(
      @Reference(target = Settings.WEB) Settings settings,
      @Reference MetricsRoute route,
      @Reference JobSubmissionProtocol tracker,
      @Reference ClusterProtocol cluster,
      @Reference Restoration restoration) {
    this.route = route;
    this.cluster = cluster;
    this.restoration = restoration;
    this.endedRuns =
        counter("runs_ended_total", "Runs that have ended since this server began to lead.");
    this.endedJobs =
        counter("jobs_ended_total", "Jobs that have ended since this server began to lead.");
    this.subscription = tracker.subscribe(this::count);
    route.registry().register(gauges);
    route.setLeading(Optional.of(tracker));
  }

  private Counter counter(String name, String help) {
    Counter counter =
        Counter.builder()
            .name(Gauges.PREFIX + name)
            .help(help)
            .labelNames("status")
            .withoutExemplars()
            .register(route.registry());
    // Prometheus's rate() counts the first increase only if it has seen the value 0 before it.
    Stream.of(Status.SUCCEEDED, Status.FAILED, Status.KILLED)
        .forEach(status -> counter.initLabelValues(status.name()));
    return counter;
  }

  private void count(RunEvent event) {
    if (event instanceof RunEvent.RunChanged run && run.status().isFinal()) {
      endedRuns.labelValues(run.status().name()).inc();
    } else if (event instanceof RunEvent.JobChanged job && job.status().isFinal()) {
      endedJobs.labelValues(job.status().name()).inc();
    }
  }

  private MetricSnapshots collect() {
    try {
      return route.isStoreUp() ? read() : MetricSnapshots.of();
    } catch (RefusedException storeJustFailed) {
      return MetricSnapshots.of();
    }
  }

  private MetricSnapshots read() {
    ClusterProtocol.Snapshot snapshot = cluster.snapshot();
    List<WorkerView> workers = snapshot.workers().stream().filter(WorkerView::isInService).toList();
    ClusterProtocol.Load load = snapshot.load();
    ClusterRules rules = snapshot.rules();
    Map<String, ClusterProtocol.Usage> queues = usageOf(rules.queues().keySet(), load.queues());
    Map<String, ClusterProtocol.Usage> pools = usageOf(rules.pools().keySet(), load.pools());
    return MetricSnapshots.of(
        Gauges.of(
            "workers",
            "Workers that have sent a heartbeat and have not been declared lost or decommissioned.",
            workers.size()),
        Gauges.of(
            "workers_unavailable",
            "Workers that are silent, or get no new runs.",
            workers.stream().filter(worker -> worker.note() != null).count()),
        Gauges.of(
            "slots",
            "The slots of all workers.",
            workers.stream().mapToLong(WorkerView::slots).sum()),
        Gauges.of(
            "slots_used",
            "The slots that are in use.",
            workers.stream().mapToLong(WorkerView::usedSlots).sum()),
        Gauges.of(
            "disk_short",
            "Whether uploads and new runs are refused because the disk is nearly full.",
            cluster.diskShortage().isPresent()),
        Gauges.of(
            "held",
            "Whether the server is held after a restore, so that no job starts.",
            restoration.backupTime().isPresent()),
        Gauges.of("runs_unfinished", "Runs that have not ended.", load.runs()),
        Gauges.of(
            "runs_quarantined",
            "Runs that the JobTracker has quarantined after an internal error.",
            load.quarantined().size()),
        Gauges.of(
            "queue_jobs_waiting",
            "Jobs that wait for a slot.",
            "queue",
            queues,
            ClusterProtocol.Usage::waiting),
        Gauges.of(
            "queue_jobs_running",
            "Jobs that have a slot.",
            "queue",
            queues,
            ClusterProtocol.Usage::running),
        Gauges.of(
            "pool_jobs_waiting",
            "Jobs that wait for a slot.",
            "pool",
            pools,
            ClusterProtocol.Usage::waiting),
        Gauges.of(
            "pool_jobs_running",
            "Jobs that have a slot.",
            "pool",
            pools,
            ClusterProtocol.Usage::running));
  }

  /**
   * Returns the usage of only the queues or pools that an admin has created, because a job can name
   * any pool.
   */
  private static Map<String, ClusterProtocol.Usage> usageOf(
      Set<String> names, Map<String, ClusterProtocol.Usage> busy) {
    return names.stream()
        .collect(
            Collectors.toMap(
                name -> name, name -> busy.getOrDefault(name, ClusterProtocol.Usage.NONE)));
  }

  @Deactivate
  public void close() {
    route.setLeading(Optional.empty());
    subscription.close();
    route.registry().unregister(gauges);
    List.of(endedRuns, endedJobs).forEach(route.registry()::unregister);
  }
}
