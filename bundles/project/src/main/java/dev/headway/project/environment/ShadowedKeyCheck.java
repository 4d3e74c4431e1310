package dev.headway.project.environment;

import static dev.headway.project.text.MessageText.quote;

import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import dev.headway.project.finding.Findings;
import dev.headway.project.keys.KnownKeys;

/** Finds the nodes that keep a value of their own for a variable that the environment sets. */
public record ShadowedKeyCheck(KnownKeys known, Findings findings) {

  public void check(ProjectDefinition project, ProjectSettings settings) {
    if (settings.ofEnvironment().isEmpty()) {
      return;
    }
    for (NodeDefinition node : project.nodes()) {
      node.properties()
          .forEach(
              (key, own) -> {
                Property shared = settings.ofEnvironment().get(key);
                // A key such as retries is often meant to differ for one job.
                if (shared != null && !shared.value().equals(own.value()) && !known.isRead(key)) {
                  findings.warning(
                      own.origin(),
                      "%s sets %s itself, so the environment %s does not change it there. Remove this key, or rename it."
                          .formatted(quote(node.name()), quote(key), settings.environment()));
                }
              });
    }
  }
}
