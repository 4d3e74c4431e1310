package dev.headway.internal.project;

import dev.headway.core.project.Finding;
import dev.headway.core.project.ProjectDefinition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of reading a project.
 *
 * @param definition {@link ProjectDefinition#EMPTY} if there are errors
 * @param findings errors first, then by file and line
 * @param dependencies the jars that the project omits, if it is a thin archive
 * @param environment the environment of {@code headway.yaml} that the definition has, or null
 */
public record ProjectReport(
    ProjectDefinition definition,
    List<Finding> findings,
    List<JarDependency> dependencies,
    @Nullable String environment) {
  public boolean hasErrors() {
    return findings.stream().anyMatch(Finding::isError);
  }
}
