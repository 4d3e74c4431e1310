package dev.headway.jobtracker.properties;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.project.Property;
import dev.headway.internal.project.PropertyResolver;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Properties that the JobTracker reads itself. Each is resolved on demand, so an error in one does
 * not affect the others.
 */
public record LazyProperties(
    Map<String, Property> properties,
    Set<String> verbatimKeys,
    PropertyResolver resolver,
    ZonedDateTime time) {
  /**
   * Returns the resolved value without surrounding whitespace, or empty if it is missing or blank.
   */
  public Optional<String> get(String key) throws InvalidJobException {
    return properties.containsKey(key)
        ? resolver
            .resolve(key, properties, verbatimKeys, time)
            .map(String::strip)
            .filter(value -> !value.isEmpty())
        : Optional.empty();
  }
}
