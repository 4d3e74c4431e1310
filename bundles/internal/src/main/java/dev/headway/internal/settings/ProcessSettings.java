package dev.headway.internal.settings;

import java.util.Optional;

/** Values that the command line hands to components. They are not in the settings file. */
public final class ProcessSettings {
  private static final SettingGroup GROUP = new SettingGroup("Set by the command");

  public static final Setting<String> VERSION =
      GROUP.text("headway.version", "unknown", "The release of Headway.");

  public static final Setting<Optional<String>> HOME_ID =
      GROUP.text("headway.home.id", "Identifies this home until the machine restarts.");

  public static final Setting<Optional<String>> TRACKERS =
      GROUP.text("headway.trackers", "The URLs that a remote worker calls, separated by commas.");

  public static final Setting<Optional<String>> WORKER_TOKEN =
      GROUP.text("headway.worker.token", "The token that the worker presents.");

  public static final Setting<Optional<Integer>> STATUS_PORT =
      GROUP.number(
          "headway.status.port", "The port that a remote worker's status page has been given.");

  public static final Setting<Boolean> EXISTING_DATABASE =
      GROUP.flag(
          "headway.db.existing",
          false,
          "Whether a database without Headway's tables is refused instead of being set up.");

  private ProcessSettings() {}
}
