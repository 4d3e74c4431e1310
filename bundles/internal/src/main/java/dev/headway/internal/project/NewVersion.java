package dev.headway.internal.project;

import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.ProjectVersion;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A zip that has passed its checks, with what is stored beside it.
 *
 * @param environment the environment that the definition was read with, or null
 * @param commit null if it is unknown
 */
public record NewVersion(
    Path archive,
    ProjectDefinition definition,
    @Nullable String environment,
    ProjectVersion.@Nullable Commit commit) {

  /** Creates a version with no environment and no known commit. */
  public NewVersion(Path archive, ProjectDefinition definition) {
    this(archive, definition, null, null);
  }
}
