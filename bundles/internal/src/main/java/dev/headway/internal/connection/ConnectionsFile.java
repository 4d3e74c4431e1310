package dev.headway.internal.connection;

import dev.headway.core.RefusedException;
import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The file in a project's directory from which a local run takes its connections. It is never
 * uploaded.
 */
public final class ConnectionsFile {
  public static final String NAME = "headway-connections.properties";

  private ConnectionsFile() {}

  /** Reads the connections from the file's properties, whose keys are such as {@code shop.url}. */
  public static List<ConnectionSettings> read(Map<String, Property> properties, Path folder) {
    Map<String, Location> names = new TreeMap<>();
    properties.forEach(
        (key, property) -> {
          if (!key.matches("[^.]+\\.(url|user|password|driver)")) {
            // The key is not quoted, because a line that lacks its key is read as one.
            throw RefusedException.invalid(
                "%s: A key must be a connection's name and one of .url, .user, .password and .driver, as in shop.url."
                    .formatted(property.origin()));
          }
          if (key.endsWith(".url") && property.value().matches("[\"'].*")) {
            throw RefusedException.invalid(
                "%s: Quotes would be a part of the value. Write the URL, the user and the password without them."
                    .formatted(property.origin()));
          }
          names.merge(
              key.substring(0, key.indexOf('.')),
              property.origin(),
              (one, other) -> key.endsWith(".url") ? other : one);
        });
    Map<String, String> values = Property.values(properties);
    List<ConnectionSettings> connections = new ArrayList<>();
    names.forEach(
        (name, origin) -> {
          String driver = values.getOrDefault(name + ".driver", "").strip();
          try {
            connections.add(
                ConnectionCheck.check(
                    new ConnectionSettings(
                        name,
                        values.getOrDefault(name + ".url", "").strip(),
                        values.getOrDefault(name + ".user", "").strip(),
                        values.getOrDefault(name + ".password", ""),
                        driver.isEmpty()
                            ? ""
                            : Stream.of(driver.split(","))
                                .map(path -> folder.resolve(path.strip()).normalize().toString())
                                .collect(Collectors.joining(",")))));
          } catch (RefusedException refusal) {
            throw RefusedException.invalid(origin + ": " + refusal.getMessage());
          }
        });
    return connections;
  }
}
