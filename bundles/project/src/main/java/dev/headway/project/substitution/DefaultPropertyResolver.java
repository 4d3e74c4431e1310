package dev.headway.project.substitution;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.project.Property;
import dev.headway.internal.project.PropertyResolver;
import java.time.ZonedDateTime;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.osgi.service.component.annotations.Component;

/** Expands {@code ${name}} and then {@code $(expression)}. It keeps no state between calls. */
@Component(service = PropertyResolver.class)
public final class DefaultPropertyResolver implements PropertyResolver {
  public DefaultPropertyResolver() {}

  @Override
  public Map<String, String> resolveAll(
      Map<String, Property> properties, Set<String> verbatimKeys, ZonedDateTime now)
      throws InvalidJobException {
    PropertyResolution resolution = new PropertyResolution(properties, verbatimKeys, now);
    Map<String, String> resolved = new LinkedHashMap<>();
    for (Map.Entry<String, Property> property : properties.entrySet()) {
      resolved.put(property.getKey(), resolution.resolve(property.getKey(), property.getValue()));
    }
    return resolved;
  }

  @Override
  public Optional<String> resolve(
      String key, Map<String, Property> properties, Set<String> verbatimKeys, ZonedDateTime now)
      throws InvalidJobException {
    Property property = properties.get(key);
    return property == null
        ? Optional.empty()
        : Optional.of(new PropertyResolution(properties, verbatimKeys, now).resolve(key, property));
  }
}
