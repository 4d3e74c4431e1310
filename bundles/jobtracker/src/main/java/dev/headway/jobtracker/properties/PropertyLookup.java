package dev.headway.jobtracker.properties;

import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Looks up one key across the levels of properties, ignoring outputs and generated properties. */
class PropertyLookup implements PropertyPrecedence.Visitor {
  private final String key;
  private @Nullable String found;

  PropertyLookup(String key) {
    this.key = key;
  }

  @Override
  public void properties(Map<String, Property> level) {
    Property property = level.get(key);
    found = property == null ? found : property.value();
  }

  @Override
  public void values(Map<String, String> level, Location origin) {
    found = level.getOrDefault(key, found);
  }

  /** Returns the value without surrounding whitespace, or empty if it is missing or blank. */
  Optional<String> result() {
    return Optional.ofNullable(found).map(String::strip).filter(value -> !value.isEmpty());
  }
}
