package dev.headway.project.environment;

import dev.headway.core.project.Property;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a project's {@code headway.yaml} gives its flows.
 *
 * @param defaults the keys that every other file of the project overrides
 * @param environment the name of the chosen environment, or null if there is none
 * @param ofEnvironment that environment's keys, which override the defaults and a flow's config
 * @param environments the keys of every environment, by name
 */
public record ProjectSettings(
    Map<String, Property> defaults,
    @Nullable String environment,
    Map<String, Property> ofEnvironment,
    Map<String, Map<String, Property>> environments) {

  public static final ProjectSettings NONE =
      new ProjectSettings(Map.of(), null, Map.of(), Map.of());

  /** Returns a flow's own keys, with the defaults beneath them and the environment on top. */
  public Map<String, Property> around(Map<String, Property> own) {
    Map<String, Property> merged = new LinkedHashMap<>(defaults);
    merged.putAll(own);
    merged.putAll(ofEnvironment);
    return merged;
  }

  /** Returns the number of keys that each flow gets a copy of. */
  public int size() {
    return defaults.size() + ofEnvironment.size();
  }
}
