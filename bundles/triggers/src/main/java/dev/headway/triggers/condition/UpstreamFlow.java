package dev.headway.triggers.condition;

import dev.headway.core.project.ProjectDefinition;
import dev.headway.internal.project.ProjectCatalog;
import java.util.Optional;

/**
 * A flow that another flow waits for.
 *
 * @param project the flow's project, or empty if that is the waiting flow's own project
 */
public record UpstreamFlow(Optional<String> project, String flow) {
  public boolean isIn(String candidate, String ofWaitingFlow) {
    return project.orElse(ofWaitingFlow).equalsIgnoreCase(candidate);
  }

  /** Names the project or flow if it does not exist, as in "the flow shop/orders". */
  public Optional<String> describeIfMissing(ProjectCatalog catalog, String waitingProject) {
    String name = project.orElse(waitingProject);
    return catalog
        .find(name)
        .map(found -> describeIfMissingIn(found.name(), catalog.definition(found)))
        .orElse(Optional.of("the project " + name));
  }

  public Optional<String> describeIfMissingIn(String name, ProjectDefinition definition) {
    return definition.runnableFlow(flow).isPresent()
        ? Optional.empty()
        : Optional.of("the flow " + name + "/" + flow);
  }
}
