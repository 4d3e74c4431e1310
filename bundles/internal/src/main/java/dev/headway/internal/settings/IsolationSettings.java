package dev.headway.internal.settings;

import java.util.List;
import java.util.Optional;

/** What keeps jobs from the server and from each other. */
public final class IsolationSettings {
  static final SettingGroup GROUP = new SettingGroup("Isolating jobs");

  public static final Setting<String> CONFINEMENT =
      GROUP.choice(
          "headway.confinement",
          List.of("auto", "namespaces", "landlock", "off"),
          "The mechanism that keeps jobs from the server and from other projects.");

  public static final Setting<Optional<String>> READABLE =
      GROUP.text(
          "headway.confinement.readable",
          "Paths that confined jobs may read although they are in the home, separated by commas.");

  public static final Setting<Optional<String>> WRITABLE =
      GROUP.text(
          "headway.confinement.writable",
          "Paths that confined jobs may change although they are in the home or protected, separated by commas.");

  public static final Setting<Boolean> EXECUTE_AS_USER =
      GROUP.flag(
          "execute.as.user",
          false,
          "With true, a job runs as the account in its user.to.proxy, through sudo.");

  public static final Setting<String> ACCOUNT_GROUP =
      GROUP.text("azkaban.group.name", "azkaban", "The group that those accounts belong to.");

  public static final Setting<String> FORBIDDEN_ACCOUNTS =
      GROUP.text(
          "azkaban.server.blacklist.users", "root,azkaban", "The accounts that no job may run as.");

  public static final Setting<Boolean> RESTRICT_PROXY_USERS =
      GROUP.flag(
          "proxy.user.lock.down",
          false,
          "With true, a user.to.proxy that a job gives must be among its project's proxy users.");

  private IsolationSettings() {}
}
