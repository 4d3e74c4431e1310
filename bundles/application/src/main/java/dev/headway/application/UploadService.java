package dev.headway.application;

import dev.headway.auth.access.Caller;
import dev.headway.core.project.Finding;
import dev.headway.core.project.Location;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.user.Right;
import dev.headway.internal.connection.ConnectionCatalog;
import dev.headway.internal.connection.ConnectionUse;
import dev.headway.internal.connection.StoredConnection;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.project.ProjectReport;
import dev.headway.internal.settings.UserSettings;
import dev.headway.internal.trigger.Schedules;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Checks a project's zip, and stores it as the latest version. */
public final class UploadService {
  /**
   * The options of an upload.
   *
   * @param refusesWarnings whether a warning refuses the upload, as an error does
   * @param needsFlows whether a zip with no flows is refused even if the project has no flows yet
   * @param newDescription if present, a project that does not exist is created with this
   *     description
   * @param importedZone for a project imported from another scheduler, that scheduler's time zone
   */
  public record Options(
      boolean refusesWarnings,
      boolean needsFlows,
      Optional<String> newDescription,
      Optional<ZoneId> importedZone) {
    public static final Options DEFAULT =
        new Options(false, true, Optional.empty(), Optional.empty());

    /** For Azkaban's upload route, which accepts a zip with no flows. */
    public static final Options AZKABAN =
        new Options(false, false, Optional.empty(), Optional.empty());
  }

  /**
   * The outcome of an upload.
   *
   * @param project the project after the upload; empty if the upload that would have created it was
   *     refused
   * @param refusal the reason, if the upload was refused and changed nothing
   */
  public record Result(
      Optional<Project> project,
      List<String> flows,
      List<Finding> findings,
      Optional<String> refusal) {}

  private final AccessControl access;
  private final AuditRecorder auditor;
  private final ProjectService projects;
  private final ProjectCatalog catalog;
  private final Schedules schedules;
  private final ConnectionCatalog connections;
  private final boolean isUploadRestricted;

  UploadService(AccessControl access, ProjectService projects, BackendServices services) {
    this.access = access;
    this.auditor = services.auditor();
    this.projects = projects;
    this.catalog = services.catalog();
    this.schedules = services.schedules();
    this.connections = services.connections();
    this.isUploadRestricted = UserSettings.RESTRICT_UPLOADS.from(services.settings());
  }

  public boolean isLockedOut(Caller caller) {
    return isUploadRestricted && !caller.user().has(Right.UPLOADPROJECTS);
  }

  /** Uploads a zip. The zip is read only after the caller's right has been checked. */
  public Result upload(Caller caller, String name, Supplier<Path> zip, Options options) {
    return upload(caller, name, zip, options, version -> "Uploaded version " + version + ".");
  }

  Result restore(Caller caller, String name, Path zip, long earlier) {
    return upload(
        caller,
        name,
        () -> zip,
        Options.DEFAULT,
        version -> "Version %d is version %d again.".formatted(version, earlier));
  }

  private Result upload(
      Caller caller,
      String name,
      Supplier<Path> zip,
      Options options,
      LongFunction<String> message) {
    if (isUploadRestricted) {
      access.require(caller, Right.UPLOADPROJECTS);
    }
    Optional<Project> existing = Optional.empty();
    if (options.newDescription().isPresent() && catalog.find(name).isEmpty()) {
      projects.requireRightToCreate(caller);
    } else {
      existing = Optional.of(access.project(caller, name, Right.WRITE));
    }
    Path archive = zip.get();
    ProjectReport report = catalog.inspect(archive, Set.of());
    List<Finding> findings = new ArrayList<>(report.findings());
    Optional<String> refusal = refusalOf(report, existing, options);
    if (refusal.isEmpty()) {
      existing.map(catalog::droppedOverrides).ifPresent(findings::addAll);
      findings.addAll(unusableConnections(report.definition(), existing));
      findings.addAll(
          schedules.review(
              name, report.definition(), other -> AccessControl.canRead(caller, other)));
      if (findings.stream().anyMatch(Finding::isError)) {
        refusal =
            Optional.of(
                "The version does not fit the project's schedules, so the upload changed nothing.");
      } else if (options.refusesWarnings() && !findings.isEmpty()) {
        refusal = Optional.of("The project has warnings, so the strict upload changed nothing.");
      }
    }
    if (refusal.isPresent()) {
      return new Result(existing, List.of(), findings, refusal);
    }
    Project target =
        existing.orElseGet(
            () -> projects.create(caller, name, options.newDescription().orElseThrow()));
    Project project =
        auditor.record(
            version -> auditor.entry(caller, target.id(), "UPLOADED", message.apply(version)),
            () -> catalog.addVersion(target, archive, report.definition(), caller.name()));
    schedules
        .syncWithProject(project.id(), options.importedZone())
        .forEach(warning -> findings.add(Finding.warning(Location.of("schedules"), warning)));
    return new Result(
        Optional.of(project), report.definition().runnableFlows(), findings, Optional.empty());
  }

  private List<Finding> unusableConnections(
      ProjectDefinition definition, Optional<Project> project) {
    List<ConnectionUse> uses = ConnectionUse.in(definition);
    Set<String> usable =
        uses.isEmpty() || project.isEmpty()
            ? Set.of()
            : connections.list().stream()
                .filter(stored -> stored.projectIds().contains(project.get().id()))
                .map(StoredConnection::name)
                .collect(Collectors.toSet());
    Set<String> reported = new HashSet<>(usable);
    return uses.stream()
        .filter(use -> reported.add(use.connection()))
        .map(
            use ->
                Finding.warning(
                    use.location(),
                    "The project may use no connection named '%s'%s. Its jobs fail until an admin sets it with 'headway connections'."
                        .formatted(
                            use.connection(),
                            usable.isEmpty()
                                ? ""
                                : ", only " + String.join(", ", new TreeSet<>(usable)))))
        .toList();
  }

  private Optional<String> refusalOf(
      ProjectReport report, Optional<Project> existing, Options options) {
    if (report.hasErrors()) {
      return Optional.of("The project has errors, so the upload changed nothing.");
    }
    boolean needsFlows =
        options.needsFlows()
            || existing
                .filter(project -> !catalog.definition(project).runnableFlows().isEmpty())
                .isPresent();
    return needsFlows && report.definition().runnableFlows().isEmpty()
        ? Optional.of("The project has no flows, so the upload changed nothing.")
        : Optional.empty();
  }
}
