package dev.headway.core.project;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Everything that one version of a project defines. It is stored with the version, so that a change
 * to the parser in a later release cannot change the meaning of an old run.
 *
 * @param nodes all the jobs and embedded flows of the project. Other types refer to them by their
 *     positions in this list
 * @param flows all the flows by id, including embedded flows
 * @param directories for Flow 1.0, the properties that the {@code .properties} files directly in
 *     each folder set, by the folder's path. Those of the root include the project's defaults
 */
public record ProjectDefinition(
    List<NodeDefinition> nodes,
    Map<String, FlowDefinition> flows,
    Map<String, Map<String, Property>> directories) {

  /** A project with no nodes and no flows. */
  public static final ProjectDefinition EMPTY =
      new ProjectDefinition(List.of(), Map.of(), Map.of());

  /** Returns the names of the flows that can be run, in sorted order. */
  public List<String> runnableFlows() {
    return flows.values().stream()
        .filter(FlowDefinition::runnable)
        .map(FlowDefinition::id)
        .sorted()
        .toList();
  }

  /** Returns the named flow, or empty if it does not exist or cannot be run by itself. */
  public Optional<FlowDefinition> runnableFlow(String name) {
    return Optional.ofNullable(flows.get(name)).filter(FlowDefinition::runnable);
  }

  /** Returns the flow that a node embeds, or empty if the node is a job. */
  public Optional<FlowDefinition> embeddedFlow(NodeDefinition node) {
    return Optional.ofNullable(node.flowId()).map(flows::get);
  }

  /**
   * Returns the positions in {@link #nodes} of all the nodes of a flow, in ascending order. The
   * nodes inside its embedded flows are not included.
   */
  public int[] members(FlowDefinition flow) {
    Set<Integer> members = new HashSet<>(flow.endNodes());
    Deque<Integer> unvisited = new ArrayDeque<>(members);
    while (!unvisited.isEmpty()) {
      for (Integer parent : nodes.get(unvisited.pop()).parents()) {
        if (members.add(parent)) {
          unvisited.push(parent);
        }
      }
    }
    return members.stream().mapToInt(Integer::intValue).sorted().toArray();
  }

  /**
   * Returns the properties that a job inherits from the given folder and the folders above it. A
   * deeper folder overrides a higher one.
   */
  public Map<String, Property> inheritedIn(String directory) {
    Map<String, Property> inherited = new HashMap<>();
    foldersAbove(directory).forEach(inherited::putAll);
    return inherited;
  }

  /**
   * Returns the properties of each folder on the path from the project's root to the given folder,
   * with the root first.
   */
  public List<Map<String, Property>> foldersAbove(String directory) {
    List<Map<String, Property>> levels = new ArrayList<>();
    levels.add(directories.getOrDefault("", Map.of()));
    String path = directory + "/";
    for (int slash = path.indexOf('/', 1); slash > 0; slash = path.indexOf('/', slash + 1)) {
      levels.add(directories.getOrDefault(path.substring(0, slash), Map.of()));
    }
    return levels;
  }

  /**
   * Returns the settings of a flow as a whole. In Flow 2.0 these are its top-level {@code config}.
   * In Flow 1.0 they are the properties, including inherited ones, of the job that the flow is
   * named after.
   */
  public Map<String, String> settingsOf(FlowDefinition flow) {
    Map<String, Property> properties = new HashMap<>(flow.config());
    for (int position : flow.endNodes()) {
      NodeDefinition node = nodes.get(position);
      if (node.name().equals(flow.id()) && node.location().file().endsWith(".job")) {
        inheritedIn(node.directory()).forEach(properties::putIfAbsent);
        properties.putAll(node.properties());
      }
    }
    return Property.values(properties);
  }
}
