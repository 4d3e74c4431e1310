package dev.headway.azkaban;

import dev.headway.application.UploadService;
import dev.headway.core.RefusedException;
import dev.headway.core.project.Finding;
import dev.headway.http.Form;
import dev.headway.http.Reply;
import dev.headway.internal.project.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpStatus;

/**
 * Receives a project's zip. In Azkaban's API, this is the only route that reports failures with an
 * HTTP status code.
 */
final class UploadRoute {
  private static final List<String> TYPES =
      List.of("application/zip", "application/x-zip-compressed", "application/octet-stream");

  private final UploadService uploads;

  UploadRoute(UploadService uploads) {
    this.uploads = uploads;
  }

  Reply answer(AzkabanRequest request) {
    try {
      UploadService.Result upload =
          uploads.upload(
              request.caller(),
              request.project(),
              () -> zip(request),
              UploadService.Options.AZKABAN);
      return request.parameters().has("ajax") ? asJson(upload) : asRedirect(upload);
    } catch (RefusedException refusal) {
      int status =
          switch (refusal.kind()) {
            case INVALID -> HttpStatus.BAD_REQUEST_400;
            case FORBIDDEN ->
                uploads.isLockedOut(request.caller())
                    ? HttpStatus.FORBIDDEN_403
                    : HttpStatus.BAD_REQUEST_400;
            case NOT_FOUND -> HttpStatus.GONE_410;
            case CONFLICT, UNAVAILABLE -> HttpStatus.INTERNAL_SERVER_ERROR_500;
          };
      return AjaxReply.error(String.valueOf(refusal.getMessage())).toReply().withStatus(status);
    }
  }

  private static Path zip(AzkabanRequest request) {
    Form.Attachment file =
        request
            .form()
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

  private static Reply asJson(UploadService.Result upload) {
    Project project = upload.project().orElseThrow();
    AjaxReply reply =
        new AjaxReply()
            .with("projectId", Long.toString(project.id()))
            .with("version", Integer.toString(project.version()));
    // Clients show these members as HTML.
    String text =
        Stream.concat(upload.findings().stream().map(Finding::toString), upload.refusal().stream())
            .map(Html::escape)
            .collect(Collectors.joining("<br>"));
    boolean isRefused = upload.refusal().isPresent();
    if (!text.isEmpty()) {
      reply.with(isRefused ? "error" : "warn", text);
    }
    return reply
        .toReply()
        .withStatus(isRefused ? HttpStatus.INTERNAL_SERVER_ERROR_500 : HttpStatus.OK_200);
  }

  private static Reply asRedirect(UploadService.Result upload) {
    Project project = upload.project().orElseThrow();
    String page = AzkabanPages.linkTo(project.name());
    String findings =
        upload.findings().stream().map(finding -> "\n" + finding).collect(Collectors.joining());
    return upload.refusal().isPresent()
        ? FlashMessage.FAILURE.redirectWith(
            page, "The upload was refused, and changed nothing." + findings)
        : FlashMessage.SUCCESS.redirectWith(
            page, "Version %d is uploaded.%s".formatted(project.version(), findings));
  }
}
