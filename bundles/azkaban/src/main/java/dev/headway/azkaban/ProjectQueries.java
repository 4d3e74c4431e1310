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
  private static final int MAX_LOG_ROWS = 10_000;

  private final ProjectService projects;
  private final GrantService grants;

  ProjectQueries(ProjectService projects, GrantService grants) {
    this.projects = projects;
    this.grants = grants;
  }

  Map<String, AjaxHandler> routes() {
    Map<String, AjaxHandler> routes = new HashMap<>();
    routes.put("getProjectId", (request, reply) -> {});
    routes.put(
        "checkForWritePermission",
        (request, reply) ->
            reply.with(
                "hasWritePermission",
                projects.allows(request.caller(), request.project(), Right.WRITE)));
    routes.put(
        "changeDescription",
        (request, reply) ->
            projects.describe(request.caller(), request.project(), request.text("description")));
    routes.put("fetchProjectLogs", this::listChanges);
    routes.put("getPermissions", (request, reply) -> listGrants(rules(request).users(), reply));
    routes.put(
        "getGroupPermissions", (request, reply) -> listGrants(rules(request).groups(), reply));
    routes.put(
        "addPermission", (request, reply) -> grant(request, GrantService.ExpectedGrant.NONE));
    routes.put(
        "changePermission", (request, reply) -> grant(request, GrantService.ExpectedGrant.ONE));
    routes.put(
        "getProxyUsers", (request, reply) -> reply.with("proxyUsers", rules(request).proxyUsers()));
    routes.put(
        "addProxyUser",
        (request, reply) ->
            grants.setProxyUser(request.caller(), request.project(), request.text("name"), true));
    routes.put(
        "removeProxyUser",
        (request, reply) ->
            grants.setProxyUser(request.caller(), request.project(), request.text("name"), false));
    return routes;
  }

  private ProjectRules rules(AzkabanRequest request) {
    return projects.get(request.caller(), request.project()).rules();
  }

  private void listChanges(AzkabanRequest request, AjaxReply reply) {
    Parameters parameters = request.parameters();
    List<AuditLog.Entry> entries =
        projects.audit(
            request.caller(),
            request.project(),
            Long.MAX_VALUE,
            parameters.count("skip", 0),
            Math.min(MAX_LOG_ROWS, parameters.count("size", 1000)));
    reply
        .with("columns", List.of("user", "time", "type", "message"))
        .with(
            "logData",
            entries.stream()
                .map(entry -> List.of(entry.user(), entry.time(), entry.type(), entry.message()))
                .toList());
  }

  private static void listGrants(Map<String, Set<Right>> byName, AjaxReply reply) {
    reply.withEach(
        "permissions",
        byName.entrySet().stream(),
        grant ->
            new AjaxReply().with("username", grant.getKey()).with("permission", grant.getValue()));
  }

  private void grant(AzkabanRequest request, GrantService.ExpectedGrant expected) {
    Set<Right> rights =
        Right.OF_PROJECTS.stream()
            .sorted()
            .filter(
                right ->
                    request
                        .parameters()
                        .flag("permissions[" + right.name().toLowerCase(Locale.ROOT) + "]"))
            .collect(Collectors.toSet());
    ProjectRules.Grantee kind =
        request.parameters().flag("group") ? ProjectRules.Grantee.GROUP : ProjectRules.Grantee.USER;
    // As in Azkaban, ADMIN is stored on its own, because it implies the other rights.
    grants.set(
        request.caller(),
        request.project(),
        kind,
        request.text("name"),
        rights.contains(Right.ADMIN) ? Set.of(Right.ADMIN) : rights,
        expected);
  }
}
