package dev.headway.internal.settings;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** A worker's files, resources and time limits. */
public final class WorkerSettings {
  static final SettingGroup GROUP = new SettingGroup("Workers");

  public static final Setting<Path> FOLDER =
      GROUP.path(
          "headway.worker.folder",
          "worker",
          "The worker keeps its files in this folder. With execute.as.user, it must be outside the home.");

  public static final Setting<Duration> EXPIRY =
      GROUP.duration(
          "headway.worker.expiry",
          "10m",
          "If a worker sends no heartbeat for this long, its attempts count as lost.");

  public static final Setting<Duration> IDEMPOTENT_EXPIRY =
      GROUP.duration(
          "headway.worker.expiry.idempotent",
          "1m",
          "If a worker sends no heartbeat for this long, its attempts at jobs with headway.idempotent=true count as lost.");

  public static final Setting<Optional<String>> LABELS =
      GROUP.text(
          "headway.worker.labels",
          "The worker has these labels, which jobs can ask for with headway.labels. Separate them with commas.");

  public static final Setting<Optional<Long>> MEMORY =
      GROUP.size(
          "headway.worker.memory",
          "Jobs can reserve this much of the worker's memory in total, with headway.memory. The default is all the memory of the machine or the container.");

  public static final Setting<Optional<Long>> WARM_MEMORY =
      GROUP.size(
          "headway.worker.warm.memory",
          "Idle engines may use this much memory in total. The default is a quarter of the worker's memory. With 0, no engine is kept.");

  public static final Setting<Integer> STATUS_PORT =
      GROUP.number(
          "headway.worker.port",
          0,
          "The status page of 'headway worker' listens on this port. With 0, any free port is used. With --launcher kubernetes the default is 8082.");

  public static final Setting<Duration> KILL_GRACE =
      GROUP.duration(
          "headway.kill.grace",
          "10s",
          "When a job is killed, it gets SIGKILL this long after SIGTERM.");

  public static final Setting<Duration> CLUSTER_KILL_TIMEOUT =
      GROUP.duration(
          "headway.kill.cluster.timeout",
          "1m",
          "A kill may spend up to this long stopping a job's work on a cluster.");

  public static final Setting<Duration> TICKET_REFRESH =
      GROUP.duration(
          "headway.kerberos.ticket.refresh",
          "5m",
          "A running job gets a new Kerberos ticket from the site's keytab this often.");

  public static final Setting<Duration> TOKEN_REFRESH =
      GROUP.duration(
          "headway.kerberos.token.refresh",
          "6h",
          "A running job's file of delegation tokens is replaced this often.");

  public static final Setting<Duration> JOB_TYPE_WAIT =
      GROUP.duration(
          "headway.jobtype.wait",
          "10m",
          "A job waits up to this long for a worker to offer its type.");

  public static final Setting<Duration> JOB_TYPE_TIMEOUT =
      GROUP.duration(
          "headway.jobtype.timeout",
          "30s",
          "A job type may take up to this long to start, or to describe an attempt.");

  public static final Setting<Long> LOG_LIMIT =
      GROUP.size(
          "headway.log.limit",
          "64m",
          "This much of the start of an attempt's log is kept. The last lines of the log are kept too.");

  public static final Setting<Long> CACHE_SIZE =
      GROUP.size(
          "headway.cache.limit",
          "10g",
          "The worker's cache of project zips may grow to this size, and so may the copies that it unpacks ahead of runs.");

  public static final Setting<Long> JOB_CACHES_SIZE =
      GROUP.size(
          "headway.job.caches.size",
          "20g",
          "What job types keep for later runs, such as Python environments, is kept up to this total size.");

  public static final Setting<Duration> KEEP_SUCCEEDED_RUNS =
      GROUP.duration(
          "headway.keep.succeeded.runs",
          "1d",
          "The directory of a run that succeeded is kept for this long.");

  public static final Setting<Duration> KEEP_FAILED_RUNS =
      GROUP.duration(
          "headway.keep.failed.runs",
          "1d",
          "The directory of a run that ended without success is kept for this long.");

  public static final Setting<Long> KEPT_RUNS_SIZE =
      GROUP.size(
          "headway.keep.runs.size",
          "20g",
          "The directories of ended runs are kept up to this total size. A worker that is short of disk space keeps none.");

  public static final Setting<Long> SAVED_RUNS_SIZE =
      GROUP.size(
          "headway.saved.runs.size",
          "4G",
          "The local runs that are saved in the home for 'headway run --resume' may have this much in files, in all.");

  private WorkerSettings() {}
}
