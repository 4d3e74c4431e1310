package dev.headway.internal.settings;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** Limits and defaults for runs and schedules. */
public final class RunSettings {
  static final SettingGroup GROUP = new SettingGroup("Runs");

  public static final Setting<Integer> SLOTS =
      GROUP.number("headway.slots", 10, "Up to this many jobs run at once on this machine.");

  public static final Setting<Optional<Integer>> MAX_JOBS_PER_RUN =
      GROUP.number(
          "flow.num.job.threads",
          "Up to this many jobs of one run may run at once. By default, only the number of slots limits them.");

  public static final Setting<Integer> MAX_RUNS_PER_FLOW =
      GROUP.number(
          "azkaban.max.concurrent.runs.oneflow",
          30,
          "Up to this many runs of one flow may run at once. Further runs wait.");

  public static final Setting<Optional<String>> MAX_RUNS_EXCEPTIONS =
      GROUP.text(
          "azkaban.concurrent.runs.oneflow.whitelist",
          "This list overrides azkaban.max.concurrent.runs.oneflow for single flows. Write it as project,flow,n;project,flow,n.");

  public static final Setting<Integer> MAX_RUN_MINUTES =
      GROUP.number(
          "azkaban.server.flow.max.running.minutes",
          14_400,
          "A run is killed after this many minutes. With -1 there is no limit.");

  public static final Setting<Integer> MAX_FLOW_RETRIES =
      GROUP.number(
          "azkaban.flow.retry.limit", 2, "A run may set flow.max.retries to at most this number.");

  public static final Setting<Optional<Path>> GLOBAL_PROPERTIES =
      GROUP.path(
          "executor.global.properties", "Every job gets the properties in this file as defaults.");

  public static final Setting<Boolean> PARAMETERS_OVERRIDE_JOBS =
      GROUP.flag(
          "azkaban.executor.runtimeProps.override.eager",
          false,
          "If true, flow parameters take precedence over a job's own properties.");

  public static final Setting<Boolean> ALERT_ON_MISSED_TICKS =
      GROUP.flag(
          "azkaban.missed.schedule.manager.enabled",
          false,
          "If true, ticks that were missed while the server was down raise an alert, as a missed deadline does.");

  public static final Setting<Duration> CONDITION_POLL =
      GROUP.duration(
          "headway.condition.poll",
          "5s",
          "The conditions of waiting ticks and jobs are checked at this interval. They are also checked whenever a run ends or an event is posted.");

  private RunSettings() {}
}
