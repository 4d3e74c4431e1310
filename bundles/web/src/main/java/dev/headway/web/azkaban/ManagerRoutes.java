package dev.headway.web.azkaban;

import dev.headway.core.RefusedException;
import dev.headway.core.project.Project;
import dev.headway.web.action.Actions;
import dev.headway.web.action.Projects;
import dev.headway.web.http.Failure;
import dev.headway.web.http.Parameters;
import dev.headway.web.http.Reply;
import java.util.HashMap;
import java.util.Map;

/**
 * {@code /manager}: projects as wholes. Its {@code ajax=} names are in {@link ProjectQueries} and
 * {@link FlowQueries}.
 */
final class ManagerRoutes {

  private final Projects projects;
  private final UploadRoute upload;
  private final Map<String, Ajax> queries = new HashMap<>();

  ManagerRoutes(Actions actions) {

    this.projects = actions.projects();
    this.upload = new UploadRoute(actions.uploads());
    queries.putAll(new ProjectQueries(projects, actions.grants()).routes());
    queries.putAll(new FlowQueries(actions.flows(), actions.runs()).routes());
  }

  Reply answer(Call call) {
    Parameters parameters = call.parameters();
    if (parameters.is("ajax", "upload") || parameters.is("action", "upload")) {
      return upload.answer(call);
    }
    if (parameters.has("ajax")) {
      return new Answer().filledBy(answer -> query(call, answer)).toReply();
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

  private void query(Call call, Answer answer) {
    answer.with("project", call.project()).with("projectId", projects.idOf(call.project()));
    Ajax.dispatch(queries, call, answer);
  }

  private Answer create(Call call) {
    if (!call.parameters().is("action", "create")) {
      return Answer.error("This path has no action=%s.".formatted(call.text("action")));
    }
    try {
      Project project = projects.create(call.caller(), call.text("name"), call.text("description"));
      return new Answer()
          .with("status", "success")
          .with("action", "redirect")
          .with("path", "manager?project=" + project.name());
    } catch (RefusedException refusal) {
      return new Answer().with("status", "error").with("message", refusal.getMessage());
    }
  }

  private Reply delete(Call call) {
    String name = call.project();
    try {
      return Flash.SUCCESS.leave(
          "/index",
          "Project '%s' was successfully deleted."
              .formatted(projects.delete(call.caller(), name).name()));
    } catch (RefusedException refusal) {
      return Flash.FAILURE.leave(
          refusal.kind() == RefusedException.Kind.NOT_FOUND ? "/index" : Pages.linkTo(name),
          String.valueOf(refusal.getMessage()));
    }
  }

  private Reply purge(Call call) {
    return new Answer()
        .with("success", false)
        .filledBy(
            answer -> {
              projects.purge(call.caller(), call.project());
              answer.with("success", true);
            })
        .toReply();
  }

  private Reply download(Call call) {
    try {
      Projects.Download zip =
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
      return Answer.error(String.valueOf(refusal.getMessage()))
          .toReply()
          .withStatus(Failure.statusOf(refusal));
    }
  }
}
