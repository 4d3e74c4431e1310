package dev.headway.internal.settings;

import java.util.Optional;

/** What an uploaded project may ask for. */
public final class UploadSettings {
  static final SettingGroup GROUP = new SettingGroup("Uploads");

  public static final Setting<Long> MAX_XMS =
      GROUP.size("job.max.Xms", "1G", "The largest initial heap that a job may ask for.");

  public static final Setting<Long> MAX_XMX =
      GROUP.size("job.max.Xmx", "2G", "The largest maximum heap that a job may ask for.");

  public static final Setting<Optional<String>> DEPENDENCY_REPOSITORY =
      GROUP.text(
          "azkaban.startup.dependencies.remote.download.baseurl",
          "The Maven repository, at an http, https or file URL, with the jars that thin archives leave out.");

  private UploadSettings() {}
}
