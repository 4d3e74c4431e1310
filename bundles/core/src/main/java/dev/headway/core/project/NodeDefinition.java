package dev.headway.core.project;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node of a flow's graph, which is either a job or an embedded flow.
 *
 * @param name the node's name
 * @param type the node's job type
 * @param parents the nodes that this node depends on, as positions in {@link
 *     ProjectDefinition#nodes}
 * @param condition the text of the node's condition, or null if it has none
 * @param flowId for an embedded flow, its key in {@link ProjectDefinition#flows}. It is null for a
 *     job
 * @param directory the folder in which the node runs and from which it inherits properties: the
 *     folder of its file in Flow 1.0, and the project's root in Flow 2.0. The root is the empty
 *     string, and no folder ends in a slash
 * @param properties the node's own properties, from its file in Flow 1.0 and from its {@code
 *     config} in Flow 2.0
 * @param location where the node is defined
 * @param description what the node is for, or null if its file does not say
 */
public record NodeDefinition(
    String name,
    String type,
    List<Integer> parents,
    @Nullable String condition,
    @Nullable String flowId,
    String directory,
    Map<String, Property> properties,
    Location location,
    @Nullable String description) {

  /** Creates a node with no description. */
  public NodeDefinition(
      String name,
      String type,
      List<Integer> parents,
      @Nullable String condition,
      @Nullable String flowId,
      String directory,
      Map<String, Property> properties,
      Location location) {
    this(name, type, parents, condition, flowId, directory, properties, location, null);
  }
}
