package dev.headway.internal.store;

import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.ProjectVersion;
import dev.headway.internal.project.NewVersion;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectRules;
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
  /** Creates a project. Empty if the name is taken, ignoring case. */
  Optional<Project> create(String name, String description, String user, long time);

  Optional<Project> find(String name);

  /** Also finds a project that has been deleted, until it is purged. */
  Optional<Project> find(long id);

  List<Project> list();

  List<Project> listDeleted();

  /** Changes a project's description. Empty if the project no longer exists. */
  Optional<Project> describe(long projectId, String description, String user, long time);

  /** Changes a project's rules. Empty if the project no longer exists. */
  Optional<Project> changeRules(long projectId, UnaryOperator<ProjectRules> change);

  void delete(long projectId);

  /**
   * Erases everything of a deleted project except its id and its audit entries. Returns false if it
   * has unfinished runs.
   */
  boolean purge(long projectId);

  /**
   * Stores the archive, and then makes it the latest version. Empty if the project no longer
   * exists.
   */
  Optional<Project> addVersion(long projectId, NewVersion version, String user, long time);

  /** Returns a version, even if the project has been deleted. */
  ProjectVersion version(long projectId, int version);

  ProjectDefinition definition(long projectId, int version);

  /** Returns a project's versions, newest first. */
  List<ProjectVersion> versions(long projectId);

  /**
   * Returns the overrides of nodes' own properties, by the nodes' positions in the version's
   * definition.
   */
  Map<Integer, Map<String, String>> overrides(long projectId, int version);

  /** Sets an override, or removes it if {@code properties} is null. */
  void override(
      long projectId, int version, int node, @Nullable Map<String, String> properties, String user);

  /**
   * Returns the users who made a version's current overrides. The name is empty for an override
   * that release 0.1.0 stored.
   */
  Set<String> overriders(long projectId, int version);
}
