package dev.headway.internal.settings;

import java.util.List;
import java.util.Optional;

/** Values that the command line passes to components. They are not in the settings file. */
public final class ProcessSettings {
  private static final SettingGroup GROUP = new SettingGroup("Set by the command");

  public static final Setting<String> VERSION =
      GROUP.text("headway.version", "unknown", "This is the release of Headway that is running.");

  public static final Setting<Optional<String>> HOME_ID =
      GROUP.text("headway.home.id", "This value identifies the home until the machine restarts.");

  public static final Setting<Optional<String>> TRACKERS =
      GROUP.text(
          "headway.trackers",
          "A remote worker sends its heartbeats to these URLs, which are separated by commas.");

  public static final Setting<Optional<String>> WORKER_TOKEN =
      GROUP.text("headway.worker.token", "The worker authenticates to the server with this token.");

  public static final Setting<Optional<Integer>> STATUS_PORT =
      GROUP.number(
          "headway.status.port", "A remote worker's status page is listening on this port.");

  public static final Setting<Boolean> EXISTING_DATABASE =
      GROUP.flag(
          "headway.db.existing",
          false,
          "If true, a database without Headway's tables is refused instead of being set up.");

  public static final Setting<String> LAUNCHER =
      GROUP.choice(
          "headway.launcher",
          List.of("local", "kubernetes"),
          "A remote worker runs its attempts with this launcher.");

  private ProcessSettings() {}
}
