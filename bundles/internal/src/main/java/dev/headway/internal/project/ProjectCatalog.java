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
 * call returns, and a request that cannot be met throws {@link RefusedException}. Checking that the
 * caller has the right is the caller's work.
 */
@ProviderType
public interface ProjectCatalog {

  /**
   * What came of an upload.
   *
   * @param project as it now stands: unchanged if the report has errors
   */
  record Upload(Project project, ProjectReport report) {}

  /** The user becomes its admin, and one of its proxy users. */
  Project create(String name, String description, String user);

  Optional<Project> find(String name);

  /** Also finds a project that has been deleted, until it is purged. */
  Optional<Project> find(long id);

  /** Every project, by name. */
  List<Project> list();

  /** Those that have been deleted and not purged, oldest first. */
  List<Project> listDeleted();

  /**
   * Makes every check of an upload that does not depend on the project, and stores nothing.
   *
   * @param definedKeys keys that the project's runs will be given as parameters, if that is known
   */
  ProjectReport inspect(Path archive, Set<String> definedKeys);

  /** Warnings about the overrides that an upload would drop. */
  List<Finding> droppedOverrides(Project project);

  /** Makes a zip that has been inspected, and has no errors, the project's latest version. */
  Project addVersion(Project project, Path archive, ProjectDefinition definition, String user);

  /** Inspects a zip, and adds it unless it has errors. */
  default Upload upload(Project project, Path archive, String user, Set<String> definedKeys) {
    ProjectReport report = inspect(archive, definedKeys);
    return new Upload(
        report.hasErrors() ? project : addVersion(project, archive, report.definition(), user),
        report);
  }

  /** Newest first. */
  List<ProjectVersion> versions(Project project);

  /** The zip as it was uploaded. */
  InputStream download(ProjectVersion version) throws IOException;

  Project describe(Project project, String description, String user);

  /** Applies a change to the latest rules, so that no two changes undo each other. */
  Project changeRules(Project project, UnaryOperator<ProjectRules> change);

  /** Frees the project's name. Its runs go on, and stay on record. */
  void delete(Project project);

  /** Erases a deleted project's versions, secrets, runs and logs. */
  void purge(Project project);

  /** What the project's latest version defines. */
  ProjectDefinition definition(Project project);

  /** What stands in for the own keys of a node of the latest version, by its position. */
  Optional<Map<String, String>> override(Project project, int node);

  /**
   * Replaces a node's own keys, or with null restores them. It holds for the attempts of this
   * version that start from now on.
   */
  void override(
      Project project,
      FlowDefinition flow,
      int node,
      @Nullable Map<String, String> properties,
      String user);

  /** By name. */
  List<Secret> secrets(Project project);

  void setSecret(Project project, String name, String value, String user);

  void deleteSecret(Project project, String name);

  /** What hides the values of the project's secrets. */
  Masks masks(long projectId);
}
