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
 * All that one version of a project defines. It is stored with the version, so that a later reader
 * cannot change what an old run means.
 *
 * @param flows by id, embedded ones included
 * @param directories for Flow 1.0, what the {@code .properties} files directly in each folder set
 */
public record ProjectDefinition(
    List<NodeDefinition> nodes,
    Map<String, FlowDefinition> flows,
    Map<String, Map<String, Property>> directories) {

  public static final ProjectDefinition EMPTY =
      new ProjectDefinition(List.of(), Map.of(), Map.of());

  /** The names of the flows that can be run, sorted. */
  public List<String> runnableFlows() {
    return flows.values().stream()
        .filter(FlowDefinition::runnable)
        .map(FlowDefinition::id)
        .sorted()
        .toList();
  }

  public Optional<FlowDefinition> runnableFlow(String name) {
    return Optional.ofNullable(flows.get(name)).filter(FlowDefinition::runnable);
  }

  /** The flow that a node stands for, unless it is a job. */
  public Optional<FlowDefinition> embeddedFlow(NodeDefinition node) {
    return Optional.ofNullable(node.flowId()).map(flows::get);
  }

  /** The positions in {@link #nodes} of a flow's own nodes, ascending. */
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

  /** What a job in the folder inherits from it and from those above it. The deeper wins. */
  public Map<String, Property> inheritedIn(String directory) {
    Map<String, Property> inherited = new HashMap<>();
    foldersAbove(directory).forEach(inherited::putAll);
    return inherited;
  }

  /** What the root sets, and then each folder down to this one. */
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
   * What a flow's files say about the flow as a whole: its top-level config, or in Flow 1.0 the
   * keys of the job that names it.
   */
  public Map<String, String> settingsOf(FlowDefinition flow) {
    Map<String, Property> properties = new HashMap<>(flow.config());
    for (int position : flow.endNodes()) {
      NodeDefinition node = nodes.get(position);
      if (node.name().equals(flow.id()) && node.location().file().endsWith(".job")) {
        properties.putAll(inheritedIn(node.directory()));
        properties.putAll(node.properties());
      }
    }
    return Property.values(properties);
  }
}
