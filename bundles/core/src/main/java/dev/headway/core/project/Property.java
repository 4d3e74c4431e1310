package dev.headway.core.project;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * The value of a property, and where it was set.
 *
 * @param value the text as written, before substitution
 * @param origin where the value was set
 */
public record Property(String value, Location origin) {
  /** Returns the values of the properties without their origins, sorted by key. */
  public static Map<String, String> values(Map<String, Property> properties) {
    Map<String, String> values = new TreeMap<>();
    properties.forEach((key, property) -> values.put(key, property.value()));
    return values;
  }

  /** Converts plain values to properties that all have the same origin. */
  public static Map<String, Property> from(Location origin, Map<String, String> values) {
    Map<String, Property> properties = new HashMap<>();
    values.forEach((key, value) -> properties.put(key, new Property(value, origin)));
    return properties;
  }

  /** Returns whether a value has no reference and no expression, so that it is used as written. */
  public static boolean isLiteral(String value) {
    return !value.contains("${") && !value.contains("$(");
  }
}
