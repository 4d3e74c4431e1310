package dev.headway.internal.settings;

import java.nio.file.Path;
import java.util.List;

/** The log of a server or a worker itself, as opposed to the logs of jobs. */
public final class LoggingSettings {
  static final SettingGroup GROUP = new SettingGroup("Logging");

  public static final Setting<String> LEVEL =
      GROUP.choice(
          "headway.logging.level",
          List.of("info", "debug", "warn", "error"),
          "The least severe of Headway's own messages that are logged.");

  public static final Setting<String> FORMAT =
      GROUP.choice(
          "headway.logging.format",
          List.of("text", "json"),
          "With json, each message is one JSON object on a line, on standard error and in the file.");

  public static final Setting<Path> FILE =
      GROUP.path(
          "headway.logging.file",
          "logs/headway.log",
          "The file that gets the log, besides standard error.");

  public static final Setting<Long> FILE_SIZE =
      GROUP.size("headway.logging.file.size", "10m", "The size at which that file is rotated.");

  public static final Setting<Integer> FILE_COUNT =
      GROUP.number(
          "headway.logging.file.count",
          5,
          "How many rotated files are kept, up to 20. With 0, no file is written at all.");

  private LoggingSettings() {}
}
