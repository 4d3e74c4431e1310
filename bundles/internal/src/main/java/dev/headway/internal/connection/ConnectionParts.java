package dev.headway.internal.connection;

import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.secret.SecretKeys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parts of a connection as job properties, such as {@code connection.shop.password}. */
public final class ConnectionParts {
  public static final String PREFIX = ConnectionSettings.KEY + ".";

  /** Matches the key of a part. Group 1 is the connection's name. */
  public static final Pattern KEY =
      Pattern.compile("connection\\.([A-Za-z]\\w*+)\\.(?:url|user|password|host|port|database)");

  private static final Pattern ADDRESS =
      Pattern.compile(
          "://(?:[^/?#;]*@)?(?<host>\\[[^\\]]*]|[^/?#;:,]+)(?::(?<port>\\d+))?[^/?#;]*(?:/(?<database>[^?#;]*))?");

  /** Matches a URL's parameter. Group 1 is its name and group 2 its value. */
  private static final Pattern PARAMETER = Pattern.compile("[?&;]([\\w.-]++)=([^&;#]++)");

  private static final Map<String, String> DEFAULT_PORTS =
      Map.of(
          "postgresql",
          "5432",
          "mariadb",
          "3306",
          "mysql",
          "3306",
          "hive2",
          "10000",
          "http",
          "80",
          "https",
          "443");

  private ConnectionParts() {}

  /**
   * Returns the connection's parts by their keys. A host, port or database that the URL lacks is
   * left out.
   */
  public static Map<String, String> of(ConnectionSettings connection) {
    String prefix = PREFIX + connection.name() + ".";
    Map<String, String> parts =
        new HashMap<>(
            Map.of(
                prefix + "url",
                connection.url(),
                prefix + "user",
                connection.user(),
                prefix + "password",
                connection.password()));
    Matcher address = ADDRESS.matcher(connection.url());
    if (address.find()) {
      String scheme = connection.url().substring(0, address.start()).replaceFirst("^jdbc:", "");
      parts.put(prefix + "host", address.group("host"));
      Optional.ofNullable(address.group("port"))
          .or(() -> Optional.ofNullable(DEFAULT_PORTS.get(scheme)))
          .ifPresent(port -> parts.put(prefix + "port", port));
      Optional.ofNullable(address.group("database"))
          .filter(name -> !name.isEmpty())
          .ifPresent(name -> parts.put(prefix + "database", name));
    }
    return parts;
  }

  /** Returns the masks for the connection's password, and for the secrets in its URL. */
  public static Masks masks(ConnectionSettings connection) {
    return masksOfUrl(connection.url())
        .and(connection.password().isBlank() ? List.of() : List.of(connection.password()));
  }

  /** Returns the URL with its secrets masked. */
  public static String shownUrl(ConnectionSettings connection) {
    return masksOfUrl(connection.url()).apply(connection.url());
  }

  private static Masks masksOfUrl(String url) {
    return Masks.of(Map.of("url", url))
        .and(
            PARAMETER
                .matcher(url)
                .results()
                .filter(parameter -> SecretKeys.isCredential(parameter.group(1)))
                .map(parameter -> parameter.group(2))
                .toList());
  }

  /**
   * Returns the message for a name that a job cannot use. It does not tell whether another project
   * has such a connection.
   */
  public static String unavailable(String name) {
    return "The project may use no connection named '%s'. An admin sets one with 'headway connections', and a local run reads it from %s."
        .formatted(Masks.of(Map.of("name", name)).apply(name), ConnectionsFile.NAME);
  }
}
