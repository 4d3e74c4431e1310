package dev.headway.core.task;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * One unit of work in a {@link Stage}.
 *
 * @param label the text that identifies the task to users
 * @param properties properties that are added to the job's, without substitution. A job type's keys
 *     must start with {@code headway.task.}
 * @param hosts the hosts on which the task would preferably run, for example because its data is
 *     there
 */
public record Task(String label, Map<String, String> properties, List<String> hosts) {
  /**
   * The keys that a task may set. Users' code can submit plans, and must not be able to set keys
   * such as user.to.proxy.
   */
  private static final Pattern KEY =
      Pattern.compile("headway\\.task\\..+|headway\\.item.*|env\\.HEADWAY_ITEM\\w*");

  /** Validates the keys of the properties. A null component is read as empty. */
  public Task {
    label = requireNonNullElse(label, "");
    properties = Map.copyOf(requireNonNullElse(properties, Map.of()));
    hosts = List.copyOf(requireNonNullElse(hosts, List.of()));
    Plan.require(
        properties.keySet().stream().allMatch(KEY.asMatchPredicate()),
        "The keys of a task's properties must start with 'headway.task.'.");
  }
}
