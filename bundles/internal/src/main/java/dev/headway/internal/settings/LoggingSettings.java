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
          "Headway's own messages are logged if they are at least this severe.");

  public static final Setting<String> FORMAT =
      GROUP.choice(
          "headway.logging.format",
          List.of("text", "json"),
          "With json, each message is written as one JSON object on a line, both on standard error and in the log file.");

  public static final Setting<Path> FILE =
      GROUP.path(
          "headway.logging.file",
          "logs/headway.log",
          "The log is written to this file, as well as to standard error.");

  public static final Setting<Long> FILE_SIZE =
      GROUP.size(
          "headway.logging.file.size", "10m", "The log file is rotated when it reaches this size.");

  public static final Setting<Integer> FILE_COUNT =
      GROUP.number(
          "headway.logging.file.count",
          5,
          "This many rotated log files are kept, up to 20. With 0, no log file is written at all.");

  private LoggingSettings() {}
}
