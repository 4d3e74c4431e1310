package dev.headway.project.keys;

import dev.headway.core.project.Property;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** The flow parameters that a project sets for itself, as {@code param.override.<key>}. */
public final class FlowParameters {
  public static final String PREFIX = "param.override.";

  private FlowParameters() {}

  /** The parameters among the properties, under their plain keys. */
  public static Map<String, Property> in(Map<String, Property> properties) {
    Map<String, Property> parameters = new LinkedHashMap<>();
    for (Map.Entry<String, Property> property : properties.entrySet()) {
      if (property.getKey().startsWith(PREFIX)) {
        parameters.put(property.getKey().substring(PREFIX.length()), property.getValue());
      }
    }
    return Collections.unmodifiableMap(parameters);
  }
}
