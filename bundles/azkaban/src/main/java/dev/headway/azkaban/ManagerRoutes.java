package dev.headway.azkaban;

import dev.headway.application.Application;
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

  ManagerRoutes(Application actions) {

    this.projects = actions.projects();
    this.upload = new UploadRoute(actions.uploads());
    queries.putAll(new ProjectQueries(projects, actions.grants()).routes());
    queries.putAll(new FlowQueries(actions.flows(), actions.runs()).routes());
  }

  Reply answer(AzkabanRequest call) {
    Parameters parameters = call.parameters();
    if (parameters.is("ajax", "upload") || parameters.is("action", "upload")) {
      return upload.answer(call);
    }
    if (parameters.has("ajax")) {
      return new AjaxReply().filledBy(answer -> query(call, answer)).toReply();
    }
    if (call.exchange().isPost()) {
      return parameters.has("action") ? create(call).toReply() : Reply.text("");
    }
    if (parameters.flag("delete", false)) {
      return delete(call);
    }
    if (parameters.flag("purge", false)) {
      return purge(call);
    }
    return parameters.flag("download", false) ? download(call) : Pages.console(call);
  }

  private void query(AzkabanRequest call, AjaxReply answer) {
    answer.with("project", call.project()).with("projectId", projects.idOf(call.project()));
    AjaxHandler.dispatch(queries, call, answer);
  }

  private AjaxReply create(AzkabanRequest call) {
    if (!call.parameters().is("action", "create")) {
      return AjaxReply.error("This path has no action=%s.".formatted(call.text("action")));
    }
    try {
      Project project = projects.create(call.caller(), call.text("name"), call.text("description"));
      return new AjaxReply()
          .with("status", "success")
          .with("action", "redirect")
          .with("path", "manager?project=" + project.name());
    } catch (RefusedException refusal) {
      return new AjaxReply().with("status", "error").with("message", refusal.getMessage());
    }
  }

  private Reply delete(AzkabanRequest call) {
    String name = call.project();
    try {
      return FlashMessage.SUCCESS.leave(
          "/index",
          "Project '%s' was successfully deleted."
              .formatted(projects.delete(call.caller(), name).name()));
    } catch (RefusedException refusal) {
      return FlashMessage.FAILURE.leave(
          refusal.kind() == RefusedException.Kind.NOT_FOUND ? "/index" : Pages.linkTo(name),
          String.valueOf(refusal.getMessage()));
    }
  }

  private Reply purge(AzkabanRequest call) {
    return new AjaxReply()
        .with("success", false)
        .filledBy(
            answer -> {
              projects.purge(call.caller(), call.project());
              answer.with("success", true);
            })
        .toReply();
  }

  private Reply download(AzkabanRequest call) {
    try {
      ProjectService.Download zip =
          projects.download(
              call.caller(),
              call.project(),
              call.parameters()
                  .optional("version")
                  .map(given -> call.parameters().number("version")));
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
