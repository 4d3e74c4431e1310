package dev.headway.application;

import static java.util.Objects.requireNonNullElse;

import dev.headway.auth.access.Caller;
import dev.headway.core.RefusedException;
import dev.headway.core.project.Finding;
import dev.headway.core.project.Location;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.ProjectVersion;
import dev.headway.core.user.Right;
import dev.headway.internal.project.EnvironmentChoice;
import dev.headway.internal.project.NewVersion;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.project.UploadChange;
import dev.headway.internal.settings.UserSettings;
import dev.headway.internal.trigger.Schedules;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/** Stores a project's zip as its latest version, or says what that would change. */
public final class UploadService {

  /**
   * The options of an upload.
   *
   * @param refusesWarnings whether a warning refuses the upload, as an error does
   * @param needsFlows whether a zip with no flows is refused even if the project has no flows yet
   * @param isIfChanged whether no version is made if the files and the environment are those of the
   *     latest
   * @param newDescription if present, a project that does not exist is created with this
   *     description
   * @param importedZone for a project imported from another scheduler, that scheduler's time zone
   * @param environment the environment that the user has named
   * @param commit the Git commit that the zip was made from
   */
  public record Options(
      boolean refusesWarnings,
      boolean needsFlows,
      boolean isIfChanged,
      Optional<String> newDescription,
      Optional<ZoneId> importedZone,
      Optional<String> environment,
      Optional<ProjectVersion.Commit> commit) {

    /** For Azkaban's upload route, which accepts a zip with no flows. */
    public static final Options AZKABAN =
        new Options(
            false,
            false,
            false,
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty());
  }

  /**
   * The outcome of an upload.
   *
   * @param project the project after the upload; empty if the upload that would have created it was
   *     refused
   * @param environment that of the project's latest version, unless the upload was refused
   * @param isStored whether the upload made a version
   * @param refusal the reason, if the upload was refused and changed nothing
   */
  public record Result(
      Optional<Project> project,
      List<String> flows,
      Optional<String> environment,
      boolean isStored,
      List<Finding> findings,
      Optional<String> refusal) {}

  /**
   * What an upload would change. The lists are empty if it would be refused.
   *
   * @param latest the version that it would replace
   */
  public record Plan(
      Optional<ProjectVersion> latest,
      Optional<String> environment,
      List<UploadChange> flows,
      List<UploadChange> files,
      List<UploadChange> schedules,
      List<Finding> findings,
      Optional<String> refusal) {}

  private final AccessControl access;
  private final AuditRecorder auditor;
  private final ProjectService projects;
  private final ProjectCatalog catalog;
  private final Schedules schedules;
  private final UploadCheck check;
  private final VersionComparison comparison;
  private final boolean isUploadRestricted;

  UploadService(AccessControl access, ProjectService projects, BackendServices services) {
    this.access = access;
    this.auditor = services.auditor();
    this.projects = projects;
    this.catalog = services.catalog();
    this.schedules = services.schedules();
    this.check = new UploadCheck(services);
    this.comparison = new VersionComparison(services.reader(), new StoredArchives(services));
    this.isUploadRestricted = UserSettings.RESTRICT_UPLOADS.from(services.settings());
  }

  public boolean isLockedOut(Caller caller) {
    return isUploadRestricted && !caller.user().has(Right.UPLOADPROJECTS);
  }

  /** Uploads a zip. The zip is read only after the caller's right has been checked. */
  public Result upload(Caller caller, String name, Supplier<Path> zip, Options options) {
    return upload(caller, name, zip, options, version -> "Uploaded version " + version + ".");
  }

  /**
   * Uploads the zip of an earlier version again, with the environment and the commit that it had.
   */
  Result restore(Caller caller, Path zip, ProjectVersion earlier) {
    return upload(
        caller,
        earlier.projectName(),
        () -> zip,
        new Options(
            false,
            true,
            false,
            Optional.empty(),
            Optional.empty(),
            Optional.of(
                requireNonNullElse(earlier.environment(), EnvironmentChoice.NO_ENVIRONMENT)),
            Optional.ofNullable(earlier.commit())),
        version -> "Version %d is version %d again.".formatted(version, earlier.version()));
  }

  private Result upload(
      Caller caller,
      String name,
      Supplier<Path> zip,
      Options options,
      LongFunction<String> message) {
    Optional<Project> existing = authorise(caller, name, options);
    UploadCheck.Checked checked = check.check(caller, name, existing, zip.get(), options);
    NewVersion version = checked.version();
    List<String> flows = version.definition().runnableFlows();
    Optional<String> environment = Optional.ofNullable(version.environment());
    if (options.isIfChanged() && isUnchanged(checked)) {
      // The findings describe a version that is not made.
      return new Result(existing, flows, environment, false, List.of(), Optional.empty());
    }
    if (checked.refusal().isPresent()) {
      return new Result(
          existing, List.of(), Optional.empty(), false, checked.findings(), checked.refusal());
    }
    Project target =
        existing.orElseGet(
            () -> projects.create(caller, name, options.newDescription().orElseThrow()));
    Project project =
        auditor.record(
            number ->
                auditor.entry(
                    caller,
                    target.id(),
                    "UPLOADED",
                    message.apply(number)
                        + environment.map(" Its environment is %s."::formatted).orElse("")),
            () -> catalog.addVersion(target, version, caller.name()));
    List<Finding> findings = new ArrayList<>(checked.findings());
    schedules
        .syncWithProject(project.id(), options.importedZone())
        .forEach(warning -> findings.add(Finding.warning(Location.of("schedules"), warning)));
    return new Result(Optional.of(project), flows, environment, true, findings, Optional.empty());
  }

  private boolean isUnchanged(UploadCheck.Checked checked) {
    return checked.findings().stream().noneMatch(Finding::isError)
        && checked
            .latest()
            .filter(latest -> Objects.equals(latest.environment(), checked.version().environment()))
            .isPresent()
        && comparison.files(checked.latest(), checked.version().archive()).isEmpty();
  }

  /** Makes the checks of an upload, and compares it with the latest version. It stores nothing. */
  public Plan plan(Caller caller, String name, Supplier<Path> zip, Options options) {
    Optional<Project> existing = authorise(caller, name, options);
    UploadCheck.Checked checked = check.check(caller, name, existing, zip.get(), options);
    ProjectDefinition next = checked.version().definition();
    Optional<String> environment = Optional.ofNullable(checked.version().environment());
    if (options.isIfChanged() && isUnchanged(checked)) {
      return new Plan(
          checked.latest(),
          environment,
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          Optional.empty());
    }
    if (checked.refusal().isPresent()) {
      return new Plan(
          checked.latest(),
          environment,
          List.of(),
          List.of(),
          List.of(),
          checked.findings(),
          checked.refusal());
    }
    return new Plan(
        checked.latest(),
        environment,
        VersionComparison.flows(
            existing.map(catalog::definition).orElse(ProjectDefinition.EMPTY), next),
        comparison.files(checked.latest(), checked.version().archive()),
        schedules.changesBy(name, next),
        checked.findings(),
        Optional.empty());
  }

  /** Checks the caller's rights, and returns the project unless the upload is to create it. */
  private Optional<Project> authorise(Caller caller, String name, Options options) {
    Optional<Project> found = catalog.find(name);
    caller
        .uploadsOnlyTo()
        .ifPresent(
            id -> {
              if (found.filter(project -> project.id() == id).isEmpty()) {
                throw RefusedException.forbidden(
                    "This token can only upload to %s."
                        .formatted(
                            catalog
                                .find(id)
                                .filter(project -> !project.isDeleted())
                                .map(project -> "project " + project.name())
                                .orElse("a project that has been deleted")));
              }
            });
    if (isUploadRestricted) {
      access.require(caller, Right.UPLOADPROJECTS);
    }
    if (options.newDescription().isPresent() && found.isEmpty()) {
      projects.requireRightToCreate(caller);
      catalog.checkName(name);
      return Optional.empty();
    }
    return Optional.of(
        found.isPresent()
            ? access.require(caller, found.get(), Right.WRITE)
            : access.project(caller, name, Right.WRITE));
  }
}
