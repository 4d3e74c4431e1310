package dev.headway.internal.project;

import dev.headway.core.project.Finding;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.ProjectVersion;
import dev.headway.internal.secret.Masks;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The projects that a JobTracker knows. Names are not case-sensitive. A change is on disk when its
 * call returns, and a request that cannot be met throws {@link RefusedException}. The caller must
 * check the user's rights.
 */
@ProviderType
public interface ProjectCatalog {

  /**
   * The outcome of an upload.
   *
   * @param project the project after the upload; unchanged if the report has errors
   */
  record Upload(Project project, ProjectReport report) {}

  /** Creates a project. The user becomes its admin, and one of its proxy users. */
  Project create(String name, String description, String user);

  /** Refuses a name that a project cannot have. */
  void checkName(String name);

  Optional<Project> find(String name);

  /** Also finds a project that has been deleted, until it is purged. */
  Optional<Project> find(long id);

  /** Returns every project, sorted by name. */
  List<Project> list();

  /** Returns the projects that have been deleted and not purged, oldest first. */
  List<Project> listDeleted();

  /**
   * Makes every check of an upload that does not depend on the project, and stores nothing.
   *
   * @param definedKeys keys that the project's runs will be given as parameters, if that is known
   */
  ProjectReport inspect(Path archive, Set<String> definedKeys, EnvironmentChoice environment);

  /** Warnings about the overrides that an upload would drop. */
  List<Finding> droppedOverrides(Project project);

  /** Makes a zip that has been inspected, and has no errors, the project's latest version. */
  Project addVersion(Project project, NewVersion version, String user);

  /** Inspects a zip, and adds it unless it has errors. */
  default Upload upload(
      Project project,
      Path archive,
      String user,
      Set<String> definedKeys,
      EnvironmentChoice environment) {
    ProjectReport report = inspect(archive, definedKeys, environment);
    return new Upload(
        report.hasErrors()
            ? project
            : addVersion(
                project,
                new NewVersion(archive, report.definition(), report.environment(), null),
                user),
        report);
  }

  /** Returns a project's versions, newest first. */
  List<ProjectVersion> versions(Project project);

  /** The zip as it was uploaded. */
  InputStream download(ProjectVersion version) throws IOException;

  Project describe(Project project, String description, String user);

  /**
   * Applies a change to the latest rules, so that concurrent changes do not overwrite each other.
   */
  Project changeRules(Project project, UnaryOperator<ProjectRules> change);

  /**
   * Deletes a project, which frees its name. Its unfinished runs continue, and its history is kept.
   */
  void delete(Project project);

  /** Erases a deleted project's versions, secrets, runs and logs. */
  void purge(Project project);

  /** Returns the definition of the project's latest version. */
  ProjectDefinition definition(Project project);

  /**
   * Returns the override of a node's own properties in the latest version. The node is given by its
   * position.
   */
  Optional<Map<String, String>> override(Project project, int node);

  /**
   * Replaces a node's own properties, or restores them if {@code properties} is null. The override
   * applies to the attempts of this version that start from now on.
   */
  void override(
      Project project,
      FlowDefinition flow,
      int node,
      @Nullable Map<String, String> properties,
      String user);

  /** Returns a project's secrets, sorted by name. */
  List<Secret> secrets(Project project);

  void setSecret(Project project, String name, String value, String user);

  void deleteSecret(Project project, String name);

  /** Returns the masks that hide the project's secrets, and the passwords of its connections. */
  Masks masks(long projectId);
}
