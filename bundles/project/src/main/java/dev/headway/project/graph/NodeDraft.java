package dev.headway.project.graph;

import dev.headway.core.project.Location;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.Property;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node from either format, before the names of its dependencies are resolved.
 *
 * @param type empty if it is missing, which has been reported
 * @param dependencies each name once, with where it was written
 */
public record NodeDraft(
    String name,
    String type,
    List<Property> dependencies,
    @Nullable Property condition,
    @Nullable String flowId,
    String directory,
    Map<String, Property> properties,
    Location location,
    @Nullable String description) {

  /** The type of a node that embeds another flow. */
  public static final String FLOW_TYPE = "flow";

  /** The name that requests use for the top flow. No node directly in that flow may have it. */
  public static final String RESERVED_NAME = "ROOT";

  NodeDefinition withParents(List<Integer> parents) {
    return new NodeDefinition(
        name,
        type,
        parents,
        condition == null ? null : condition.value().strip(),
        flowId,
        directory,
        properties,
        location,
        description);
  }
}
