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
record JobKeys(NodeDefinition job, List<Inherited> inherited) {
  /**
   * One layer of inherited properties. Its command keys are computed once, because many jobs share
   * the layer.
   */
  record Inherited(Map<String, Property> keys, List<String> commandKeys) {
    Inherited(Map<String, Property> keys) {
      this(keys, keys.keySet().stream().filter(key -> key.startsWith("command")).toList());
    }
  }

  /** Returns the properties of each of the project's jobs that has one of the given types. */
  static List<JobKeys> of(ProjectDefinition project, Set<String> types) {
    Map<Integer, List<Inherited>> fromFlows = new HashMap<>();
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
            List.of(new Inherited(flow.config()), new Inherited(flow.parameters())),
            fromFlows);
      }
    }
    Inherited shared = new Inherited(parameters);
    Map<String, List<Inherited>> fromFolders = new HashMap<>();
    List<JobKeys> jobs = new ArrayList<>();
    for (int position = 0; position < project.nodes().size(); position++) {
      NodeDefinition job = project.nodes().get(position);
      if (types.contains(job.type())) {
        List<Inherited> inherited = fromFlows.get(position);
        jobs.add(
            new JobKeys(
                job,
                inherited != null
                    ? inherited
                    : fromFolders.computeIfAbsent(
                        job.directory(),
                        folder -> List.of(new Inherited(project.inheritedIn(folder)), shared))));
      }
    }
    return jobs;
  }

  private static void collect(
      ProjectDefinition project,
      FlowDefinition flow,
      List<Inherited> inherited,
      Map<Integer, List<Inherited>> byPosition) {
    for (int position : project.members(flow)) {
      byPosition.put(position, inherited);
      NodeDefinition node = project.nodes().get(position);
      project
          .embeddedFlow(node)
          .ifPresent(
              inner -> {
                List<Inherited> inside = new ArrayList<>(inherited);
                inside.add(new Inherited(node.properties()));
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
  Set<String> withCommandKeys() {
    Set<String> keys = new TreeSet<>(job.properties().keySet());
    inherited.forEach(level -> keys.addAll(level.commandKeys()));
    return keys;
  }
}
