package dev.headway.internal.project;

import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The names that a flow's files refer to as {@code ${name}}, and which jobs use them. */
public final class FlowVariables {

  private final ProjectDefinition project;
  private final FlowDefinition flow;
  private final Map<String, Set<String>> verbatimKeys = new HashMap<>();
  private final List<FlowNode> jobs;
  private final Set<String> names = new HashSet<>();

  /** The job types say which keys are not substituted, and so refer to nothing. */
  public FlowVariables(
      ProjectDefinition project, FlowDefinition flow, Collection<JobTypeDescription> jobTypes) {
    this.project = project;
    this.flow = flow;
    jobTypes.forEach(type -> verbatimKeys.put(type.name(), type.verbatimKeys()));
    this.jobs = FlowNode.allIn(project, flow).values().stream().filter(FlowNode::isJob).toList();
    jobs.stream()
        .flatMap(job -> propertiesOf(job).values().stream())
        .flatMap(PropertyReferenceGraph::in)
        .forEach(names::add);
  }

  public boolean contains(String name) {
    return names.contains(name);
  }

  /** Returns the names that a job uses and that a flow parameter can set for it. */
  public Set<String> usedBy(FlowNode job) {
    Set<String> used = PropertyReferenceGraph.usedBy(propertiesOf(job), names);
    job.withEnclosing().forEach(node -> used.removeAll(node.definition().properties().keySet()));
    return used;
  }

  /**
   * Returns the names that some job uses and that a flow parameter can set, sorted. Each has the
   * value that the first such job inherits, if it inherits one.
   */
  public Map<String, Optional<Property>> settable() {
    Map<String, Optional<Property>> values = new TreeMap<>();
    for (FlowNode job : jobs) {
      Map<String, Property> inherited = inheritedBy(job);
      usedBy(job)
          .forEach(name -> values.putIfAbsent(name, Optional.ofNullable(inherited.get(name))));
    }
    return values;
  }

  private Map<String, Property> inheritedBy(FlowNode job) {
    Map<String, Property> properties = project.inheritedIn(job.definition().directory());
    properties.putAll(flow.config());
    properties.putAll(flow.parameters());
    return properties;
  }

  private Map<String, Property> propertiesOf(FlowNode job) {
    Map<String, Property> properties = new HashMap<>();
    job.withEnclosing()
        .forEach(node -> node.definition().properties().forEach(properties::putIfAbsent));
    inheritedBy(job).forEach(properties::putIfAbsent);
    properties.keySet().removeAll(verbatimKeys.getOrDefault(job.definition().type(), Set.of()));
    return properties;
  }
}
