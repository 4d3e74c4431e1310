package dev.headway.jobtracker.properties;

import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import dev.headway.internal.project.Secret;
import dev.headway.internal.secret.JobOutputs;
import dev.headway.internal.secret.Masks;
import java.util.HashMap;
import java.util.Map;

/**
 * Merges the levels of properties so that later levels win. Outputs and generated properties are
 * left out unless a subclass adds them.
 */
class PropertyMerge implements PropertyPrecedence.Visitor {
  final Map<String, Property> merged = new HashMap<>(64);

  @Override
  public void properties(Map<String, Property> level) {
    merged.putAll(level);
  }

  @Override
  public void values(Map<String, String> level, Location origin) {
    level.forEach((key, value) -> merged.put(key, new Property(value, origin)));
  }

  /**
   * Merges the outputs of parent jobs. A null output removes its key; otherwise the job would
   * silently run with a default value.
   */
  void outputs(Map<String, Property> level) {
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
