package dev.headway.web.rest;

import dev.headway.api.json.Description;
import dev.headway.api.project.UploadJson;
import dev.headway.application.ProjectFileService;
import dev.headway.web.rest.route.Routes;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The routes for the files of a project's versions. */
record FileRoutes(ProjectFileService files) {
  private static final String VERSION = "/projects/{project}/versions/{version}";

  record FileJson(String path, long size, @Description("The file's CRC-32.") long checksum) {}

  record FileList(List<FileJson> files) {}

  record FileQuery(String path) {}

  record FileText(
      @Description("Absent if the file is not text, or is over 1 MB.") Optional<String> text) {}

  void addTo(Routes routes) {
    routes
        .add(
            "GET " + VERSION + "/files",
            "listFiles",
            "All the files of a version, by path. Needs READ.")
        .answers(
            FileList.class,
            (invocation, none) ->
                new FileList(
                    files
                        .list(
                            invocation.caller(),
                            invocation.project(),
                            invocation.path().number("version"))
                        .stream()
                        .map(file -> new FileJson(file.path(), file.size(), file.checksum()))
                        .sorted(Comparator.comparing(FileJson::path))
                        .toList()));
    routes
        .add(
            "GET " + VERSION + "/file",
            "getFile",
            "One file of a version, as it was uploaded. Needs READ.")
        .taking(FileQuery.class)
        .answers(
            FileText.class,
            (invocation, query) ->
                new FileText(
                    files.text(
                        invocation.caller(),
                        invocation.project(),
                        invocation.path().number("version"),
                        query.path())));
    routes
        .add(
            "POST " + VERSION + "/restore",
            "restoreVersion",
            "Uploads an earlier version again, as the latest. Needs WRITE.")
        .creates(
            UploadJson.class,
            (invocation, none) ->
                VersionRoutes.toJson(
                    files.restore(
                        invocation.caller(),
                        invocation.project(),
                        invocation.path().number("version"))));
  }
}
