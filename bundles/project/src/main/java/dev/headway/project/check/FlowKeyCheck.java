package dev.headway.project.check;

import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import dev.headway.project.finding.Findings;
import java.util.List;

/** Finds the keys that only a whole flow can have, on a node where they would do nothing. */
public record FlowKeyCheck(ProjectDefinition project, Findings findings) {
  private static final List<String> KEYS =
      List.of("headway.queue", "headway.spread", "headway.host");

  public void check() {
    for (NodeDefinition node : project.nodes()) {
      for (String key : KEYS) {
        Property property = node.properties().get(key);
        if (property != null) {
          check(node, key, property);
        }
      }
    }
  }

  private void check(NodeDefinition node, String key, Property property) {
    boolean isJobFile = node.location().file().endsWith(".job");
    if (!isJobFile || project.runnableFlow(node.name()).isEmpty()) {
      findings.warning(
          property.origin(),
          "The key '%s' is for a whole flow, and has no effect here. Move it to %s."
              .formatted(
                  key, isJobFile ? "the job that names the flow" : "the file's top-level config"));
    }
  }
}
