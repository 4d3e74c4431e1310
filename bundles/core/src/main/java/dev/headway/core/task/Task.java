package dev.headway.core.task;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * One piece of a {@link Stage}.
 *
 * @param label what people are shown
 * @param properties added to the job's, with no substitution
 * @param hosts those that it prefers, as for having its data
 */
public record Task(String label, Map<String, String> properties, List<String> hosts) {
  /** Users' code can write plans, and must not be able to set such keys as user.to.proxy. */
  private static final Pattern KEY =
      Pattern.compile("headway\\.task\\..+|headway\\.item.*|env\\.HEADWAY_ITEM\\w*");

  public Task {
    label = requireNonNullElse(label, "");
    properties = Map.copyOf(requireNonNullElse(properties, Map.of()));
    hosts = List.copyOf(requireNonNullElse(hosts, List.of()));
    Plan.require(
        properties.keySet().stream().allMatch(KEY.asMatchPredicate()),
        "The keys of a task's properties must start with 'headway.task.'.");
  }
}
