package dev.headway.jobtracker.properties;

import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import dev.headway.internal.project.Secret;
import dev.headway.internal.secret.JobOutputs;
import dev.headway.internal.secret.Masks;
import java.util.HashMap;
import java.util.Map;

/** Lays levels of properties over each other, without outputs and generated keys. */
class Merge implements Precedence.Visitor {
  final Map<String, Property> merged = new HashMap<>(64);

  @Override
  public void properties(Map<String, Property> level) {
    merged.putAll(level);
  }

  @Override
  public void values(Map<String, String> level, Location origin) {
    level.forEach((key, value) -> merged.put(key, new Property(value, origin)));
  }

  /** An output that is null unsets its key, or the job would run on a default in its place. */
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
          if (isTaggedText(key, hidden) && hidden.value().contains("$")) {
            level.keySet().forEach(output -> referTo(key, hidden.value(), output));
          }
        });
  }

  /** Whether it is a hidden value that outputs hold, and not the name of one of the project's. */
  static boolean isTaggedText(String key, Property property) {
    return key.startsWith(Masks.TAG) && !property.value().contains("${" + Secret.PREFIX);
  }

  /** An output takes substitution, and a secret inside it must not. So it is put in by its name. */
  private void referTo(String tag, String secret, String output) {
    if (!JobOutputs.isMetadata(output)) {
      merged.computeIfPresent(
          output,
          (key, property) ->
              new Property(property.value().replace(secret, "${" + tag + "}"), property.origin()));
    }
  }
}
