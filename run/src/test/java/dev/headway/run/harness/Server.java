package dev.headway.run.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.server.Await;
import dev.headway.testing.server.Client;
import dev.headway.testing.server.Http;
import dev.headway.testing.server.Rest;
import dev.headway.testing.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * {@code headway server} on a free port of the loopback address, with a client that is logged in.
 */
public final class Server implements TestServer {
  public static final String PASSWORD = "correct horse é";

  public static final String WORKER_TOKEN = "token-of-the-test";
  private static final Pattern READY = Pattern.compile("ready at (https?://[^\\s\"]+)/");

  private final Path folder;
  private final Map<String, String> environment =
      new HashMap<>(
          Map.of("HEADWAY_ADMIN_PASSWORD", PASSWORD, "HEADWAY_WORKER_TOKEN", WORKER_TOKEN));
  private List<String> launcher = List.of(Headway.LAUNCHER.toString());
  private Path home;
  private Headway process;
  private Http http;
  private Client client;

  public Server(Path folder) {
    this.folder = folder;
    this.home = folder.resolve("a home?é");
    folder.toFile().mkdirs();
  }

  public Path home() {
    return home;
  }

  public Server withHome(Path elsewhere) {
    home = elsewhere;
    return this;
  }

  public Server withTemporaryFolder(Path temporary) {
    return withVariable("HEADWAY_JAVA_OPTIONS", "-Djava.io.tmpdir=" + temporary);
  }

  public Server withSettings(String... lines) throws IOException {
    Files.write(
        Files.createDirectories(home().resolve("conf")).resolve("headway.properties"),
        List.of(lines));
    return this;
  }

  public Server withVariable(String name, String value) {
    environment.put(name, value);
    return this;
  }

  /** Replaces the build's launcher with the given command. */
  public Server startedBy(List<String> words) {
    launcher = words;
    return this;
  }

  public Server start(String... options) throws IOException {
    return begin("server", options);
  }

  /** As {@code headway worker}, whose status page {@link #http} then speaks to. */
  public Server startWorker(String trackers, String... options) throws IOException {
    return begin(
        "worker",
        Stream.concat(Stream.of("--tracker", trackers), Stream.of(options)).toArray(String[]::new));
  }

  private Server begin(String command, String... options) throws IOException {
    List<Object> arguments = new ArrayList<>(List.of(command, "--home", home()));
    arguments.addAll(List.of(options).contains("--port") ? List.of() : List.of("--port", 0));
    arguments.addAll(List.of(options));
    process = Headway.start(launcher, folder, environment, arguments.toArray());
    http = awaitReady(process);
    client = null;
    return this;
  }

  public static Http awaitReady(Headway process) throws IOException {
    Await.await().until(() -> !process.isAlive() || readyLine(process).find());
    Matcher ready = readyLine(process);
    assertThat(ready.find()).as("ready, after %s", process.errors()).isTrue();
    return new Http(ready.group(1));
  }

  private static Matcher readyLine(Headway process) throws IOException {
    // The JSON format escapes slashes.
    return READY.matcher(process.errors().replace("\\/", "/"));
  }

  public Headway process() {
    return process;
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
    return Rest.withPassword(http.url(), "admin", PASSWORD).withNewToken("admin");
  }

  public void crash() {
    process.close();
  }

  public Headway.Result stop() throws Exception {
    process.signal("TERM");
    return process.finish();
  }

  /**
   * Also kills the supervisors and their jobs, which would otherwise write to a folder that is
   * being deleted.
   */
  @Override
  public void close() {
    if (process != null) {
      List<ProcessHandle> started = process.descendants();
      crash();
      started.stream()
          .flatMap(child -> Stream.concat(Stream.of(child), child.descendants()))
          .toList()
          .forEach(ProcessHandle::destroyForcibly);
    }
  }

  /** Returns the cat processes that copy the jobs' output. */
  public List<ProcessHandle> copiers() {
    return process().descendants().stream()
        .filter(
            child ->
                child.info().arguments().stream().flatMap(Arrays::stream).anyMatch("gate"::equals))
        .toList();
  }

  /** Returns the variables with which the command line acts as this server's admin. */
  public Map<String, String> clientVariables() throws Exception {
    return Map.of("HEADWAY_URL", http().url(), "HEADWAY_TOKEN", rest().newToken("admin"));
  }
}
