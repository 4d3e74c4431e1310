package dev.headway.jobtracker.properties;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.project.Property;
import dev.headway.internal.project.PropertyResolver;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Properties that the JobTracker reads itself. Each is resolved when asked for, whatever is wrong
 * with the others.
 */
public record Values(
    Map<String, Property> properties,
    Set<String> verbatimKeys,
    PropertyResolver resolver,
    ZonedDateTime time) {
  /** Without the spaces around it; empty if it is missing or blank. */
  public Optional<String> get(String key) throws InvalidJobException {
    return properties.containsKey(key)
        ? resolver
            .resolve(key, properties, verbatimKeys, time)
            .map(String::strip)
            .filter(value -> !value.isEmpty())
        : Optional.empty();
  }
}
