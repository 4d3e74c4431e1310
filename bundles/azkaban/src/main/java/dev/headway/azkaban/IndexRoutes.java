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
            "fetchallprojects", (request, reply) -> list(request, project -> true, reply),
            "fetchuserprojects",
                (request, reply) -> {
                  String user =
                      request.parameters().optional("user").orElse(request.caller().name());
                  list(
                      request,
                      project ->
                          Right.READ.isIn(project.rules().users().getOrDefault(user, Set.of())),
                      reply);
                });
  }

  Reply answer(AzkabanRequest request) {
    if (request.parameters().has("ajax")) {
      return new AjaxReply()
          .fillWith(reply -> AjaxHandler.dispatch(routes, request, reply))
          .toReply();
    }
    return AzkabanPages.projects(request, projects.readable(request.caller()));
  }

  private void list(AzkabanRequest request, Predicate<Project> isWanted, AjaxReply reply) {
    reply.withEach(
        "projects",
        projects.readable(request.caller()).stream().filter(isWanted),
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
