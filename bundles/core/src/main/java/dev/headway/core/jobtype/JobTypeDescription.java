package dev.headway.core.jobtype;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The description of a job type. Workers send it to the JobTracker, so that projects can be
 * validated without loading the type's code.
 *
 * @param name the value of a job's {@code type} property that selects this type
 * @param summary one sentence that tells users what the type does
 * @param properties the job properties that the type reads
 * @param isInstant whether the type's jobs have no commands. Such jobs do not wait for a free slot
 * @param isStrict whether nothing but the described properties is read, so that any other key in a
 *     job is a mistake. An upload is then refused for such a key, unless it is a variable or one
 *     that all types share
 */
public record JobTypeDescription(
    String name,
    String summary,
    List<PropertyDescription> properties,
    boolean isInstant,
    boolean isStrict) {
  public JobTypeDescription {
    properties = List.copyOf(properties);
  }

  /**
   * Creates the description of a type that is not instant, that is, one whose jobs run commands.
   */
  public JobTypeDescription(String name, String summary, List<PropertyDescription> properties) {
    this(name, summary, properties, false);
  }

  /** Creates the description of a type that is not strict. */
  public JobTypeDescription(
      String name, String summary, List<PropertyDescription> properties, boolean isInstant) {
    this(name, summary, properties, isInstant, false);
  }

  /**
   * Returns the keys whose values are passed to the type exactly as written, without substitution.
   */
  public Set<String> verbatimKeys() {
    return properties.stream()
        .filter(PropertyDescription::verbatim)
        .map(PropertyDescription::key)
        .collect(Collectors.toUnmodifiableSet());
  }
}
