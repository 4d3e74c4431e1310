package dev.headway.jobtracker.properties;

import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Looks up a few keys across the levels of properties, ignoring outputs and generated properties.
 */
class PropertyLookup implements PropertyPrecedence.Visitor {
  private final List<String> keys;
  private final Map<String, String> found = new HashMap<>();

  PropertyLookup(List<String> keys) {
    this.keys = keys;
  }

  @Override
  public void properties(Map<String, Property> level) {
    for (int i = 0; i < keys.size() && !level.isEmpty(); i++) {
      Property property = level.get(keys.get(i));
      if (property != null) {
        found.put(keys.get(i), property.value().strip());
      }
    }
  }

  @Override
  public void values(Map<String, String> level, Location origin) {
    for (int i = 0; i < keys.size() && !level.isEmpty(); i++) {
      String value = level.get(keys.get(i));
      if (value != null) {
        found.put(keys.get(i), value.strip());
      }
    }
  }

  /** Returns the values without surrounding whitespace. Those that are blank are left out. */
  Map<String, String> result() {
    found.values().removeIf(String::isEmpty);
    return found;
  }
}
