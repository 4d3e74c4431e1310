package dev.headway.internal.settings;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** The server's address, database and TLS. */
public final class ServerSettings {
  static final SettingGroup GROUP = new SettingGroup("Server");

  public static final Setting<Integer> PORT =
      GROUP.number("headway.port", 8081, "The port to listen on. With TLS the default is 8443.");

  public static final Setting<Optional<String>> AZKABAN_PORT =
      GROUP.text("jetty.port", "Azkaban's name for headway.port, without TLS.");

  public static final Setting<Optional<String>> AZKABAN_TLS_PORT =
      GROUP.text("jetty.ssl.port", "Azkaban's name for headway.port, with TLS.");

  public static final Setting<String> BIND =
      GROUP.text("headway.bind", "127.0.0.1", "The address to listen on.");

  public static final Setting<Optional<String>> PUBLIC_URL =
      GROUP.text(
          "azkaban.webserver.url",
          "The URL at which users reach the server. Links in mail, webhooks and azkaban.link.* are made from it.");

  public static final Setting<String> SITE_NAME =
      GROUP.text("azkaban.name", "Headway", "The site's name, shown in the subject of mail.");

  public static final Setting<Optional<String>> TIME_ZONE =
      GROUP.text(
          "default.timezone.id",
          "The time zone of logs, mail and azkaban.flow.start.*. The default is the machine's.");

  public static final Setting<Optional<String>> DATABASE =
      GROUP.text(
          "headway.db",
          "The JDBC URL of a PostgreSQL database to use instead of SQLite, as with --db.");

  public static final Setting<Optional<String>> ADVERTISED_URL =
      GROUP.text(
          "headway.advertised.url",
          "The URL at which other servers and workers reach this process.");

  public static final Setting<Duration> LEASE =
      GROUP.duration(
          "headway.lease",
          "5s",
          "How long the leading server may be silent before another takes over.");

  public static final Setting<Duration> CLOCK_JUMP_DELAY =
      GROUP.duration(
          "headway.clock.patience",
          "5m",
          "How long a jump of the machine's clock must last before Headway follows it.");

  public static final Setting<Long> DISK_RESERVE =
      GROUP.size(
          "headway.disk.reserve",
          "100m",
          "With less free disk than this, a server on SQLite takes no uploads or runs, and a worker takes no jobs.");

  public static final Setting<Boolean> USE_TLS =
      GROUP.flag("jetty.use.ssl", false, "Whether to serve HTTPS.");

  public static final Setting<Optional<Path>> KEY_STORE =
      GROUP.path("jetty.keystore", "The PKCS12 or JKS key store with the server's key.");

  public static final Setting<Optional<String>> KEY_STORE_PASSWORD =
      GROUP.text("jetty.password", "The password of the key store.");

  public static final Setting<Optional<String>> KEY_PASSWORD =
      GROUP.text(
          "jetty.keypassword", "The password of the key. The default is that of the key store.");

  private ServerSettings() {}
}
