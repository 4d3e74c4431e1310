package dev.headway.internal.settings;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** The server's address, database and TLS. */
public final class ServerSettings {
  static final SettingGroup GROUP = new SettingGroup("Server");

  public static final Setting<Integer> PORT =
      GROUP.number(
          "headway.port", 8081, "The server listens on this port. With TLS the default is 8443.");

  public static final Setting<Optional<String>> AZKABAN_PORT =
      GROUP.text(
          "jetty.port", "This is Azkaban's name for headway.port. It applies when TLS is off.");

  public static final Setting<Optional<String>> AZKABAN_TLS_PORT =
      GROUP.text(
          "jetty.ssl.port", "This is Azkaban's name for headway.port. It applies when TLS is on.");

  public static final Setting<String> BIND =
      GROUP.text("headway.bind", "127.0.0.1", "The process listens on this address.");

  public static final Setting<Optional<String>> PUBLIC_URL =
      GROUP.text(
          "azkaban.webserver.url",
          "Users reach the server at this URL. The links in mail, webhooks and the azkaban.link.* properties are built from it.");

  public static final Setting<String> SITE_NAME =
      GROUP.text(
          "azkaban.name", "Headway", "This name identifies the site in the subject of each mail.");

  public static final Setting<Optional<String>> TIME_ZONE =
      GROUP.text(
          "default.timezone.id",
          "Logs, mail and the azkaban.flow.start.* properties use this time zone. The default is the machine's zone.");

  public static final Setting<Optional<String>> DATABASE =
      GROUP.text(
          "headway.db",
          "If this JDBC URL is set, the server uses that PostgreSQL database instead of SQLite, as with --db.");

  public static final Setting<Optional<String>> ADVERTISED_URL =
      GROUP.text(
          "headway.advertised.url", "Other servers and workers reach this process at this URL.");

  public static final Setting<Duration> LEASE =
      GROUP.duration(
          "headway.lease",
          "5s",
          "If the leading server does not renew its lease for this long, another server takes over.");

  public static final Setting<Duration> CLOCK_JUMP_DELAY =
      GROUP.duration(
          "headway.clock.patience",
          "5m",
          "Headway follows a jump of the machine's clock only after the jump has lasted this long.");

  public static final Setting<Long> DISK_RESERVE =
      GROUP.size(
          "headway.disk.reserve",
          "100m",
          "With less free disk space than this, a server on SQLite accepts no uploads or runs, and a worker accepts no jobs.");

  public static final Setting<Boolean> USE_TLS =
      GROUP.flag("jetty.use.ssl", false, "If true, the port serves HTTPS instead of HTTP.");

  public static final Setting<Optional<Path>> KEY_STORE =
      GROUP.path("jetty.keystore", "This PKCS12 or JKS key store holds the server's TLS key.");

  public static final Setting<Optional<String>> KEY_STORE_PASSWORD =
      GROUP.text("jetty.password", "This is the password of the key store.");

  public static final Setting<Optional<String>> KEY_PASSWORD =
      GROUP.text(
          "jetty.keypassword",
          "This is the password of the key in the key store. The default is jetty.password.");

  private ServerSettings() {}
}
