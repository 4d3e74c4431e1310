package dev.headway.jobtracker.properties;

import dev.headway.core.project.Property;
import dev.headway.internal.project.ControlKey;
import dev.headway.internal.project.PropertyReferenceGraph;
import dev.headway.internal.project.Secret;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Handles the properties that configure notices about a run or a job. A job inherits these
 * properties, but never needs them itself.
 */
final class NoticeKeys {
  private NoticeKeys() {}

  /**
   * Removes the properties that only notices use and that reference a secret which is not set. The
   * notice then fails, but the job does not.
   *
   * @param secrets the names of the secrets that are set
   */
  static void removeUnresolvable(Map<String, Property> properties, Set<String> secrets) {
    List<String> notices =
        properties.keySet().stream().filter(ControlKey::isNotificationKey).toList();
    if (notices.isEmpty()) {
      return;
    }
    Set<String> ofNotices = PropertyReferenceGraph.reachedFrom(notices, properties);
    ofNotices.removeIf(key -> key.startsWith("env."));
    ofNotices.addAll(notices);
    ofNotices.removeAll(
        PropertyReferenceGraph.reachedFrom(
            properties.keySet().stream().filter(key -> !ofNotices.contains(key)).toList(),
            properties));
    Predicate<String> isMissingSecret =
        name ->
            name.startsWith(Secret.PREFIX)
                && !properties.containsKey(name)
                && !secrets.contains(name.substring(Secret.PREFIX.length()));
    ofNotices.stream()
        .filter(
            key ->
                PropertyReferenceGraph.reachedFrom(List.of(key), properties).stream()
                    .anyMatch(isMissingSecret))
        .toList()
        .forEach(properties::remove);
  }
}
