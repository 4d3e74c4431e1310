package dev.headway.jobtracker.properties;

import static java.util.Objects.requireNonNull;

import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import dev.headway.internal.project.PropertyReferenceGraph;
import dev.headway.internal.project.Secret;
import dev.headway.internal.secret.JobOutputs;
import dev.headway.internal.secret.Masks;
import dev.headway.jobtracker.run.Run;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Merges the levels of properties so that later levels win. Outputs and generated properties are
 * left out unless a subclass adds them.
 */
class PropertyMerge implements PropertyPrecedence.Visitor {
  private static final String DATA_SUFFIX = " (data)";

  final Map<String, Property> merged = new HashMap<>(64);

  /** The outputs that are data and that no later level has replaced. Empty stands for null. */
  private final Map<String, Optional<Property>> data = new HashMap<>();

  /** The names of data that a level after that data refers to. */
  private final Set<String> referencedLater = new HashSet<>();

  @Override
  public void properties(Map<String, Property> level) {
    merged.putAll(level);
    data.keySet().removeIf(level::containsKey);
    if (!data.isEmpty()) {
      noteReferences(level.values().stream());
    }
  }

  @Override
  public void values(Map<String, String> level, Location origin) {
    level.forEach((key, value) -> merged.put(key, new Property(value, origin)));
    data.keySet().removeIf(level::containsKey);
    if (!data.isEmpty()) {
      noteReferences(level.keySet().stream().map(merged::get));
    }
  }

  private void noteReferences(Stream<Property> level) {
    level
        .flatMap(PropertyReferenceGraph::in)
        .filter(data::containsKey)
        .forEach(referencedLater::add);
  }

  /**
   * Merges the outputs of parent jobs. A null output removes its key; otherwise the job would
   * silently run with a default value.
   */
  void outputs(Map<String, Property> outputs) {
    Map<String, Property> level = outputs.isEmpty() ? outputs : withoutData(outputs);
    level.keySet().forEach(key -> JobOutputs.markedAsNull(key).ifPresent(merged::remove));
    level.forEach(
        (key, value) -> {
          if (JobOutputs.markedAsNull(key).isEmpty()) {
            merged.put(key, value);
          }
        });
    level.forEach(
        (key, hidden) -> {
          if (isTaggedSecret(key, hidden) && hidden.value().contains("$")) {
            level.keySet().forEach(output -> replaceWithReference(key, hidden.value(), output));
          }
        });
  }

  /** Sets the outputs that are data aside, and returns the others. */
  private Map<String, Property> withoutData(Map<String, Property> outputs) {
    data.keySet()
        .removeIf(
            key -> outputs.containsKey(key) || outputs.containsKey(JobOutputs.nullMarker(key)));
    Map<String, Property> others = new HashMap<>(outputs);
    outputs
        .keySet()
        .forEach(
            marker ->
                JobOutputs.markedAsData(marker)
                    .ifPresent(
                        key -> {
                          Optional<Property> value = Optional.ofNullable(others.remove(key));
                          others.remove(JobOutputs.nullMarker(key));
                          others.remove(marker);
                          data.put(
                              key,
                              value.map(
                                  output ->
                                      new Property(
                                          output.value(),
                                          Location.of(output.origin().file() + DATA_SUFFIX))));
                        }));
    return others;
  }

  /**
   * Adds the outputs that are data and that some property refers to. Call it after the last level.
   */
  void addReferencedData() {
    if (data.isEmpty()) {
      return;
    }
    merged.values().stream()
        .flatMap(PropertyReferenceGraph::in)
        .filter(data::containsKey)
        .distinct()
        .toList()
        .forEach(this::addData);
  }

  /**
   * A database or a service chooses the names of data, so data never replaces a key. The levels
   * before it can only mean that key. In a later level the name is ambiguous, and fails the job.
   */
  private void addData(String key) {
    Optional<Property> value = requireNonNull(data.get(key));
    Property other = merged.get(key);
    if (other == null) {
      value.ifPresent(output -> merged.put(key, output));
    } else if (referencedLater.contains(key)
        && !other.origin().equals(Location.GENERATED)
        && !value.map(Property::value).equals(Optional.of(other.value()))) {
      merged.remove(key);
      merged.put(
          JobOutputs.clashMarker(key), new Property(other.origin().toString(), Location.GENERATED));
    }
  }

  static boolean isData(Property property) {
    return Run.isOutput(property) && property.origin().file().endsWith(DATA_SUFFIX);
  }

  /**
   * Returns whether the property is a literal secret value that outputs contain, as opposed to a
   * reference to one of the project's secrets.
   */
  static boolean isTaggedSecret(String key, Property property) {
    return key.startsWith(Masks.TAG_PREFIX) && !property.value().contains("${" + Secret.PREFIX);
  }

  /**
   * Replaces a secret inside an output with a reference to its tag. Outputs undergo substitution,
   * and the secret's text must not.
   */
  private void replaceWithReference(String tag, String secret, String output) {
    if (!JobOutputs.isMetadata(output)) {
      merged.computeIfPresent(
          output,
          (key, property) ->
              new Property(property.value().replace(secret, "${" + tag + "}"), property.origin()));
    }
  }
}
