package dev.headway.internal.connection;

import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.Location;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A place in a project's files that names a connection.
 *
 * @param job the job that has the key, or the empty string for a key that jobs inherit
 */
public record ConnectionUse(String connection, String job, Location location) {
  private static final Pattern REFERENCE =
      Pattern.compile("\\$\\{" + ConnectionParts.KEY.pattern() + "}");

  /**
   * The stock types that read the key {@code connection}. In a job of another type it may be the
   * project's own variable.
   */
  private static final Set<String> TYPES = Set.of("sql", "http", "hive");

  /**
   * Finds the uses in a project. A name that only a run's parameter or an output gives is not
   * found.
   */
  public static List<ConnectionUse> in(ProjectDefinition project) {
    List<Map<String, Property>> inherited =
        Stream.concat(
                project.directories().values().stream(),
                project.flows().values().stream().map(FlowDefinition::config))
            .toList();
    boolean hasTypes = project.nodes().stream().anyMatch(node -> TYPES.contains(node.type()));
    return Stream.concat(
            inherited.stream().flatMap(keys -> in(keys, "", hasTypes, inherited)),
            project.nodes().stream()
                .flatMap(
                    node ->
                        in(
                            node.properties(),
                            node.name(),
                            node.flowId() == null ? TYPES.contains(node.type()) : hasTypes,
                            inherited)))
        .distinct()
        .toList();
  }

  private static Stream<ConnectionUse> in(
      Map<String, Property> keys,
      String job,
      boolean readsKey,
      List<Map<String, Property>> inherited) {
    Stream<ConnectionUse> named =
        Stream.ofNullable(readsKey ? keys.get(ConnectionSettings.KEY) : null)
            .flatMap(
                key ->
                    values(key.value().strip(), keys, inherited)
                        .filter(ConnectionSettings::isName)
                        .map(name -> new ConnectionUse(name, job, key.origin())));
    return Stream.concat(
        named,
        keys.values().stream()
            .filter(property -> property.value().contains("${" + ConnectionParts.PREFIX))
            .flatMap(
                property ->
                    REFERENCE
                        .matcher(property.value())
                        .results()
                        .map(part -> new ConnectionUse(part.group(1), job, property.origin()))));
  }

  /**
   * Returns the value itself or, if it is one reference, the values that the files give that key.
   */
  private static Stream<String> values(
      String value, Map<String, Property> own, List<Map<String, Property>> inherited) {
    if (!value.matches("\\$\\{[\\w.]+}")) {
      return Stream.of(value);
    }
    String key = value.substring(2, value.length() - 1);
    return (own.containsKey(key) ? Stream.of(own) : inherited.stream())
        .flatMap(keys -> Stream.ofNullable(keys.get(key)))
        .map(property -> property.value().strip());
  }
}
