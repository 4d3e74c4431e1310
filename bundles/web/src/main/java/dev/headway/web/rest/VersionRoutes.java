package dev.headway.web.rest;

import dev.headway.api.json.Description;
import dev.headway.api.project.FindingJson;
import dev.headway.api.project.UploadJson;
import dev.headway.api.project.UploadPlan;
import dev.headway.api.project.VersionJson;
import dev.headway.application.ProjectService;
import dev.headway.application.UploadService;
import dev.headway.core.RefusedException;
import dev.headway.core.Times;
import dev.headway.core.project.Finding;
import dev.headway.core.project.ProjectVersion;
import dev.headway.http.Reply;
import dev.headway.internal.project.Project;
import dev.headway.web.rest.route.Invocation;
import dev.headway.web.rest.route.PageQuery;
import dev.headway.web.rest.route.Routes;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The versions of projects: uploading, listing and downloading them. */
record VersionRoutes(ProjectService projects, UploadService uploads) {

  /** The ids of the only operations that a token for uploads may call. */
  static final Set<String> UPLOADS = Set.of("upload", "planUpload");

  record UploadQuery(
      @Description(
              "For a project from another scheduler, that scheduler's time zone. The triggers in its files get this zone, and new ones are created paused.")
          Optional<String> importedFromZone,
      @Description("Whether a warning refuses the upload, as an error does.")
          Optional<Boolean> strict,
      @Description(
              "If there is no project of that name, one is created with this description, unless the upload is refused.")
          Optional<String> createAs,
      @Description(
              "The environment of the project's headway.yaml, or 'none'. Default: the server's default, or else that of the latest version.")
          Optional<String> environment,
      @Description(
              "Whether no version is made if the files and the environment are those of the latest.")
          Optional<Boolean> ifChanged,
      @Description("The full hash of the Git commit that the zip was made from.")
          Optional<String> commit,
      @Description("Whether the working tree had no changes since that commit. Default: false.")
          Optional<Boolean> isClean) {

    UploadService.Options toOptions() {
      if (commit.isPresent()
          ? !commit.get().matches("[0-9a-f]{40}|[0-9a-f]{64}")
          : isClean.isPresent()) {
        throw RefusedException.invalid(
            "'commit' must be the full hash of a Git commit, in lower case.");
      }
      return new UploadService.Options(
          strict.orElse(false),
          importedFromZone.isEmpty(),
          ifChanged.orElse(false),
          createAs,
          importedFromZone.map(name -> Times.zone("importedFromZone", name)),
          environment,
          commit.map(id -> new ProjectVersion.Commit(id, isClean.orElse(false))));
    }
  }

  /** An upload was refused because of its findings. */
  static final class InvalidUploadException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient List<FindingJson> findings;

    InvalidUploadException(String message, List<FindingJson> findings) {
      super(message);
      this.findings = findings;
    }

    List<FindingJson> findings() {
      return findings;
    }
  }

  void addTo(Routes routes) {
    routes
        .add(
            "GET /projects/{project}/versions",
            "listVersions",
            "A project's uploads, newest first. Needs READ.")
        .taking(PageQuery.class)
        .lists(
            VersionJson.class,
            (invocation, page) ->
                page.of(
                    projects.versions(invocation.caller(), invocation.project()).stream()
                        .filter(version -> version.version() < page.afterId(Long.MAX_VALUE))
                        .map(VersionJson::of)
                        .toList(),
                    VersionJson::version));
    routes
        .add(
            "POST /projects/{project}/versions",
            "upload",
            "Makes a zip the project's latest version. One with errors or no flows gets 422, with the findings. Needs WRITE.")
        .taking(UploadQuery.class)
        .mayCreateFromZip(UploadJson.class, UploadJson::isNew, this::upload);
    routes
        .add(
            "POST /projects/{project}/versions/plan",
            "planUpload",
            "What an upload of the zip would change. It stores nothing, and is refused as the upload would be. Needs WRITE.")
        .taking(UploadQuery.class)
        .answersZip(UploadPlan.class, this::plan);
    routes
        .add(
            "GET /projects/{project}/versions/{version}/archive",
            "download",
            "A version's zip, as it was uploaded. Needs READ.")
        .sendsFile(
            Reply.ZIP,
            (invocation, none) -> {
              ProjectService.Download zip =
                  projects.download(
                      invocation.caller(),
                      invocation.project(),
                      Optional.of(invocation.path().number("version")));
              return Reply.file(Reply.ZIP, zip.fileName(), zip.content());
            });
  }

  private UploadJson upload(Invocation invocation, UploadQuery query) {
    return toJson(
        uploads.upload(
            invocation.caller(),
            invocation.project(),
            invocation.exchange()::file,
            query.toOptions()));
  }

  private UploadPlan plan(Invocation invocation, UploadQuery query) {
    UploadService.Plan plan =
        uploads.plan(
            invocation.caller(),
            invocation.project(),
            invocation.exchange()::file,
            query.toOptions());
    List<FindingJson> findings = unlessRefused(plan.findings(), plan.refusal());
    return new UploadPlan(
        plan.latest().map(VersionJson::of),
        plan.environment(),
        plan.flows(),
        plan.files(),
        plan.schedules(),
        findings);
  }

  static UploadJson toJson(UploadService.Result upload) {
    List<FindingJson> findings = unlessRefused(upload.findings(), upload.refusal());
    Project project = upload.project().orElseThrow();
    return new UploadJson(
        project.name(),
        project.version(),
        upload.isStored(),
        upload.environment(),
        upload.flows(),
        findings);
  }

  private static List<FindingJson> unlessRefused(List<Finding> findings, Optional<String> refusal) {
    List<FindingJson> converted = findings.stream().map(FindingJson::of).toList();
    if (refusal.isPresent()) {
      throw new InvalidUploadException(refusal.get(), converted);
    }
    return converted;
  }
}
