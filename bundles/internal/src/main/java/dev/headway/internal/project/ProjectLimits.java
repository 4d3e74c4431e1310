package dev.headway.internal.project;

import dev.headway.core.Settings;
import dev.headway.internal.settings.NotificationSettings;
import dev.headway.internal.settings.UploadSettings;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;

/**
 * The site's limits on a project's jobs.
 *
 * @param maxXms in bytes
 * @param maxXmx in bytes
 * @param maxCallbacks for each event of a job
 * @param maxCallbackBodyLength in characters
 */
public record ProjectLimits(long maxXms, long maxXmx, int maxCallbacks, int maxCallbackBodyLength) {
  public static final ProjectLimits DEFAULT =
      of(new Settings(Path.of(""), Path.of(""), false, Clock.systemUTC(), Map.of()));

  public static ProjectLimits of(Settings settings) {
    return new ProjectLimits(
        UploadSettings.MAX_XMS.from(settings),
        UploadSettings.MAX_XMX.from(settings),
        NotificationSettings.MAX_CALLBACKS.from(settings),
        NotificationSettings.MAX_CALLBACK_BODY.from(settings));
  }
}
