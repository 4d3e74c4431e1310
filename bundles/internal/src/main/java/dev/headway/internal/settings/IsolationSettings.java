package dev.headway.internal.settings;

import java.util.List;
import java.util.Optional;

/** Settings that isolate jobs from the server and from each other. */
public final class IsolationSettings {
  static final SettingGroup GROUP = new SettingGroup("Isolating jobs");

  public static final Setting<String> CONFINEMENT =
      GROUP.choice(
          "headway.confinement",
          List.of("auto", "namespaces", "landlock", "off"),
          "This mechanism isolates jobs from the server and from other projects.");

  public static final Setting<Optional<String>> READABLE =
      GROUP.text(
          "headway.confinement.readable",
          "Confined jobs may read these paths, although they are in the home. Separate the paths with commas.");

  public static final Setting<Optional<String>> WRITABLE =
      GROUP.text(
          "headway.confinement.writable",
          "Confined jobs may change these paths, although they are in the home or protected. Separate the paths with commas.");

  public static final Setting<Boolean> EXECUTE_AS_USER =
      GROUP.flag(
          "execute.as.user",
          false,
          "If true, a job runs through sudo as the account that its user.to.proxy names.");

  public static final Setting<String> ACCOUNT_GROUP =
      GROUP.text(
          "azkaban.group.name",
          "azkaban",
          "With execute.as.user, the accounts that jobs run as belong to this Unix group.");

  public static final Setting<String> FORBIDDEN_ACCOUNTS =
      GROUP.text(
          "azkaban.server.blacklist.users",
          "root,azkaban",
          "No job may run as one of these accounts. Separate them with commas.");

  public static final Setting<Boolean> RESTRICT_PROXY_USERS =
      GROUP.flag(
          "proxy.user.lock.down",
          false,
          "If true, a job's user.to.proxy must be one of its project's proxy users.");

  private IsolationSettings() {}
}
