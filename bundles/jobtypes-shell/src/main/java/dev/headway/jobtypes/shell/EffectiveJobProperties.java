package dev.headway.jobtypes.shell;

import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The properties that a project's files give one job, including inherited ones.
 *
 * @param inherited the layers of inherited properties, from the lowest precedence to the highest.
 *     Many jobs share the same layer objects
 */
record EffectiveJobProperties(NodeDefinition job, List<InheritedLayer> inherited) {
  /**
   * One layer of inherited properties. Its command keys are computed once, because many jobs share
   * the layer.
   */
  record InheritedLayer(Map<String, Property> keys, List<String> commandKeys) {
    InheritedLayer(Map<String, Property> keys) {
      this(keys, keys.keySet().stream().filter(key -> key.startsWith("command")).toList());
    }
  }

  /** Returns the properties of each of the project's jobs that has one of the given types. */
  static List<EffectiveJobProperties> of(ProjectDefinition project, Set<String> types) {
    Map<Integer, List<InheritedLayer>> fromFlows = new HashMap<>();
    Map<String, Property> parameters = Map.of();
    for (FlowDefinition flow : project.flows().values()) {
      if (!flow.runnable()) {
        continue;
      }
      if (project.nodes().get(flow.endNodes().get(0)).location().file().endsWith(".job")) {
        // All the Flow 1.0 flows of a project have the same parameters.
        parameters = flow.parameters();
      } else {
        collect(
            project,
            flow,
            List.of(new InheritedLayer(flow.config()), new InheritedLayer(flow.parameters())),
            fromFlows);
      }
    }
    InheritedLayer shared = new InheritedLayer(parameters);
    Map<String, List<InheritedLayer>> fromFolders = new HashMap<>();
    List<EffectiveJobProperties> jobs = new ArrayList<>();
    for (int position = 0; position < project.nodes().size(); position++) {
      NodeDefinition job = project.nodes().get(position);
      if (types.contains(job.type())) {
        List<InheritedLayer> inherited = fromFlows.get(position);
        jobs.add(
            new EffectiveJobProperties(
                job,
                inherited != null
                    ? inherited
                    : fromFolders.computeIfAbsent(
                        job.directory(),
                        folder ->
                            List.of(new InheritedLayer(project.inheritedIn(folder)), shared))));
      }
    }
    return jobs;
  }

  private static void collect(
      ProjectDefinition project,
      FlowDefinition flow,
      List<InheritedLayer> inherited,
      Map<Integer, List<InheritedLayer>> byPosition) {
    for (int position : project.members(flow)) {
      byPosition.put(position, inherited);
      NodeDefinition node = project.nodes().get(position);
      project
          .embeddedFlow(node)
          .ifPresent(
              inner -> {
                List<InheritedLayer> inside = new ArrayList<>(inherited);
                inside.add(new InheritedLayer(node.properties()));
                collect(project, inner, inside, byPosition);
              });
    }
  }

  @Nullable Property get(String key) {
    Property property = job.properties().get(key);
    for (int level = inherited.size() - 1; property == null && level >= 0; level--) {
      property = inherited.get(level).keys().get(key);
    }
    return property;
  }

  /** Returns the job's own keys, and the inherited keys that start with "command". */
  Set<String> candidateCommandKeys() {
    Set<String> keys = new TreeSet<>(job.properties().keySet());
    inherited.forEach(level -> keys.addAll(level.commandKeys()));
    return keys;
  }
}
