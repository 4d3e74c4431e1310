package dev.headway.web.rest;

import dev.headway.api.connection.ConnectionChange;
import dev.headway.api.connection.ConnectionChanged;
import dev.headway.api.connection.ConnectionJson;
import dev.headway.api.connection.ConnectionTestReport;
import dev.headway.application.ConnectionService;
import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.internal.connection.ConnectionParts;
import dev.headway.internal.connection.ConnectionTester;
import dev.headway.internal.connection.StoredConnection;
import dev.headway.internal.project.Project;
import dev.headway.web.rest.route.Invocation;
import dev.headway.web.rest.route.PageQuery;
import dev.headway.web.rest.route.Routes;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The routes for connections. */
record ConnectionRoutes(ConnectionService connections) {
  void addTo(Routes routes) {
    routes
        .add(
            "GET /connections",
            "listConnections",
            "The connections that the caller's projects may use, or all of them for an admin of the server. No route gives a password.")
        .taking(PageQuery.class)
        .lists(
            ConnectionJson.class,
            (invocation, page) ->
                page.byName(
                    connections.list(invocation.caller()).stream()
                        .map(connection -> toJson(connection, Optional.empty())),
                    ConnectionJson::name));
    routes
        .add(
            "GET /connections/{name}",
            "getConnection",
            "A connection, with the places that name it.")
        .answers(ConnectionJson.class, (invocation, none) -> details(invocation));
    routes
        .add(
            "PATCH /connections/{name}",
            "setConnection",
            "Adds a connection, or changes the given parts of one. For admins of the server.")
        .taking(ConnectionChange.class)
        .answers(
            ConnectionChanged.class,
            (invocation, body) -> {
              List<String> created =
                  connections.set(
                      invocation.caller(),
                      invocation.text("name"),
                      new ConnectionService.Change(
                          body.url(),
                          body.user(),
                          body.password(),
                          body.driver(),
                          body.projects()));
              return new ConnectionChanged(details(invocation), created);
            });
    routes
        .add(
            "DELETE /connections/{name}",
            "deleteConnection",
            "Deletes a connection. For admins of the server.")
        .does(
            (invocation, none) -> connections.delete(invocation.caller(), invocation.text("name")));
    routes
        .add(
            "POST /connections/{name}/test",
            "testConnection",
            "Logs in through a connection from the server's machine. For admins of the server.")
        .answers(
            ConnectionTestReport.class,
            (invocation, none) -> {
              ConnectionTester.Result result =
                  connections.test(invocation.caller(), invocation.text("name"));
              return new ConnectionTestReport(result.works(), result.message());
            });
  }

  private ConnectionJson details(Invocation invocation) {
    ConnectionService.VisibleConnection connection =
        connections.get(invocation.caller(), invocation.text("name"));
    return toJson(
        connection,
        Optional.of(
            connections.uses(connection).stream()
                .map(
                    found ->
                        new ConnectionJson.ConnectionUser(
                            found.project().name(),
                            unlessEmpty(found.use().job()),
                            found.use().location().toString()))
                .toList()));
  }

  private static ConnectionJson toJson(
      ConnectionService.VisibleConnection connection,
      Optional<List<ConnectionJson.ConnectionUser>> usedBy) {
    StoredConnection stored = connection.stored();
    Optional<ConnectionSettings> settings = stored.settings();
    return new ConnectionJson(
        stored.name(),
        settings.map(ConnectionParts::shownUrl),
        settings.flatMap(known -> unlessEmpty(known.user())),
        settings.filter(known -> !known.password().isEmpty()).isPresent(),
        settings.flatMap(known -> unlessEmpty(known.driver())),
        connection.projects().stream().map(Project::name).toList(),
        stored.setBy(),
        Instant.ofEpochMilli(stored.setTime()),
        usedBy);
  }

  private static Optional<String> unlessEmpty(String text) {
    return Optional.of(text).filter(any -> !any.isEmpty());
  }
}
