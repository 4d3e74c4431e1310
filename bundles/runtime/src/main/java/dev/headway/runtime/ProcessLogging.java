package dev.headway.runtime;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.settings.LoggingSettings;
import dev.headway.logging.LogSetup;
import java.io.IOException;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/**
 * Applies the logging settings of a server or a worker. Other commands log only to standard error.
 */
final class ProcessLogging {
  private static final int MAX_FILES = 20;
  private static final long MIN_FILE_BYTES = 1024;

  private ProcessLogging() {}

  static void start(Settings settings) {
    int files = LoggingSettings.FILE_COUNT.from(settings);
    if (files > MAX_FILES) {
      throw RefusedException.invalid(
          "The setting %s can be up to %d.".formatted(LoggingSettings.FILE_COUNT, MAX_FILES));
    }
    if (LoggingSettings.FILE_SIZE.from(settings) < MIN_FILE_BYTES) {
      throw RefusedException.invalid(
          "The setting %s must be at least 1k. To write no log file, set %s to 0."
              .formatted(LoggingSettings.FILE_SIZE, LoggingSettings.FILE_COUNT));
    }
    Optional<LogSetup.LogFile> file =
        files == 0
            ? Optional.empty()
            : Optional.of(
                new LogSetup.LogFile(
                    LoggingSettings.FILE.from(settings),
                    LoggingSettings.FILE_SIZE.from(settings),
                    files));
    try {
      LogSetup.apply(
          LoggingSettings.LEVEL.from(settings),
          LoggingSettings.FORMAT.from(settings).equals("json"),
          file);
    } catch (IOException e) {
      // A full disk must not keep a server from starting.
      LoggerFactory.getLogger(ProcessLogging.class)
          .warn(
              "The log goes only to standard error, since {} cannot be written: {}",
              LoggingSettings.FILE,
              ErrorText.describe(e));
    }
  }
}
