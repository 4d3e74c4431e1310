package dev.headway.internal.settings;

import java.util.Optional;

/** What an uploaded project may ask for. */
public final class UploadSettings {
  static final SettingGroup GROUP = new SettingGroup("Uploads");

  public static final Setting<Long> MAX_XMS =
      GROUP.size("job.max.Xms", "1G", "A job's initial heap (Xms) may be at most this size.");

  public static final Setting<Long> MAX_XMX =
      GROUP.size("job.max.Xmx", "2G", "A job's maximum heap (Xmx) may be at most this size.");

  public static final Setting<Optional<String>> DEPENDENCY_REPOSITORY =
      GROUP.text(
          "azkaban.startup.dependencies.remote.download.baseurl",
          "The jars that thin archives omit are fetched from the Maven repository at this http, https or file URL.");

  public static final Setting<Optional<String>> DEFAULT_ENVIRONMENT =
      GROUP.text(
          "headway.default.environment",
          "An upload that names no environment gets this one, if its project defines environments.");

  private UploadSettings() {}
}
