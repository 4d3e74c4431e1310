package dev.headway.run.structure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Installed;
import dev.headway.run.harness.Server;
import dev.headway.testing.server.Bundles;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A bundle that the server knows nothing of adds routes. */
class RoutePlugInIT {
  @TempDir Path folder;

  @Test
  void aBundleAddsARouteGroupAndAnOperationOfTheApi() throws Exception {
    Server server = new Server(folder);
    Path plugIns = Files.createDirectories(server.home().resolve("plugins"));
    Files.write(
        plugIns.resolve("group.jar"),
        Bundles.plugIn(
            "dev.headway.http.RouteGroup",
            """
    public Set<String> paths() { return Set.of("/hello/"); }
    public Audience audience() { return Audience.PUBLIC; }
    public Reply answer(Exchange exchange) { return Reply.text("Hello at " + exchange.path()); }
    """,
            Installed.bundles()));
    Files.write(
        plugIns.resolve("operation.jar"),
        Bundles.plugIn(
            "dev.headway.web.rest.route.RestRoutes",
            """
    public record Greeting(String text) {}
    public void addTo(Routes routes) {
      routes.add("GET /greeting", "greet", "Greets.")
          .answers(Greeting.class, (call, none) -> new Greeting("Hello, " + call.caller().name()));
    }
    """,
            Installed.bundles()));
    try (server) {
      server.start("--slots", "0");

      assertThat(server.http().get("/hello/there").body()).isEqualTo("Hello at /hello/there");
      assertThat(server.http().get("/api/v1/openapi.json").body()).contains("\"greet\"");
      assertThat(server.http().get("/api/v1/greeting").statusCode()).isEqualTo(401);
      assertThat(server.rest().get("/greeting").text("text")).isEqualTo("Hello, admin");
    }
  }
}
