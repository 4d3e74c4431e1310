package dev.headway.internal.settings;

import java.time.Duration;
import java.util.Optional;

/** How a worker is chosen for a new run. */
public final class PlacementSettings {
  static final SettingGroup GROUP = new SettingGroup("Choosing a worker");

  public static final Setting<Optional<String>> FILTERS =
      GROUP.text(
          "azkaban.executorselector.filters",
          "A worker gets a new run only if it passes these checks: MinimumFreeMemory, CpuStatus (under 95% busy), or both, separated by a comma.");

  public static final Setting<Long> MIN_FREE_MEMORY =
      GROUP.size(
          "headway.selector.minimum.free.memory",
          "6g",
          "A worker needs this much free memory to pass the check MinimumFreeMemory.");

  public static final Setting<Integer> FREE_SLOTS_WEIGHT =
      GROUP.number(
          "azkaban.executorselector.comparator.NumberOfAssignedFlowComparator",
          0,
          "Free slots have this weight in the choice of a worker. If all four weights are 0, the worker with the most free slots is chosen.");

  public static final Setting<Integer> MEMORY_WEIGHT =
      GROUP.number(
          "azkaban.executorselector.comparator.Memory",
          0,
          "Free memory has this weight in the choice of a worker.");

  public static final Setting<Integer> LAST_DISPATCH_WEIGHT =
      GROUP.number(
          "azkaban.executorselector.comparator.LastDispatched",
          0,
          "The time since a worker last got a job has this weight in the choice of a worker.");

  public static final Setting<Integer> CPU_WEIGHT =
      GROUP.number(
          "azkaban.executorselector.comparator.CpuUsage",
          0,
          "Idle processors have this weight in the choice of a worker.");

  public static final Setting<Integer> BLACKLIST_FAILURES =
      GROUP.number(
          "headway.worker.strikes",
          4,
          "A worker is blacklisted once this many jobs have failed on it within three hours and then succeeded elsewhere. With 0, no worker is blacklisted.");

  public static final Setting<Duration> BLACKLIST_TIME =
      GROUP.duration(
          "headway.worker.aside", "30m", "A blacklisted worker gets no new runs for this long.");

  private PlacementSettings() {}
}
