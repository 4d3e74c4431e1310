package dev.headway.azkaban;

import dev.headway.application.GrantService;
import dev.headway.application.ProjectService;
import dev.headway.core.user.Right;
import dev.headway.http.Parameters;
import dev.headway.internal.project.ProjectRules;
import dev.headway.internal.store.AuditLog;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The {@code ajax=} names of {@code /manager} that concern a project and its rights. */
final class ProjectQueries {
  private static final int MOST_LOG_ROWS = 10_000;

  private final ProjectService projects;
  private final GrantService grants;

  ProjectQueries(ProjectService projects, GrantService grants) {
    this.projects = projects;
    this.grants = grants;
  }

  Map<String, AjaxHandler> routes() {
    Map<String, AjaxHandler> routes = new HashMap<>();
    routes.put("getProjectId", (call, answer) -> {});
    routes.put(
        "checkForWritePermission",
        (call, answer) ->
            answer.with(
                "hasWritePermission", projects.allows(call.caller(), call.project(), Right.WRITE)));
    routes.put(
        "changeDescription",
        (call, answer) ->
            projects.describe(call.caller(), call.project(), call.text("description")));
    routes.put("fetchProjectLogs", this::listChanges);
    routes.put("getPermissions", (call, answer) -> listGrants(rules(call).users(), answer));
    routes.put("getGroupPermissions", (call, answer) -> listGrants(rules(call).groups(), answer));
    routes.put("addPermission", (call, answer) -> grant(call, GrantService.Expecting.NONE));
    routes.put("changePermission", (call, answer) -> grant(call, GrantService.Expecting.ONE));
    routes.put(
        "getProxyUsers", (call, answer) -> answer.with("proxyUsers", rules(call).proxyUsers()));
    routes.put(
        "addProxyUser",
        (call, answer) ->
            grants.setProxyUser(call.caller(), call.project(), call.text("name"), true));
    routes.put(
        "removeProxyUser",
        (call, answer) ->
            grants.setProxyUser(call.caller(), call.project(), call.text("name"), false));
    return routes;
  }

  private ProjectRules rules(AzkabanRequest call) {
    return projects.get(call.caller(), call.project()).rules();
  }

  private void listChanges(AzkabanRequest call, AjaxReply answer) {
    Parameters parameters = call.parameters();
    List<AuditLog.Entry> entries =
        projects.audit(
            call.caller(),
            call.project(),
            Long.MAX_VALUE,
            parameters.count("skip", 0),
            Math.min(MOST_LOG_ROWS, parameters.count("size", 1000)));
    answer
        .with("columns", List.of("user", "time", "type", "message"))
        .with(
            "logData",
            entries.stream()
                .map(entry -> List.of(entry.user(), entry.time(), entry.type(), entry.message()))
                .toList());
  }

  private static void listGrants(Map<String, Set<Right>> byName, AjaxReply answer) {
    answer.withEach(
        "permissions",
        byName.entrySet().stream(),
        grant ->
            new AjaxReply().with("username", grant.getKey()).with("permission", grant.getValue()));
  }

  private void grant(AzkabanRequest call, GrantService.Expecting expecting) {
    Set<Right> rights =
        Right.OF_PROJECTS.stream()
            .sorted()
            .filter(
                right ->
                    call.parameters()
                        .flag("permissions[" + right.name().toLowerCase(Locale.ROOT) + "]"))
            .collect(Collectors.toSet());
    ProjectRules.Grantee kind =
        call.parameters().flag("group") ? ProjectRules.Grantee.GROUP : ProjectRules.Grantee.USER;
    // As in Azkaban, ADMIN is stored on its own, because it implies the other rights.
    grants.set(
        call.caller(),
        call.project(),
        kind,
        call.text("name"),
        rights.contains(Right.ADMIN) ? Set.of(Right.ADMIN) : rights,
        expecting);
  }
}
