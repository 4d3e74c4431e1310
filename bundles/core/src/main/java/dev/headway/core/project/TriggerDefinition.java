package dev.headway.core.project;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The {@code trigger} of a Flow 2.0 flow.
 *
 * @param maxWaitMinutes how long a tick waits for the dependencies; 0 if the file does not say
 * @param origins null in a version that was stored without them
 */
public record TriggerDefinition(
    String cron, long maxWaitMinutes, List<Dependency> dependencies, @Nullable Origins origins) {
  /** Something that must happen before a tick starts its run. */
  public record Dependency(String name, String type, Map<String, String> parameters) {}

  /**
   * Where a trigger's values were written.
   *
   * @param types by the dependency's name
   * @param parameters by the dependency's name, and then by key
   */
  public record Origins(
      Location cron, Map<String, Location> types, Map<String, Map<String, Location>> parameters) {}

  /** With no origins. */
  public TriggerDefinition(String cron, long maxWaitMinutes, List<Dependency> dependencies) {
    this(cron, maxWaitMinutes, dependencies, null);
  }

  public Location cronOrigin() {
    return origins == null ? Location.of("the trigger") : origins.cron();
  }

  /** Where a dependency's parameter was written; or its type, if it has no such parameter. */
  public Location originOf(Dependency dependency, String parameter) {
    if (origins == null) {
      return cronOrigin();
    }
    return origins
        .parameters()
        .getOrDefault(dependency.name(), Map.of())
        .getOrDefault(parameter, origins.types().getOrDefault(dependency.name(), origins.cron()));
  }
}
