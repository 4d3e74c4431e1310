package dev.headway.testing.server;

import dev.headway.auth.user.Passwords;
import dev.headway.core.user.Right;
import dev.headway.core.user.User;
import dev.headway.internal.cluster.HttpEndpoint;
import dev.headway.internal.settings.ProcessSettings;
import dev.headway.internal.settings.ServerSettings;
import dev.headway.internal.store.UserStore;
import dev.headway.runtime.Home;
import dev.headway.runtime.OsgiFramework;
import dev.headway.runtime.ProcessRoles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleException;

/**
 * A server in the test's JVM, on a free port of the loopback address, with SQLite and a real
 * worker. It serves the route groups of whichever bundles the test's module depends on.
 */
public final class InProcessServer implements TestServer {
  public static final String PASSWORD = "correct horse é";

  private final Path home;
  private final EmbeddedFelix felix;
  private final ProcessRoles roles;
  private final Http http;
  private final String adminToken;
  private @Nullable Client client;

  /** Starts the server. The settings are the lines of its settings file. */
  public InProcessServer(Path folder, String... settings) throws Exception {
    home = folder.resolve("a home?é");
    Files.write(
        Files.createDirectories(home.resolve("conf")).resolve("headway.properties"),
        List.of(settings));
    felix = new EmbeddedFelix(folder);
    OsgiFramework framework = felix.framework();
    Home site = new Home(home);
    site.lock().close();
    roles =
        new ProcessRoles(
            framework,
            site.settings(
                framework,
                home,
                Map.of(
                    ServerSettings.PORT.key(),
                    "0",
                    ProcessSettings.HOME_ID.key(),
                    site.identity())));
    roles.startTrackers();
    framework
        .service(UserStore.class)
        .put(
            new UserStore.Account(
                new User("admin", Set.of(), Set.of(Right.ADMIN), Set.of(), null),
                Passwords.hash(PASSWORD)));
    roles.startServices();
    roles.start("http");
    http = new Http(framework.service(HttpEndpoint.class).url().toString().replaceFirst("/$", ""));
    adminToken = Rest.withPassword(http.url(), "admin", PASSWORD).newToken("admin");
  }

  public Path home() {
    return home;
  }

  /** Returns a service of the server, for what no route can do. */
  public <T> T service(Class<T> type) {
    return felix.framework().service(type);
  }

  public Http http() {
    return http;
  }

  @Override
  public Client client() throws Exception {
    if (client == null) {
      client = new Client(http, PASSWORD);
    }
    return client;
  }

  /** Headway's own API, as admin. */
  public Rest rest() throws Exception {
    return Rest.withPassword(http.url(), "admin", PASSWORD)
        .with("Authorization", "Bearer " + adminToken);
  }

  /** The variables that make a client command call this server as admin. */
  public Map<String, String> clientVariables() {
    return Map.of("HEADWAY_URL", http.url(), "HEADWAY_TOKEN", adminToken);
  }

  /** Jobs outlive a server by design, so those that still run are killed here. */
  @Override
  public void close() {
    List<ProcessHandle> started =
        ProcessHandle.current()
            .children()
            .filter(this::isStartedHere)
            .flatMap(child -> Stream.concat(Stream.of(child), child.descendants()))
            .toList();
    roles.close();
    try {
      felix.close();
    } catch (BundleException e) {
      throw new IllegalStateException(e);
    } finally {
      started.forEach(ProcessHandle::destroyForcibly);
    }
  }

  private boolean isStartedHere(ProcessHandle process) {
    return process.info().commandLine().orElse("").contains(home.toString());
  }
}
