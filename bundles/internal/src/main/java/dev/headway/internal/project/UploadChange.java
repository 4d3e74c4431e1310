package dev.headway.internal.project;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Something that an upload would change.
 *
 * @param name the flow, the file or the schedule that it concerns
 */
public record UploadChange(Kind kind, String name) {

  /** Only a schedule can be paused or resumed. */
  public enum Kind {
    ADDED,
    CHANGED,
    REMOVED,
    PAUSED,
    RESUMED
  }

  /** Compares the things of two versions by name, and returns the changes sorted by name. */
  public static <T> List<UploadChange> between(Map<String, T> before, Map<String, T> after) {
    return Stream.concat(before.keySet().stream(), after.keySet().stream())
        .distinct()
        .sorted()
        .filter(name -> !Objects.equals(before.get(name), after.get(name)))
        .map(
            name ->
                new UploadChange(
                    !before.containsKey(name)
                        ? Kind.ADDED
                        : after.containsKey(name) ? Kind.CHANGED : Kind.REMOVED,
                    name))
        .toList();
  }
}
