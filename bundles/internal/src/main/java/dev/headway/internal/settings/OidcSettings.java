package dev.headway.internal.settings;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** The OpenID Connect provider that users may log in through. */
public final class OidcSettings {
  static final SettingGroup GROUP = new SettingGroup("Single sign-on");

  public static final Setting<Optional<String>> ISSUER =
      GROUP.text(
          "headway.oidc.issuer",
          "Users log in through the OpenID Connect provider that has this issuer URL. Single sign-on is used only if this is set.");

  public static final Setting<Optional<String>> CLIENT_ID =
      GROUP.text("headway.oidc.client.id", "The provider knows Headway by this id.");

  public static final Setting<Optional<String>> CLIENT_SECRET =
      GROUP.text(
          "headway.oidc.client.secret", "This is the client's secret. A public client has none.");

  public static final Setting<String> SCOPES =
      GROUP.text(
          "headway.oidc.scopes",
          "openid profile email",
          "Headway asks for these scopes. Some providers send groups only with the scope groups.");

  public static final Setting<String> NAME_CLAIM =
      GROUP.text(
          "headway.oidc.name.claim",
          "preferred_username",
          "This claim gives a user's name at the first login.");

  public static final Setting<String> GROUPS_CLAIM =
      GROUP.text(
          "headway.oidc.groups.claim",
          "groups",
          "This claim lists a user's groups. A nested claim is written with dots, as in realm_access.roles.");

  public static final Setting<Optional<String>> ALLOWED_GROUPS =
      GROUP.text(
          "headway.oidc.allowed.groups",
          "Only members of these groups, or of the admin groups, may log in. Separate them with commas. With * every user of the provider may.");

  public static final Setting<Optional<String>> ADMIN_GROUPS =
      GROUP.text(
          "headway.oidc.admin.groups",
          "Members of these groups are admins of the server. Separate them with commas.");

  public static final Setting<Duration> LOGIN_LIFETIME =
      GROUP.duration(
          "headway.oidc.login.lifetime",
          "1d",
          "A user's logins, in the console and on the command line, end this long after the provider last confirmed the user.");

  public static final Setting<Optional<Path>> CERTIFICATES =
      GROUP.path(
          "headway.oidc.certificates",
          "The certificates in this PEM file are trusted for the provider. By default, Java's trusted certificates are used.");

  private OidcSettings() {}
}
