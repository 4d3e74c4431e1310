package dev.headway.web.azkaban;

import dev.headway.core.RefusedException;
import dev.headway.core.project.ProjectCatalog;
import dev.headway.core.project.ProjectReport;
import dev.headway.web.action.Projects;
import dev.headway.web.http.Form;
import dev.headway.web.http.Reply;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.eclipse.jetty.http.HttpStatus;

/** Takes a project's zip. This is the one route of Azkaban's whose failures have a status code. */
final class UploadRoute {
  private static final List<String> TYPES =
      List.of("application/zip", "application/x-zip-compressed", "application/octet-stream");

  private final Projects projects;

  UploadRoute(Projects projects) {
    this.projects = projects;
  }

  Reply answer(Call call) {
    try {
      ProjectCatalog.Upload upload =
          projects.upload(call.caller(), call.project(), () -> zip(call), Optional.empty());
      return call.parameters().has("ajax") ? asJson(upload) : asRedirect(upload);
    } catch (RefusedException refusal) {
      int status =
          switch (refusal.kind()) {
            case INVALID -> HttpStatus.BAD_REQUEST_400;
            case FORBIDDEN ->
                projects.isLockedOutOfUploads(call.caller())
                    ? HttpStatus.FORBIDDEN_403
                    : HttpStatus.BAD_REQUEST_400;
            case NOT_FOUND -> HttpStatus.GONE_410;
            case CONFLICT, UNAVAILABLE -> HttpStatus.INTERNAL_SERVER_ERROR_500;
          };
      return Answer.error(String.valueOf(refusal.getMessage())).toReply().withStatus(status);
    }
  }

  private static Path zip(Call call) {
    Form.Attachment file =
        call.form()
            .file()
            .orElseThrow(
                () ->
                    RefusedException.invalid(
                        "An upload is a multipart POST with the zip in a part named 'file'."));
    if (!file.name().toLowerCase(Locale.ROOT).endsWith(".zip")
        || TYPES.stream().noneMatch(file.type()::startsWith)) {
      throw RefusedException.invalid(
          "The file must be named *.zip and be sent as %s. This one is '%s', sent as '%s'."
              .formatted(TYPES.get(0), file.name(), file.type()));
    }
    return file.content();
  }

  private static Reply asJson(ProjectCatalog.Upload upload) {
    Answer answer =
        new Answer()
            .with("projectId", Long.toString(upload.project().id()))
            .with("version", Integer.toString(upload.project().version()));
    ProjectReport report = upload.report();
    if (!report.findings().isEmpty()) {
      // Clients show these members as HTML.
      answer.with(
          report.hasErrors() ? "error" : "warn",
          report.findings().stream()
              .map(finding -> Html.escape(finding.toString()))
              .collect(Collectors.joining("<br>")));
    }
    return answer
        .toReply()
        .withStatus(report.hasErrors() ? HttpStatus.INTERNAL_SERVER_ERROR_500 : HttpStatus.OK_200);
  }

  private static Reply asRedirect(ProjectCatalog.Upload upload) {
    String page = Pages.linkTo(upload.project().name());
    String findings =
        upload.report().findings().stream()
            .map(finding -> "\n" + finding)
            .collect(Collectors.joining());
    return upload.report().hasErrors()
        ? Flash.FAILURE.leave(page, "The upload was refused, and changed nothing." + findings)
        : Flash.SUCCESS.leave(
            page, "Version %d is uploaded.%s".formatted(upload.project().version(), findings));
  }
}
