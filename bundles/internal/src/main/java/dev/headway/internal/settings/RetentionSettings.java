package dev.headway.internal.settings;

import java.time.Duration;

/** How long the store keeps what has ended. */
public final class RetentionSettings {
  static final SettingGroup GROUP = new SettingGroup("History");

  public static final Setting<Duration> HISTORY_AGE =
      GROUP.duration(
          "headway.keep.history", "400d", "How long ended runs, ticks and audit entries are kept.");

  public static final Setting<Integer> HISTORY_RUNS =
      GROUP.number("headway.keep.history.runs", 1_000_000, "How many ended runs are kept.");

  public static final Setting<Duration> LOG_AGE =
      GROUP.duration("headway.keep.logs", "90d", "How long the logs of jobs are kept.");

  public static final Setting<Long> LOG_SIZE =
      GROUP.size("headway.keep.logs.size", "20g", "The total size of the job logs that are kept.");

  public static final Setting<Integer> PROJECT_VERSIONS =
      GROUP.number(
          "project.version.retention",
          10,
          "How many versions of a project are kept, besides those that runs in the history have used.");

  public static final Setting<Duration> PARCEL_AGE =
      GROUP.duration(
          "headway.keep.parcels",
          "1d",
          "How long the jars and files that were sent for a MapReduce job are kept after it has ended.");

  public static final Setting<Duration> SWEEP_INTERVAL =
      GROUP.duration("headway.keep.sweep", "5m", "How often these limits are applied.");

  private RetentionSettings() {}
}
