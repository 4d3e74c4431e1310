package dev.headway.web.azkaban;

import dev.headway.core.project.Project;
import dev.headway.core.user.Right;
import dev.headway.web.action.Projects;
import dev.headway.web.http.Reply;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** {@code /index}: the list of projects. */
final class IndexRoutes {
  private final Projects projects;
  private final Map<String, Ajax> routes;

  IndexRoutes(Projects projects) {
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

  Reply answer(Call call) {
    if (call.parameters().has("ajax")) {
      return new Answer().filledBy(answer -> Ajax.dispatch(routes, call, answer)).toReply();
    }
    return Pages.projects(call, projects.readable(call.caller()));
  }

  private void list(Call call, Predicate<Project> isWanted, Answer answer) {
    answer.withEach(
        "projects",
        projects.readable(call.caller()).stream().filter(isWanted),
        project ->
            new Answer()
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

  private static Answer pair(Map.Entry<String, Set<Right>> grant) {
    return new Answer()
        .with("first", grant.getKey())
        .with("second", Map.of("types", grant.getValue()));
  }
}
