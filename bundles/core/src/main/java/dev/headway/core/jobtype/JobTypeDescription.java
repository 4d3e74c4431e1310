package dev.headway.core.jobtype;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a worker advertises about a type, so that projects can be checked without its code.
 *
 * @param isInstant its jobs have no commands, so they do not wait for a slot
 */
public record JobTypeDescription(
    String name, String summary, List<PropertyDescription> properties, boolean isInstant) {
  public JobTypeDescription {
    properties = List.copyOf(properties);
  }

  /** For a type whose jobs run commands. */
  public JobTypeDescription(String name, String summary, List<PropertyDescription> properties) {
    this(name, summary, properties, false);
  }

  /** The keys whose values reach the type exactly as they were written. */
  public Set<String> verbatimKeys() {
    return properties.stream()
        .filter(PropertyDescription::verbatim)
        .map(PropertyDescription::key)
        .collect(Collectors.toUnmodifiableSet());
  }
}
