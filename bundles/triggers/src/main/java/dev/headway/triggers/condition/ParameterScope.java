package dev.headway.triggers.condition;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.project.Location;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import dev.headway.core.project.TriggerDefinition;
import dev.headway.core.run.Occasion;
import dev.headway.internal.project.PropertyResolver;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.secret.SecretKeys;
import java.time.Clock;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The values that the parameters of a flow's conditions can reference. */
public record ParameterScope(
    Map<String, String> values, Set<String> verbatimKeys, Occasion occasion, Clock clock) {
  /** Builds the scope from the flow's config, overridden by the parameters that its runs get. */
  public static ParameterScope of(
      ProjectDefinition project, String flow, RunOptions options, Occasion occasion, Clock clock) {
    Map<String, String> values = new HashMap<>();
    project
        .runnableFlow(flow)
        .ifPresent(
            found -> {
              values.putAll(project.settingsOf(found));
              values.putAll(Property.values(found.parameters()));
            });
    values.putAll(options.parameters());
    return new ParameterScope(values, SecretKeys.verbatimIn(options.parameters()), occasion, clock);
  }

  /** Builds a scope for the current time, for validation before there is any tick. */
  public static ParameterScope atCurrentTime(
      ProjectDefinition project, String flow, RunOptions options, Clock clock) {
    return of(project, flow, options, Occasion.manual(clock.millis(), clock.getZone()), clock);
  }

  /**
   * Resolves one parameter, which can also reference the condition's other parameters. A reference
   * to its own name means the flow's key of that name, so that {@code path: ${path}} works.
   */
  String resolve(PropertyResolver resolver, TriggerDefinition.Dependency dependency, String key)
      throws InvalidJobException {
    Location origin = Location.of("the condition " + dependency.name());
    Map<String, Property> properties = Property.from(Location.of("the flow's config"), values);
    dependency
        .parameters()
        .forEach(
            (other, value) -> {
              if (!other.equals(key) && !value.contains("${" + other + "}")) {
                properties.put(other, new Property(value, origin));
              }
            });
    properties.putAll(Property.from(Location.GENERATED, occasion.properties()));
    properties.put(
        "params." + key, new Property(dependency.parameters().getOrDefault(key, ""), origin));
    return resolver
        .resolve(
            "params." + key,
            properties,
            verbatimKeys,
            ZonedDateTime.now(clock.withZone(ZoneId.of(occasion.zone()))))
        .orElseThrow();
  }
}
