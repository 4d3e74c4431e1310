package dev.headway.internal.store;

import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.ProjectVersion;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectRules;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** Projects and their versions. The {@link ArchiveStore} serves each version's zip. */
@ProviderType
public interface ProjectStore {
  /** Empty if the name is taken, in any case. */
  Optional<Project> create(String name, String description, String user, long time);

  Optional<Project> find(String name);

  /** Also one that has been deleted, until it is purged. */
  Optional<Project> find(long id);

  List<Project> list();

  List<Project> listDeleted();

  /** Empty if the project is gone. */
  Optional<Project> describe(long projectId, String description, String user, long time);

  /** Empty if the project is gone. */
  Optional<Project> changeRules(long projectId, UnaryOperator<ProjectRules> change);

  void delete(long projectId);

  /**
   * Erases all of a deleted project but its id and its audit entries. False if it has unfinished
   * runs.
   */
  boolean purge(long projectId);

  /** Keeps the archive, then makes it the latest version. Empty if the project is gone. */
  Optional<Project> addVersion(
      long projectId, Path archive, ProjectDefinition definition, String user, long time);

  /** Also for a project that has been deleted. */
  ProjectVersion version(long projectId, int version);

  ProjectDefinition definition(long projectId, int version);

  /** Newest first. */
  List<ProjectVersion> versions(long projectId);

  /** What stands in for the own keys of nodes, by their positions in the version's definition. */
  Map<Integer, Map<String, String>> overrides(long projectId, int version);

  /** With null, the override is removed. */
  void override(
      long projectId, int version, int node, @Nullable Map<String, String> properties, String user);

  /** Who made a version's present overrides. An empty name is for one from release 0.1.0. */
  Set<String> overriders(long projectId, int version);
}
