package dev.headway.application;

import dev.headway.auth.access.Caller;
import dev.headway.core.RefusedException;
import dev.headway.core.project.ProjectVersion;
import dev.headway.core.user.Right;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.project.Secret;
import dev.headway.internal.settings.UserSettings;
import dev.headway.internal.store.AuditLog;
import dev.headway.internal.trigger.Schedules;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Projects, their versions and their secrets. */
public final class ProjectService {
  /** A version's zip. The caller closes it. */
  public record Download(ProjectVersion version, InputStream content) {
    public String fileName() {
      return version.projectName() + "-" + version.version() + ".zip";
    }
  }

  private final AccessControl access;
  private final AuditRecorder auditor;
  private final ProjectCatalog catalog;
  private final AuditLog audit;
  private final Schedules schedules;
  private final boolean isCreationRestricted;

  ProjectService(AccessControl access, BackendServices services) {
    this.access = access;
    this.auditor = services.auditor();
    this.catalog = services.catalog();
    this.audit = services.audit();
    this.schedules = services.schedules();
    this.isCreationRestricted = UserSettings.RESTRICT_CREATION.from(services.settings());
  }

  /**
   * Returns a project's id without checking any right, because Azkaban's clients expect the id even
   * in a refusal. It reveals only that the name is taken.
   */
  public long idOf(String name) {
    return access.projectWithoutCheck(name).id();
  }

  public boolean allows(Caller caller, String name, Right right) {
    return access.projectWithoutCheck(name).rules().allow(caller.user(), right);
  }

  public List<Project> readable(Caller caller) {
    return catalog.list().stream()
        .filter(project -> AccessControl.canRead(caller, project))
        .toList();
  }

  /** Returns the deleted projects that the caller may purge. */
  public List<Project> deleted(Caller caller) {
    return catalog.listDeleted().stream()
        .filter(project -> project.rules().allow(caller.user(), Right.ADMIN))
        .toList();
  }

  public Project get(Caller caller, String name) {
    return access.project(caller, name, Right.READ);
  }

  /** Whether the site keeps the caller from creating projects. */
  public boolean isLockedOut(Caller caller) {
    return isCreationRestricted && !caller.user().has(Right.CREATEPROJECTS);
  }

  void requireRightToCreate(Caller caller) {
    access.refuseCrossSite(caller);
    if (isCreationRestricted) {
      access.require(caller, Right.CREATEPROJECTS);
    }
  }

  public Project create(Caller caller, String name, String description) {
    requireRightToCreate(caller);
    return auditor.record(
        id -> auditor.entry(caller, id, "CREATED", "Created the project " + name + "."),
        () -> catalog.create(name, description, caller.name()));
  }

  public Project describe(Caller caller, String name, String description) {
    Project project = access.project(caller, name, Right.WRITE);
    return auditor.record(
        createdId ->
            auditor.entry(
                caller, project.id(), "DESCRIPTION", "Changed the description to: " + description),
        () -> catalog.describe(project, description, caller.name()));
  }

  public Project delete(Caller caller, String name) {
    Project project = access.project(caller, name, Right.ADMIN);
    auditor.record(
        caller,
        project.id(),
        "DELETED",
        "Deleted the project " + project.name() + ".",
        () -> catalog.delete(project));
    schedules.syncWithProject(project.id(), Optional.empty());
    return project;
  }

  /**
   * Purges a deleted project. If several deleted projects have the name, the most recent one is
   * purged.
   */
  public void purge(Caller caller, String nameOrId) {
    Project project =
        Stream.concat(catalog.list().stream(), catalog.listDeleted().stream())
            .filter(
                any ->
                    any.name().equalsIgnoreCase(nameOrId)
                        || Long.toString(any.id()).equals(nameOrId))
            .reduce((earlier, later) -> later)
            .orElseThrow(
                () ->
                    RefusedException.notFound(
                        "There is no deleted project '%s'.".formatted(nameOrId)));
    access.require(caller, project, Right.ADMIN);
    auditor.record(
        caller,
        project.id(),
        "PURGE",
        "Purged the project " + project.name() + ".",
        () -> catalog.purge(project));
  }

  public List<ProjectVersion> versions(Caller caller, String name) {
    return catalog.versions(get(caller, name));
  }

  /** Returns a version, or the latest version if no number is given. */
  ProjectVersion version(Caller caller, String name, Optional<Long> number) {
    return versions(caller, name).stream()
        .filter(any -> number.isEmpty() || any.version() == number.get())
        .findFirst()
        .orElseThrow(
            () ->
                RefusedException.notFound(
                    "Project %s has no version%s."
                        .formatted(name, number.map(given -> " " + given).orElse(""))));
  }

  /** Opens a version's zip, or that of the latest version if no number is given. */
  public Download download(Caller caller, String name, Optional<Long> number) {
    ProjectVersion version = version(caller, name, number);
    try {
      return new Download(version, catalog.download(version));
    } catch (IOException e) {
      throw RefusedException.unavailable("Headway cannot read the archive: " + e.getMessage(), e);
    }
  }

  /** Returns a project's name, even if the project has been deleted. */
  public Optional<String> nameOf(long id) {
    return catalog.find(id).map(Project::name);
  }

  public List<AuditLog.Entry> audit(Caller caller, String name, long before, int skip, int limit) {
    return audit.list(OptionalLong.of(get(caller, name).id()), before, skip, limit);
  }

  public List<Secret> secrets(Caller caller, String name) {
    return catalog.secrets(get(caller, name));
  }

  public void setSecret(
      Caller caller, String name, String secret, String value, boolean mustBeNew) {
    Project project = access.project(caller, name, Right.WRITE);
    if (mustBeNew && catalog.secrets(project).stream().anyMatch(any -> any.name().equals(secret))) {
      throw RefusedException.conflict(
          "Project %s already has a secret named '%s'.".formatted(project.name(), secret));
    }
    auditor.record(
        caller,
        project.id(),
        "SECRET",
        "Set the secret " + secret + ".",
        () -> catalog.setSecret(project, secret, value, caller.name()));
  }

  public void deleteSecret(Caller caller, String name, String secret) {
    Project project = access.project(caller, name, Right.WRITE);
    auditor.record(
        caller,
        project.id(),
        "SECRET",
        "Deleted the secret " + secret + ".",
        () -> catalog.deleteSecret(project, secret));
  }
}
