package dev.headway.web.rest;

import dev.headway.api.json.Description;
import dev.headway.api.project.FindingJson;
import dev.headway.api.project.NewProject;
import dev.headway.api.project.ProjectJson;
import dev.headway.api.project.SecretJson;
import dev.headway.api.project.SecretValue;
import dev.headway.api.project.UploadJson;
import dev.headway.api.project.VersionJson;
import dev.headway.application.ProjectService;
import dev.headway.application.UploadService;
import dev.headway.core.Times;
import dev.headway.http.Reply;
import dev.headway.internal.project.Project;
import dev.headway.web.rest.route.Invocation;
import dev.headway.web.rest.route.PageQuery;
import dev.headway.web.rest.route.Routes;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Projects, their versions and their secrets. */
record ProjectRoutes(ProjectService projects, UploadService uploads) {

  record ProjectChange(String description) {}

  record UploadQuery(
      @Description(
              "For a project from another scheduler, that scheduler's time zone. The triggers in its files get this zone, and new ones are created paused.")
          Optional<String> importedFromZone,
      @Description("Whether a warning refuses the upload, as an error does.")
          Optional<Boolean> strict,
      @Description(
              "If there is no project of that name, one is created with this description, unless the upload is refused.")
          Optional<String> createAs) {}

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
        .add("GET /projects", "listProjects", "The projects that the caller may read, by name.")
        .taking(PageQuery.class)
        .lists(
            ProjectJson.class,
            (invocation, page) ->
                page.byName(
                    projects.readable(invocation.caller()).stream()
                        .map(project -> ProjectJson.of(project, invocation.caller().user())),
                    ProjectJson::name));
    routes
        .add("POST /projects", "createProject", "Creates a project. The caller becomes its admin.")
        .taking(NewProject.class)
        .creates(
            ProjectJson.class,
            (invocation, body) ->
                ProjectJson.of(
                    projects.create(invocation.caller(), body.name(), body.description()),
                    invocation.caller().user()));
    routes
        .add("GET /projects/{project}", "getProject", "A project, with its grants. Needs READ.")
        .answers(
            ProjectJson.class,
            (invocation, none) ->
                ProjectJson.of(
                    projects.get(invocation.caller(), invocation.project()),
                    invocation.caller().user()));
    routes
        .add(
            "PATCH /projects/{project}",
            "describeProject",
            "Changes a project's description. Needs WRITE.")
        .taking(ProjectChange.class)
        .answers(
            ProjectJson.class,
            (invocation, body) ->
                ProjectJson.of(
                    projects.describe(
                        invocation.caller(), invocation.project(), body.description()),
                    invocation.caller().user()));
    routes
        .add(
            "DELETE /projects/{project}",
            "deleteProject",
            "Deletes a project, which frees its name. Its unfinished runs continue, and its history is kept. Needs ADMIN.")
        .does((invocation, none) -> projects.delete(invocation.caller(), invocation.project()));
    routes
        .add(
            "GET /deleted-projects",
            "listDeletedProjects",
            "The deleted projects that the caller may purge, oldest first.")
        .taking(PageQuery.class)
        .lists(
            ProjectJson.class,
            (invocation, page) ->
                page.of(
                    projects.deleted(invocation.caller()).stream()
                        .filter(project -> project.id() > page.afterId(0))
                        .map(project -> ProjectJson.of(project, invocation.caller().user()))
                        .toList(),
                    ProjectJson::id));
    routes
        .add(
            "DELETE /deleted-projects/{id}",
            "purgeProject",
            "Erases a deleted project's versions, secrets, runs and logs. Needs ADMIN.")
        .does(
            (invocation, none) ->
                projects.purge(invocation.caller(), Long.toString(invocation.path().number("id"))));
    addVersions(routes);
    addSecrets(routes);
  }

  private void addVersions(Routes routes) {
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
                        .map(
                            version ->
                                new VersionJson(
                                    version.version(),
                                    version.archiveHash(),
                                    version.uploadedBy(),
                                    Instant.ofEpochMilli(version.uploadTime())))
                        .toList(),
                    VersionJson::version));
    routes
        .add(
            "POST /projects/{project}/versions",
            "upload",
            "Makes a zip the project's latest version. One with errors or no flows gets 422, with the findings. Needs WRITE.")
        .taking(UploadQuery.class)
        .createsFromZip(UploadJson.class, this::upload);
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
            new UploadService.Options(
                query.strict().orElse(false),
                query.importedFromZone().isEmpty(),
                query.createAs(),
                query.importedFromZone().map(name -> Times.zone("importedFromZone", name)))));
  }

  private void addSecrets(Routes routes) {
    routes
        .add(
            "GET /projects/{project}/secrets",
            "listSecrets",
            "The names of a project's secrets. No route gives their values. Needs READ.")
        .taking(PageQuery.class)
        .lists(
            SecretJson.class,
            (invocation, page) ->
                page.byName(
                    projects.secrets(invocation.caller(), invocation.project()).stream()
                        .map(
                            secret ->
                                new SecretJson(
                                    secret.name(),
                                    secret.setBy(),
                                    Instant.ofEpochMilli(secret.setTime()))),
                    SecretJson::name));
    routes
        .add(
            "PUT /projects/{project}/secrets/{name}",
            "setSecret",
            "Sets what jobs get for ${secret.NAME}. Needs WRITE.")
        .taking(SecretValue.class)
        .does(
            (invocation, body) ->
                projects.setSecret(
                    invocation.caller(),
                    invocation.project(),
                    invocation.text("name"),
                    body.value(),
                    body.mustBeNew().orElse(false)));
    routes
        .add(
            "DELETE /projects/{project}/secrets/{name}",
            "deleteSecret",
            "Deletes a secret. Needs WRITE.")
        .does(
            (invocation, none) ->
                projects.deleteSecret(
                    invocation.caller(), invocation.project(), invocation.text("name")));
  }

  static UploadJson toJson(UploadService.Result upload) {
    List<FindingJson> findings = upload.findings().stream().map(FindingJson::of).toList();
    if (upload.refusal().isPresent()) {
      throw new InvalidUploadException(upload.refusal().get(), findings);
    }
    Project project = upload.project().orElseThrow();
    return new UploadJson(project.name(), project.version(), upload.flows(), findings);
  }
}
