package dev.headway.internal.connection;

import dev.headway.core.RefusedException;
import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.internal.s3.S3Connection;
import dev.headway.internal.secret.Masks;
import java.util.stream.Stream;

/**
 * Refuses a connection that could not work. No message quotes the URL, which may contain a
 * password.
 */
public final class ConnectionCheck {
  private static final int MAX_LENGTH = 64 * 1024;

  private ConnectionCheck() {}

  public static ConnectionSettings check(ConnectionSettings connection) {
    String url = connection.url();
    if (!ConnectionSettings.isName(connection.name())) {
      throw RefusedException.invalid(
          "A connection's name is a letter followed by up to 63 letters, digits or '_', since that is what ${...} can hold.");
    }
    if (Stream.of(url, connection.user(), connection.password(), connection.driver())
        .anyMatch(part -> part.length() > MAX_LENGTH)) {
      throw RefusedException.invalid(
          "Each part of a connection can be up to %d characters.".formatted(MAX_LENGTH));
    }
    if (!url.matches("(?:jdbc:[\\w-]++:|[a-z][a-z\\d+.-]*+://)\\P{Cntrl}++")) {
      throw RefusedException.invalid(
          "The connection %s needs a URL such as jdbc:postgresql://db/shop or https://example.org/api."
              .formatted(connection.name()));
    }
    if (url.contains(Masks.MASK) || connection.password().equals(Masks.MASK)) {
      throw RefusedException.invalid(
          "The URL or the password has a mask from a reply. Give the value itself.");
    }
    if (url.matches("(?:jdbc:(?:postgresql|mariadb|mysql|trino|hive2)|https?)://[^/?#;]*@.*")) {
      throw RefusedException.invalid(
          "Give the user and the password separately, and not before an @ in the URL.");
    }
    if (!connection.driver().isEmpty()
        && !(url.startsWith("jdbc:")
            && connection.driver().matches("/[^,:\\p{Cntrl}]*+(?:,/[^,:\\p{Cntrl}]*+)*+"))) {
      throw RefusedException.invalid(
          "A driver is for a jdbc: URL, and is the absolute path of a jar or a folder of jars on the workers. Separate several with commas.");
    }
    var unused = S3Connection.of(connection);
    return connection;
  }
}
