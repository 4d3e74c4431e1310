package dev.headway.jobtracker.fake;

import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.Location;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A compact description of a job or a flow, from which a test builds a project. */
public record NodeSpec(
    String name,
    String type,
    List<String> parents,
    @Nullable String condition,
    Map<String, String> properties,
    List<NodeSpec> nodes) {
  private static final Location ORIGIN = Location.of("sketch.flow");

  public static NodeSpec job(String name, String... parents) {
    return new NodeSpec(name, "command", List.of(parents), null, Map.of(), List.of());
  }

  public static NodeSpec flow(String name, NodeSpec... nodes) {
    return flow(name, List.of(nodes));
  }

  public static NodeSpec flow(String name, List<NodeSpec> nodes) {
    return new NodeSpec(name, "flow", List.of(), null, Map.of(), nodes);
  }

  public NodeSpec after(String... names) {
    return new NodeSpec(name, type, List.of(names), condition, properties, nodes);
  }

  public NodeSpec when(String text) {
    return new NodeSpec(name, type, parents, text, properties, nodes);
  }

  public NodeSpec ofType(String other) {
    return new NodeSpec(name, other, parents, condition, properties, nodes);
  }

  public NodeSpec with(String key, String value) {
    Map<String, String> more = new TreeMap<>(properties);
    more.put(key, value);
    return new NodeSpec(name, type, parents, condition, more, nodes);
  }

  public boolean isFlow() {
    return type.equals("flow");
  }

  /** Returns a project whose only runnable flow is this one. */
  public ProjectDefinition toProject() {
    List<NodeDefinition> definitions = new ArrayList<>();
    Map<String, FlowDefinition> flows = new HashMap<>();
    define(name, true, definitions, flows);
    return new ProjectDefinition(definitions, flows, Map.of());
  }

  private void define(
      String id, boolean top, List<NodeDefinition> definitions, Map<String, FlowDefinition> flows) {
    Map<String, Integer> positions = new LinkedHashMap<>();
    nodes.forEach(node -> positions.put(node.name, definitions.size() + positions.size()));
    Set<Integer> ends = new LinkedHashSet<>(positions.values());
    for (NodeSpec node : nodes) {
      List<Integer> parentPositions = node.parents.stream().map(positions::get).toList();
      parentPositions.forEach(ends::remove);
      definitions.add(
          new NodeDefinition(
              node.name,
              node.type,
              parentPositions,
              node.condition,
              node.isFlow() ? id + ":" + node.name : null,
              "",
              node.propertiesWithOrigin(),
              ORIGIN));
    }
    flows.put(
        id,
        new FlowDefinition(
            id, top, List.copyOf(ends), top ? propertiesWithOrigin() : Map.of(), Map.of(), null));
    nodes.stream()
        .filter(NodeSpec::isFlow)
        .forEach(inner -> inner.define(id + ":" + inner.name, false, definitions, flows));
  }

  private Map<String, Property> propertiesWithOrigin() {
    Map<String, Property> located = new HashMap<>();
    properties.forEach((key, value) -> located.put(key, new Property(value, ORIGIN)));
    return located;
  }
}
