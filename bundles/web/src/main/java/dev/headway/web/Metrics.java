package dev.headway.web;

import dev.headway.core.RefusedException;
import dev.headway.core.cluster.ClusterProtocol;
import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.cluster.Restoration;
import dev.headway.core.run.JobSubmissionProtocol;
import dev.headway.core.run.RunEvent;
import dev.headway.core.run.Status;
import dev.headway.core.run.WorkerView;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prometheus's text format. It needs no login, so it names no project, flow or user. */
final class Metrics implements AutoCloseable {
  private final JobSubmissionProtocol tracker;
  private final ClusterProtocol cluster;
  private final Restoration restoration;
  private final JobSubmissionProtocol.Subscription subscription;
  private final Map<String, Long> endedRuns = new ConcurrentSkipListMap<>();
  private final Map<String, Long> endedJobs = new ConcurrentSkipListMap<>();

  Metrics(JobSubmissionProtocol tracker, ClusterProtocol cluster, Restoration restoration) {
    this.restoration = restoration;
    this.tracker = tracker;
    this.cluster = cluster;
    // A rate needs the 0 before the first.
    Stream.of(Status.SUCCEEDED, Status.FAILED, Status.KILLED)
        .forEach(
            status ->
                List.of(endedRuns, endedJobs).forEach(counts -> counts.put(status.name(), 0L)));
    this.subscription = tracker.subscribe(this::count);
  }

  private void count(RunEvent event) {
    if (event instanceof RunEvent.RunChanged run && run.status().isFinal()) {
      endedRuns.merge(run.status().name(), 1L, Long::sum);
    } else if (event instanceof RunEvent.JobChanged job && job.status().isFinal()) {
      endedJobs.merge(job.status().name(), 1L, Long::sum);
    }
  }

  static String ofProcess(boolean leads, boolean isStoreUp, boolean hasClockJumped) {
    Runtime runtime = Runtime.getRuntime();
    return one("leader", "Whether this server leads.", leads ? 1 : 0)
        + one("database_up", "Whether changes can be stored.", isStoreUp ? 1 : 0)
        + one(
            "clock_jumped",
            "Whether the machine's clock is wrong, or was set within the last hour.",
            hasClockJumped ? 1 : 0)
        + one(
            "heap_used_bytes", "Java's heap in use.", runtime.totalMemory() - runtime.freeMemory())
        + one("heap_max_bytes", "Java's largest heap.", runtime.maxMemory());
  }

  String ofSite() {
    String counters =
        family(
                "runs_ended_total",
                "Runs that have ended since this server began to lead.",
                "status",
                endedRuns,
                Long::longValue)
            + family(
                "jobs_ended_total",
                "Jobs that have ended since this server began to lead.",
                "status",
                endedJobs,
                Long::longValue);
    try {
      List<WorkerView> workers = tracker.workers();
      ClusterProtocol.Load load = cluster.load();
      ClusterRules rules = cluster.rules();
      Map<String, ClusterProtocol.Usage> queues = withIdle(load.queues(), rules.queues().keySet());
      Map<String, ClusterProtocol.Usage> pools = withIdle(load.pools(), rules.pools().keySet());
      return counters
          + one("workers", "Workers that have reported and have not been given up.", workers.size())
          + one(
              "workers_unavailable",
              "Those that are silent, or get no new runs.",
              workers.stream().filter(worker -> worker.note() != null).count())
          + one("slots", "Their slots.", workers.stream().mapToLong(WorkerView::slots).sum())
          + one(
              "slots_used",
              "Their slots that are in use.",
              workers.stream().mapToLong(WorkerView::usedSlots).sum())
          + one(
              "disk_short",
              "Whether uploads and new runs are refused for want of disk.",
              cluster.shortage().isPresent() ? 1 : 0)
          + one(
              "held",
              "Whether no job starts, after a restore.",
              restoration.backupTime().isPresent() ? 1 : 0)
          + one("runs_unfinished", "Runs that have not ended.", load.runs())
          + one(
              "runs_quarantined",
              "Those that the JobTracker leaves alone after a fault of its own.",
              load.quarantined().size())
          + family(
              "queue_jobs_waiting",
              "Jobs that wait for a slot.",
              "queue",
              queues,
              ClusterProtocol.Usage::waiting)
          + family(
              "queue_jobs_running",
              "Jobs that have a slot.",
              "queue",
              queues,
              ClusterProtocol.Usage::running)
          + family(
              "pool_jobs_waiting",
              "Jobs that wait for a slot.",
              "pool",
              pools,
              ClusterProtocol.Usage::waiting)
          + family(
              "pool_jobs_running",
              "Jobs that have a slot.",
              "pool",
              pools,
              ClusterProtocol.Usage::running);
    } catch (RefusedException storeJustWent) {
      return counters;
    }
  }

  /** Only those that an admin has made, whose names need no escaping. A job can name any pool. */
  private static Map<String, ClusterProtocol.Usage> withIdle(
      Map<String, ClusterProtocol.Usage> usages, Set<String> names) {
    Map<String, ClusterProtocol.Usage> all = new TreeMap<>();
    names.forEach(name -> all.put(name, usages.getOrDefault(name, ClusterProtocol.Usage.NONE)));
    return all;
  }

  private static String one(String name, String help, long value) {
    return heading(name, help) + "headway_" + name + " " + value + "\n";
  }

  private static <T> String family(
      String name, String help, String label, Map<String, T> series, ToLongFunction<T> value) {
    return series.entrySet().stream()
        .map(
            one ->
                "headway_"
                    + name
                    + "{"
                    + label
                    + "=\""
                    + one.getKey()
                    + "\"} "
                    + value.applyAsLong(one.getValue())
                    + "\n")
        .collect(Collectors.joining("", heading(name, help), ""));
  }

  private static String heading(String name, String help) {
    return "# HELP headway_%1$s %2$s\n# TYPE headway_%1$s %3$s\n"
        .formatted(name, help, name.endsWith("_total") ? "counter" : "gauge");
  }

  @Override
  public void close() {
    subscription.close();
  }
}
