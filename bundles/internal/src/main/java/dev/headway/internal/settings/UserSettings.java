package dev.headway.internal.settings;

import java.nio.file.Path;

/** Where users come from, and what they may do. */
public final class UserSettings {
  static final SettingGroup GROUP = new SettingGroup("Users");

  public static final Setting<Path> USERS_FILE =
      GROUP.path(
          "user.manager.xml.file",
          "conf/azkaban-users.xml",
          "This file defines further users, in Azkaban's format. It is read again whenever it changes.");

  public static final Setting<Long> SESSION_IDLE_MILLIS =
      GROUP.milliseconds(
          "session.time.to.live",
          36_000_000,
          "A login expires after it has been idle for this many milliseconds.");

  public static final Setting<Boolean> RESTRICT_CREATION =
      GROUP.flag(
          "lockdown.create.projects",
          false,
          "If true, creating a project needs the right CREATEPROJECTS.");

  public static final Setting<Boolean> RESTRICT_UPLOADS =
      GROUP.flag(
          "lockdown.upload.projects",
          false,
          "If true, uploading a project needs the right UPLOADPROJECTS.");

  private UserSettings() {}
}
