package dev.headway.application;

import dev.headway.auth.access.Caller;
import dev.headway.core.RefusedException;
import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.core.user.Right;
import dev.headway.internal.connection.ConnectionCatalog;
import dev.headway.internal.connection.ConnectionCheck;
import dev.headway.internal.connection.ConnectionTester;
import dev.headway.internal.connection.ConnectionUse;
import dev.headway.internal.connection.StoredConnection;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectCatalog;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The connections. Only an admin of the server changes or tests one, and no operation returns a
 * password.
 */
public final class ConnectionService {
  private static final String AUDIT_TYPE = "CONNECTION";

  /** A connection, with those of its projects that the caller may read. */
  public record VisibleConnection(StoredConnection stored, List<Project> projects) {}

  /** A place in the latest version of a project that names a connection. */
  public record UseInProject(Project project, ConnectionUse use) {}

  /** The parts of a connection to set. A part that is absent keeps its value. */
  public record Change(
      Optional<String> url,
      Optional<String> user,
      Optional<String> password,
      Optional<String> driver,
      Optional<List<String>> projects) {}

  private final AccessControl access;
  private final AuditRecorder auditor;
  private final ProjectCatalog catalog;
  private final ConnectionCatalog connections;
  private final ConnectionTester tester;

  ConnectionService(AccessControl access, BackendServices services, ConnectionTester tester) {
    this.access = access;
    this.auditor = services.auditor();
    this.catalog = services.catalog();
    this.connections = services.connections();
    this.tester = tester;
  }

  /**
   * Returns all connections to an admin, and to others those of the projects that they may read.
   */
  public List<VisibleConnection> list(Caller caller) {
    List<Project> readable =
        catalog.list().stream().filter(project -> AccessControl.canRead(caller, project)).toList();
    return connections.list().stream()
        .map(
            stored ->
                new VisibleConnection(
                    stored,
                    readable.stream()
                        .filter(project -> stored.projectIds().contains(project.id()))
                        .toList()))
        .filter(visible -> caller.user().has(Right.ADMIN) || !visible.projects().isEmpty())
        .toList();
  }

  public VisibleConnection get(Caller caller, String name) {
    return list(caller).stream()
        .filter(visible -> visible.stored().name().equals(name))
        .findFirst()
        .orElseThrow(() -> ConnectionCatalog.noSuchConnection(name));
  }

  public List<UseInProject> uses(VisibleConnection connection) {
    return connection.projects().stream()
        .flatMap(
            project ->
                ConnectionUse.in(catalog.definition(project)).stream()
                    .filter(use -> use.connection().equals(connection.stored().name()))
                    .map(use -> new UseInProject(project, use)))
        .toList();
  }

  /**
   * Adds or changes a connection, and returns the names of the projects that it has created. A
   * project that does not exist is created, because the right belongs to the project and not to
   * whoever takes its name later.
   */
  public synchronized List<String> set(Caller caller, String name, Change change) {
    access.require(caller, Right.ADMIN);
    Optional<StoredConnection> old =
        connections.list().stream().filter(stored -> stored.name().equals(name)).findFirst();
    ConnectionSettings before =
        old.flatMap(StoredConnection::settings)
            .orElse(new ConnectionSettings(name, "", "", "", ""));
    ConnectionSettings settings =
        ConnectionCheck.check(
            new ConnectionSettings(
                name,
                change.url().map(String::strip).orElse(before.url()),
                change.user().map(String::strip).orElse(before.user()),
                change.password().orElse(before.password()),
                change.driver().map(String::strip).orElse(before.driver())));
    List<String> created = new ArrayList<>();
    Set<Long> projectIds =
        change
            .projects()
            .map(names -> findOrCreate(caller, names, created))
            .or(() -> old.map(StoredConnection::projectIds))
            .orElse(Set.of());
    auditor.record(
        caller,
        -1,
        AUDIT_TYPE,
        describe(name, old.isPresent(), change),
        () -> connections.put(settings, projectIds, caller.name()));
    return created;
  }

  private Set<Long> findOrCreate(Caller caller, List<String> names, List<String> created) {
    names.stream().map(String::strip).forEach(catalog::checkName);
    return names.stream()
        .map(String::strip)
        .map(
            name ->
                catalog
                    .find(name)
                    .orElseGet(
                        () -> {
                          created.add(name);
                          return auditor.record(
                              id ->
                                  auditor.entry(
                                      caller, id, "CREATED", "Created the project " + name + "."),
                              () -> catalog.create(name, name, caller.name()));
                        })
                    .id())
        .collect(Collectors.toSet());
  }

  private static String describe(String name, boolean existed, Change change) {
    String parts =
        Stream.of(
                change.url().map(any -> "URL"),
                change.user().map(any -> "user"),
                change.password().map(any -> "password"),
                change.driver().map(any -> "driver"),
                change
                    .projects()
                    .map(
                        names ->
                            "projects (%s)"
                                .formatted(names.isEmpty() ? "none" : String.join(", ", names))))
            .flatMap(Optional::stream)
            .collect(Collectors.joining(", "));
    return "%s the connection %s, setting its %s."
        .formatted(existed ? "Changed" : "Added", name, parts.isEmpty() ? "time of change" : parts);
  }

  public synchronized void delete(Caller caller, String name) {
    access.require(caller, Right.ADMIN);
    auditor.record(
        caller,
        -1,
        AUDIT_TYPE,
        "Deleted the connection " + name + ".",
        () -> connections.delete(name));
  }

  public ConnectionTester.Result test(Caller caller, String name) {
    access.require(caller, Right.ADMIN);
    ConnectionSettings settings =
        get(caller, name)
            .stored()
            .settings()
            .orElseThrow(
                () ->
                    RefusedException.conflict(
                        "The connection %s was encrypted with another key than the server's. Set it again."
                            .formatted(name)));
    auditor.record(caller, -1, AUDIT_TYPE, "Tested the connection " + name + ".", () -> {});
    return tester.test(settings);
  }
}
