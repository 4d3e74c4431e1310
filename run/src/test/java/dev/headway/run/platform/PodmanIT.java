package dev.headway.run.platform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Server;
import dev.headway.testing.Postgres;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.SelfSignedCertificate;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PodmanIT extends ContainerContract {
  private final int registryPort = Postgres.freePort();

  PodmanIT() throws IOException {
    super("podman");
  }

  @Override
  int registryPort() {
    return registryPort;
  }

  /**
   * The registry serves what Podman has saved, and holds the manifest back until the reason has
   * been seen.
   */
  @Test
  void aPullIsTheReasonForWaiting() throws Exception {
    Path saved = folder.resolve("saved");
    host.addImage("localhost/small:1");
    host.run(
        "podman save --format docker-dir -o \"$1\" localhost/small:1; podman rmi localhost/small:1",
        saved);
    Files.writeString(
        folder.resolve("engine/registries.conf"),
        "[[registry]]\nlocation = '127.0.0.1:%d'\ninsecure = true\n".formatted(registryPort));
    CompletableFuture<Boolean> seen = new CompletableFuture<>();
    HttpsServer registry =
        HttpsServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), registryPort), 0);
    registry.setHttpsConfigurator(
        new HttpsConfigurator(SelfSignedCertificate.create(folder, "ip:127.0.0.1").context()));
    registry.createContext(
        "/v2/",
        exchange -> {
          String path = exchange.getRequestURI().getPath();
          try (exchange) {
            boolean isManifest = path.equals("/v2/small/manifests/1") && seen.join();
            Path file =
                saved.resolve(
                    isManifest
                        ? "manifest.json"
                        : path.replaceFirst(".*sha256:", "").replace('/', '_'));
            byte[] body = Files.exists(file) ? Files.readAllBytes(file) : "{}".getBytes(UTF_8);
            exchange
                .getResponseHeaders()
                .set(
                    "Content-Type",
                    isManifest
                        ? "application/vnd.docker.distribution.manifest.v2+json"
                        : "application/json");
            exchange.sendResponseHeaders(
                Files.exists(file) || path.equals("/v2/") ? 200 : 404, body.length);
            exchange.getResponseBody().write(body);
          }
        });
    registry.start();
    try {
      String image = "127.0.0.1:" + registryPort + "/small:1";
      Run run = client.start(ProjectFiles.script("echo pulled", "headway.image=" + image), "job");

      awaitReason(run, "Waiting for the image " + image + " to be pulled.");
      seen.complete(true);

      assertThat(run.ends("SUCCEEDED").output("job")).endsWith("pulled");
      assertThat(
              client
                  .start(ProjectFiles.script("true", "headway.image=" + image + "0"), "job")
                  .ends("FAILED")
                  .reason("job"))
          .startsWith("The image " + image + "0 could not be pulled.");
    } finally {
      seen.complete(true);
      registry.stop(0);
    }
  }

  @Test
  void aPlainJobCannotChangeWhatTheEngineRuns() throws Exception {
    Run run =
        client
            .start(
                ProjectFiles.script(
                    "for folder in /var/lib/containers ~/.config/containers; do touch $folder/planted 2>/dev/null || echo refused; done"),
                "job")
            .ends("SUCCEEDED");

    assertThat(run.output("job")).containsExactly("refused", "refused");
  }

  @Test
  void theFilesOfAJobBelongToItsAccount() throws Exception {
    Prerequisites.require("setfacl");
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    List<String> settings = new ArrayList<>(host.settings());
    settings.addAll(
        List.of(
            "execute.as.user=true",
            "azkaban.group.name=nogroup",
            "headway.worker.folder=" + folder.resolve("accounts-worker")));
    try (Server other =
        new Server(folder.resolve("accounts"))
            .startedBy(host.beside(folder, Headway.LAUNCHER))
            .withSettings(settings.toArray(String[]::new))) {
      host.variables.forEach(other::withVariable);

      Run run =
          other
              .start()
              .client()
              .start(
                  job(
                      "touch made; stat -c %u made; echo '{\"a\": 1}' > $JOB_OUTPUT_PROP_FILE",
                      "user.to.proxy=nobody"),
                  "job")
              .ends("SUCCEEDED");

      assertThat(run.output("job")).containsExactly("65534");
      assertThat(host.run("find \"$1\" -name made -printf %u", folder.resolve("accounts-worker")))
          .isEqualTo("nobody");
    }
  }

  @Test
  void theGuidesCommandsWork() throws Exception {
    Path reader = Files.createDirectories(folder.resolve("reader"));
    Files.writeString(
        Files.createDirectories(reader.resolve("reference")).resolve("countries.csv"), "");
    Guide guide =
        new Guide(
            "run-in-containers", Map.of("/srv/reference", reader.resolve("reference").toString()));
    host.run("podman tag $1 docker.io/library/python:3.12-slim", IMAGE);
    String settings = guide.settings() + String.join("\n", host.settings());
    Files.writeString(
        Files.createDirectories(reader.resolve(".headway/conf")).resolve("headway.properties"),
        settings);
    try (Server site =
        new Server(folder.resolve("site"))
            .startedBy(host.beside(folder, Headway.LAUNCHER))
            .withSettings(settings)) {
      host.variables.forEach(site::withVariable);
      Map<String, String> variables = new HashMap<>(host.variables);
      variables.putAll(
          Map.of(
              "HEADWAY_URL",
              site.start().http().url(),
              "HEADWAY_TOKEN",
              site.rest().newToken("admin")));

      assertThat(
              guide.run(
                  "sh containers",
                  reader,
                  variables,
                  command -> host.beside(reader, command.toArray())))
          .contains("120 orders", "countries.csv");
    }
  }
}
