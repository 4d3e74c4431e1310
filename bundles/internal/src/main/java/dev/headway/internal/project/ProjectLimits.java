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
 * @param largestXms in bytes
 * @param largestXmx in bytes
 * @param mostCallbacks for each event of a job
 * @param longestCallbackBody in characters
 */
public record ProjectLimits(
    long largestXms, long largestXmx, int mostCallbacks, int longestCallbackBody) {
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
