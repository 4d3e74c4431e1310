package dev.headway.internal.project;

import dev.headway.core.project.Property;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Follows the {@code ${name}} references between properties, without resolving them. */
public final class PropertyReferenceGraph {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{([\\p{L}\\d_.]++)}");

  private PropertyReferenceGraph() {}

  public static Stream<String> in(Property property) {
    return REFERENCE.matcher(property.value()).results().map(match -> match.group(1));
  }

  /** The names that these keys refer to, directly or through other keys. */
  public static Set<String> reachedFrom(Collection<String> keys, Map<String, Property> properties) {
    Set<String> reached = new HashSet<>();
    Deque<String> unvisited = new ArrayDeque<>(keys);
    while (!unvisited.isEmpty()) {
      Stream.ofNullable(properties.get(unvisited.poll()))
          .flatMap(PropertyReferenceGraph::in)
          .filter(reached::add)
          .forEach(unvisited::add);
    }
    return reached;
  }

  /**
   * Returns the names that a job with these properties uses. The job is assumed to read every key
   * that is not a variable, and the variables that those keys refer to.
   *
   * @param variables the names that any property of the job's flow refers to
   */
  public static Set<String> usedBy(Map<String, Property> properties, Set<String> variables) {
    return reachedFrom(
        properties.keySet().stream()
            .filter(name -> !variables.contains(name) || name.startsWith("env."))
            .toList(),
        properties);
  }
}
