package dev.headway.jobtracker.properties;

import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.core.project.Property;
import dev.headway.internal.connection.ConnectionParts;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The parts of connections that a job's properties refer to. A job gets no other part.
 *
 * @param plain the parts that may be shown, by their keys
 * @param secrets the parts that must be masked, by their keys
 */
record ConnectionProperties(Map<String, String> plain, Map<String, String> secrets) {
  private static final ConnectionProperties NONE = new ConnectionProperties(Map.of(), Map.of());

  /** Matches a reference whose name is computed, and so can be that of any connection. */
  private static final Pattern COMPUTED = Pattern.compile("\\$\\{connection\\.[\\w.]*\\$\\{");

  static ConnectionProperties of(
      Map<String, Property> properties, Collection<ConnectionSettings> connections) {
    List<String> users =
        connections.isEmpty()
            ? List.of()
            : properties.values().stream()
                .map(Property::value)
                .filter(value -> value.contains("${" + ConnectionParts.PREFIX))
                .toList();
    if (users.isEmpty()) {
      return NONE;
    }
    boolean isComputed = users.stream().anyMatch(COMPUTED.asPredicate());
    ConnectionProperties used = new ConnectionProperties(new HashMap<>(), new HashMap<>());
    for (ConnectionSettings connection : connections) {

      ConnectionParts.of(connection)
          .forEach(
              (key, value) -> {
                if (isComputed
                    || users.stream().anyMatch(user -> user.contains("${" + key + "}"))) {
                  boolean isSecret =
                      key.endsWith(".password")
                          || (key.endsWith(".url")
                              && !ConnectionParts.shownUrl(connection).equals(value));
                  (isSecret ? used.secrets : used.plain).put(key, value);
                }
              });
    }
    return used;
  }
}
