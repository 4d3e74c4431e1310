package dev.headway.internal.settings;

import java.nio.file.Path;
import java.util.Optional;

/** The LDAP directory that users may come from. */
public final class LdapSettings {
  public static final SettingGroup GROUP = new SettingGroup("LDAP");

  public static final Setting<Optional<String>> HOST =
      GROUP.text(
          "user.manager.ldap.host", "The directory's host. LDAP is used only if this is set.");

  public static final Setting<Integer> PORT =
      GROUP.number(
          "user.manager.ldap.port", 389, "The directory's port. With useSsl the default is 636.");

  public static final Setting<Boolean> USE_SSL =
      GROUP.flag("user.manager.ldap.useSsl", false, "Whether to connect with TLS (ldaps).");

  public static final Setting<Boolean> START_TLS =
      GROUP.flag(
          "user.manager.ldap.startTls", false, "Whether to upgrade the connection with StartTLS.");

  public static final Setting<Optional<Path>> CERTIFICATES =
      GROUP.path(
          "user.manager.ldap.certificates",
          "A PEM file of the certificates to trust. The default is those that Java trusts.");

  public static final Setting<Optional<String>> BIND_ACCOUNT =
      GROUP.text(
          "user.manager.ldap.bindAccount",
          "The account that searches the directory. Without one, searches are anonymous.");

  public static final Setting<Optional<String>> BIND_PASSWORD =
      GROUP.text("user.manager.ldap.bindPassword", "The password of that account.");

  public static final Setting<Optional<String>> USER_BASE =
      GROUP.text("user.manager.ldap.userBase", "The DN under which users are searched.");

  public static final Setting<String> USER_ID_ATTRIBUTE =
      GROUP.text(
          "user.manager.ldap.userIdProperty", "uid", "The attribute that holds a user's name.");

  public static final Setting<String> EMAIL_ATTRIBUTE =
      GROUP.text(
          "user.manager.ldap.emailProperty", "mail", "The attribute that holds a user's address.");

  public static final Setting<Optional<String>> GROUP_BASE =
      GROUP.text(
          "user.manager.ldap.groupSearchBase",
          "The groups directly under this DN are known by their plain names. Separate several DNs with ';'.");

  public static final Setting<Optional<String>> GROUPS_BASE =
      GROUP.text("user.manager.ldap.groupsSearchBase", "Another spelling of groupSearchBase.");

  public static final Setting<Boolean> EMBEDDED_GROUPS =
      GROUP.flag(
          "user.manager.ldap.embeddedGroups",
          false,
          "With true, a user's groups are read from memberOf. Otherwise the groups are searched for their members.");

  public static final Setting<Optional<String>> ALLOWED_GROUPS =
      GROUP.text(
          "user.manager.ldap.allowedGroups",
          "The groups that may log in: names separated by commas, or whole DNs separated by ';'. By default, everybody may.");

  public static final Setting<Optional<String>> ADMIN_GROUPS =
      GROUP.text(
          "user.manager.ldap.adminGroups",
          "The groups whose members are admins, in the same form.");

  private LdapSettings() {}
}
