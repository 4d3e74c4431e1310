package dev.headway.azkaban;

import dev.headway.application.ProjectService;
import dev.headway.core.user.Right;
import dev.headway.http.Reply;
import dev.headway.internal.project.Project;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** {@code /index}: the list of projects. */
final class IndexRoutes {
  private final ProjectService projects;
  private final Map<String, AjaxHandler> routes;

  IndexRoutes(ProjectService projects) {
    this.projects = projects;
    this.routes =
        Map.of(
            "fetchallprojects", (call, answer) -> list(call, project -> true, answer),
            "fetchuserprojects",
                (call, answer) -> {
                  String user = call.parameters().optional("user").orElse(call.caller().name());
                  list(
                      call,
                      project ->
                          Right.READ.isIn(project.rules().users().getOrDefault(user, Set.of())),
                      answer);
                });
  }

  Reply answer(AzkabanRequest call) {
    if (call.parameters().has("ajax")) {
      return new AjaxReply()
          .filledBy(answer -> AjaxHandler.dispatch(routes, call, answer))
          .toReply();
    }
    return Pages.projects(call, projects.readable(call.caller()));
  }

  private void list(AzkabanRequest call, Predicate<Project> isWanted, AjaxReply answer) {
    answer.withEach(
        "projects",
        projects.readable(call.caller()).stream().filter(isWanted),
        project ->
            new AjaxReply()
                .with("projectId", project.id())
                .with("projectName", project.name())
                .with("createdBy", project.modifiedBy())
                .with("createdTime", project.createdTime())
                .withEach(
                    "userPermissions",
                    project.rules().users().entrySet().stream(),
                    IndexRoutes::pair)
                .withEach(
                    "groupPermissions",
                    project.rules().groups().entrySet().stream(),
                    IndexRoutes::pair));
  }

  private static AjaxReply pair(Map.Entry<String, Set<Right>> grant) {
    return new AjaxReply()
        .with("first", grant.getKey())
        .with("second", Map.of("types", grant.getValue()));
  }
}
