package dev.headway.internal.settings;

import java.nio.file.Path;
import java.util.Optional;

/** The LDAP directory that users may come from. */
public final class LdapSettings {
  public static final SettingGroup GROUP = new SettingGroup("LDAP");

  public static final Setting<Optional<String>> HOST =
      GROUP.text(
          "user.manager.ldap.host",
          "Users are looked up on the LDAP server at this host. LDAP is used only if this is set.");

  public static final Setting<Integer> PORT =
      GROUP.number(
          "user.manager.ldap.port",
          389,
          "The LDAP server listens on this port. With useSsl the default is 636.");

  public static final Setting<Boolean> USE_SSL =
      GROUP.flag(
          "user.manager.ldap.useSsl",
          false,
          "If true, the connection to the LDAP server uses TLS from the start (ldaps).");

  public static final Setting<Boolean> START_TLS =
      GROUP.flag(
          "user.manager.ldap.startTls",
          false,
          "If true, the connection to the LDAP server is upgraded with StartTLS.");

  public static final Setting<Optional<Path>> CERTIFICATES =
      GROUP.path(
          "user.manager.ldap.certificates",
          "The certificates in this PEM file are trusted for the LDAP server. By default, Java's trusted certificates are used.");

  public static final Setting<Optional<String>> BIND_ACCOUNT =
      GROUP.text(
          "user.manager.ldap.bindAccount",
          "Headway binds as this account to search the directory. If it is not set, searches are anonymous.");

  public static final Setting<Optional<String>> BIND_PASSWORD =
      GROUP.text("user.manager.ldap.bindPassword", "This is the password of bindAccount.");

  public static final Setting<Optional<String>> USER_BASE =
      GROUP.text("user.manager.ldap.userBase", "Users are searched for under this DN.");

  public static final Setting<String> USER_ID_ATTRIBUTE =
      GROUP.text(
          "user.manager.ldap.userIdProperty", "uid", "This attribute holds a user's login name.");

  public static final Setting<String> EMAIL_ATTRIBUTE =
      GROUP.text(
          "user.manager.ldap.emailProperty",
          "mail",
          "This attribute holds a user's email address.");

  public static final Setting<Optional<String>> GROUP_BASE =
      GROUP.text(
          "user.manager.ldap.groupSearchBase",
          "Groups are searched for under this DN, and those directly under it are known by their short names. Separate several DNs with ';'.");

  public static final Setting<Optional<String>> GROUPS_BASE =
      GROUP.text(
          "user.manager.ldap.groupsSearchBase", "This is another spelling of groupSearchBase.");

  public static final Setting<Boolean> EMBEDDED_GROUPS =
      GROUP.flag(
          "user.manager.ldap.embeddedGroups",
          false,
          "If true, a user's groups are read from the memberOf attribute. Otherwise Headway searches for the groups that list the user as a member.");

  public static final Setting<Optional<String>> ALLOWED_GROUPS =
      GROUP.text(
          "user.manager.ldap.allowedGroups",
          "Only members of these groups, or of adminGroups, may log in. Give names separated by commas, or whole DNs separated by ';'. By default, every user in the directory may log in.");

  public static final Setting<Optional<String>> ADMIN_GROUPS =
      GROUP.text(
          "user.manager.ldap.adminGroups",
          "Members of these groups are admins of the server. Give names separated by commas, or whole DNs separated by ';'.");

  private LdapSettings() {}
}
