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
          "Where the worker keeps its files. execute.as.user needs a folder outside the home.");

  public static final Setting<Duration> EXPIRY =
      GROUP.duration(
          "headway.worker.expiry",
          "10m",
          "How long a worker may be silent before its attempts count as lost.");

  public static final Setting<Duration> IDEMPOTENT_EXPIRY =
      GROUP.duration(
          "headway.worker.expiry.idempotent",
          "1m",
          "The same, for jobs with headway.idempotent=true.");

  public static final Setting<Optional<String>> LABELS =
      GROUP.text(
          "headway.worker.labels",
          "The labels that jobs can ask for with headway.labels, separated by commas.");

  public static final Setting<Optional<Long>> MEMORY =
      GROUP.size(
          "headway.worker.memory",
          "How much memory jobs can reserve with headway.memory. The default is the machine's.");

  public static final Setting<Integer> STATUS_PORT =
      GROUP.number(
          "headway.worker.port",
          0,
          "The port of the status page of 'headway worker'. With 0, any free port is used.");

  public static final Setting<Duration> KILL_GRACE =
      GROUP.duration(
          "headway.kill.grace",
          "10s",
          "The time between SIGTERM and SIGKILL when a job is killed.");

  public static final Setting<Duration> CLUSTER_KILL_TIMEOUT =
      GROUP.duration(
          "headway.kill.cluster.timeout",
          "1m",
          "How long a kill may spend stopping a job's work on a cluster.");

  public static final Setting<Duration> JOB_TYPE_WAIT =
      GROUP.duration(
          "headway.jobtype.wait", "10m", "How long a job waits for a worker to offer its type.");

  public static final Setting<Duration> JOB_TYPE_TIMEOUT =
      GROUP.duration(
          "headway.jobtype.timeout",
          "30s",
          "How long a job type may take to start, or to describe an attempt.");

  public static final Setting<Long> LOG_LIMIT =
      GROUP.size(
          "headway.log.limit",
          "64m",
          "How much of an attempt's log is kept from its start. Its last lines are kept too.");

  public static final Setting<Long> CACHE_SIZE =
      GROUP.size("headway.cache.limit", "10g", "The size of the worker's cache of project zips.");

  public static final Setting<Duration> KEEP_SUCCEEDED_RUNS =
      GROUP.duration(
          "headway.keep.succeeded.runs",
          "1d",
          "How long the directory of a run that succeeded is kept.");

  public static final Setting<Duration> KEEP_FAILED_RUNS =
      GROUP.duration(
          "headway.keep.failed.runs",
          "1d",
          "How long the directory of any other ended run is kept.");

  public static final Setting<Long> KEPT_RUNS_SIZE =
      GROUP.size(
          "headway.keep.runs.size",
          "20g",
          "The total size of the run directories that are kept. A worker that is short of disk keeps none.");

  private WorkerSettings() {}
}
