package dev.headway.azkaban;

import dev.headway.application.ApplicationServices;
import dev.headway.application.ProjectService;
import dev.headway.core.RefusedException;
import dev.headway.http.HttpFailure;
import dev.headway.http.Parameters;
import dev.headway.http.Reply;
import dev.headway.internal.project.Project;
import java.util.HashMap;
import java.util.Map;

/**
 * Serves {@code /manager}, which creates, deletes, uploads and downloads projects. Its {@code
 * ajax=} names are in {@link ProjectQueries} and {@link FlowQueries}.
 */
final class ManagerRoutes {

  private final ProjectService projects;
  private final UploadRoute upload;
  private final Map<String, AjaxHandler> queries = new HashMap<>();

  ManagerRoutes(ApplicationServices application) {

    this.projects = application.projects();
    this.upload = new UploadRoute(application.uploads());
    queries.putAll(new ProjectQueries(projects, application.grants()).routes());
    queries.putAll(new FlowQueries(application.flows(), application.runs()).routes());
  }

  Reply answer(AzkabanRequest request) {
    Parameters parameters = request.parameters();
    if (parameters.is("ajax", "upload") || parameters.is("action", "upload")) {
      return upload.answer(request);
    }
    if (parameters.has("ajax")) {
      return new AjaxReply().fillWith(reply -> query(request, reply)).toReply();
    }
    if (request.exchange().isPost()) {
      return parameters.has("action") ? create(request).toReply() : Reply.text("");
    }
    if (parameters.flag("delete", false)) {
      return delete(request);
    }
    if (parameters.flag("purge", false)) {
      return purge(request);
    }
    return parameters.flag("download", false) ? download(request) : AzkabanPages.console(request);
  }

  private void query(AzkabanRequest request, AjaxReply reply) {
    reply.with("project", request.project()).with("projectId", projects.idOf(request.project()));
    AjaxHandler.dispatch(queries, request, reply);
  }

  private AjaxReply create(AzkabanRequest request) {
    if (!request.parameters().is("action", "create")) {
      return AjaxReply.error("This path has no action=%s.".formatted(request.text("action")));
    }
    try {
      Project project =
          projects.create(request.caller(), request.text("name"), request.text("description"));
      return new AjaxReply()
          .with("status", "success")
          .with("action", "redirect")
          .with("path", "manager?project=" + project.name());
    } catch (RefusedException refusal) {
      return new AjaxReply().with("status", "error").with("message", refusal.getMessage());
    }
  }

  private Reply delete(AzkabanRequest request) {
    String name = request.project();
    try {
      return FlashMessage.SUCCESS.redirectWith(
          "/index",
          "Project '%s' was successfully deleted."
              .formatted(projects.delete(request.caller(), name).name()));
    } catch (RefusedException refusal) {
      return FlashMessage.FAILURE.redirectWith(
          refusal.kind() == RefusedException.Kind.NOT_FOUND ? "/index" : AzkabanPages.linkTo(name),
          String.valueOf(refusal.getMessage()));
    }
  }

  private Reply purge(AzkabanRequest request) {
    return new AjaxReply()
        .with("success", false)
        .fillWith(
            reply -> {
              projects.purge(request.caller(), request.project());
              reply.with("success", true);
            })
        .toReply();
  }

  private Reply download(AzkabanRequest request) {
    try {
      ProjectService.Download zip =
          projects.download(
              request.caller(),
              request.project(),
              request
                  .parameters()
                  .optional("version")
                  .map(given -> request.parameters().number("version")));
      return Reply.file(Reply.ZIP, zip.fileName(), zip.content())
          .withHeader("version", Integer.toString(zip.version().version()))
          .withHeader("projectId", Long.toString(zip.version().projectId()));
    } catch (RefusedException refusal) {
      return AjaxReply.error(String.valueOf(refusal.getMessage()))
          .toReply()
          .withStatus(HttpFailure.statusOf(refusal));
    }
  }
}
