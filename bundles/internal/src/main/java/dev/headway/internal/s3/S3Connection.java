package dev.headway.internal.s3;

import dev.headway.core.RefusedException;
import dev.headway.core.jobtype.ConnectionSettings;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A connection whose URL starts with s3://. Its user is the access key, and its password the secret
 * key.
 *
 * @param scope the bucket, or the folder in it, to which the connection is limited
 */
public record S3Connection(String name, ObjectPath scope, ObjectStore.Access access) {

  /** Returns empty for a connection of another kind, and refuses one that is malformed. */
  public static Optional<S3Connection> of(ConnectionSettings connection) {
    if (!connection.url().startsWith(ObjectPath.SCHEME)) {
      return Optional.empty();
    }
    String[] parts = connection.url().split("\\?", 2);
    Map<String, String> options = new HashMap<>();
    for (String option : parts.length == 1 ? List.<String>of() : List.of(parts[1].split("&"))) {
      String[] pair = option.split("=", 2);
      if (pair.length == 1
          || !List.of("endpoint", "region").contains(pair[0])
          || options.put(pair[0], pair[1]) != null) {
        throw malformed(connection);
      }
    }
    if (connection.user().isEmpty() != connection.password().isEmpty()) {
      throw RefusedException.invalid(
          "The connection %s needs both an access key as its user and a secret key as its password, or neither."
              .formatted(connection.name()));
    }
    return Optional.of(
        new S3Connection(
            connection.name(),
            ObjectPath.parse(parts[0]).orElseThrow(() -> malformed(connection)),
            new ObjectStore.Access(
                Optional.ofNullable(options.get("endpoint"))
                    .map(
                        url ->
                            ObjectStore.Access.endpointOf(url)
                                .orElseThrow(() -> malformed(connection))),
                Optional.ofNullable(options.get("region")),
                Optional.of(connection.user()).filter(key -> !key.isEmpty()),
                connection.password().strip())));
  }

  private static RefusedException malformed(ConnectionSettings connection) {
    return RefusedException.invalid(
        "The connection %s needs a URL such as s3://bucket/folder?endpoint=https://minio:9000&region=eu-west-1, in which only the bucket is required."
            .formatted(connection.name()));
  }

  /**
   * Returns the connection with which a project may list a path: the named one, or else the
   * narrowest that covers the path.
   */
  public static S3Connection choose(
      Collection<ConnectionSettings> usable, Optional<String> name, ObjectPath path) {
    List<S3Connection> covering =
        usable.stream()
            .filter(connection -> name.isEmpty() || name.get().equals(connection.name()))
            .flatMap(connection -> of(connection).stream())
            .filter(connection -> path.isIn(connection.scope))
            .sorted(
                Comparator.comparingInt(S3Connection::depth)
                    .reversed()
                    .thenComparing(S3Connection::name))
            .toList();
    if (covering.isEmpty()) {
      throw RefusedException.invalid(
          "The project may use no connection%s that covers %s. An admin sets one with 'headway connections'."
              .formatted(name.map(" named '%s'"::formatted).orElse(""), path));
    }
    S3Connection best = covering.get(0);
    if (covering.stream()
        .anyMatch(other -> !other.access.endpoint().equals(best.access.endpoint()))) {
      throw RefusedException.invalid(
          "The project's connections to several stores cover %s. Name one of them: %s."
              .formatted(
                  path,
                  covering.stream().map(S3Connection::name).collect(Collectors.joining(", "))));
    }
    return best;
  }

  private int depth() {
    return scope.resolve("").key().length();
  }
}
