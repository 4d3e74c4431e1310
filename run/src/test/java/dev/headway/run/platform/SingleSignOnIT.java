package dev.headway.run.platform;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import dev.headway.run.harness.FakeProgram;
import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.Chromium;
import dev.headway.testing.Postgres;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.Await;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import no.nav.security.mock.oauth2.OAuth2Config;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * Logins with a real browser and another project's provider, which is on another site than the
 * server.
 */
@Thorough
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SingleSignOnIT {
  private Path folder;
  private MockOAuth2Server provider;
  private Guide guide;
  private Server server;
  private Chromium chromium;

  @BeforeAll
  void start(@TempDir Path temporary) throws Exception {
    Prerequisites.require("Chromium and Node.js", Chromium.isInstalled());
    folder = temporary;
    // The provider's own login page loads fonts from the internet.
    Path form =
        Files.writeString(
            folder.resolve("login.html"),
            "<form method=post><input name=username><input name=claims><button>Sign in</button></form>");
    provider =
        new MockOAuth2Server(
            OAuth2Config.Companion.fromJson(
                new Gson()
                    .toJson(Map.of("interactiveLogin", true, "loginPagePath", form.toString()))));
    provider.start(InetAddress.getLoopbackAddress(), 0);
    int port = Postgres.freePort();
    guide =
        new Guide(
            "use-single-sign-on",
            Map.of(
                "https://headway.example.org",
                "http://127.0.0.1:" + port,
                "https://login.example.org/realms/staff",
                provider.issuerUrl("staff").toString()));
    server =
        new Server(folder).withSettings(guide.settings()).start("--port", String.valueOf(port));
    chromium = new Chromium();
  }

  @AfterAll
  void stop() {
    if (chromium != null) {
      chromium.close();
      server.close();
      provider.shutdown();
    }
  }

  private static void signIn(Page page, String name) {
    page.locator("[name=username]").fill("id of " + name);
    page.locator("[name=claims]")
        .fill(new Gson().toJson(Map.of("preferred_username", name, "groups", List.of("data"))));
    page.getByText("Sign in").click();
  }

  @Test
  void theConsoleLogsInReturnsToItsPageAndLogsOutAtTheProviderToo() {
    Page page = chromium.newPage("UTC");
    List<String> visited = new ArrayList<>();
    page.onRequest(request -> visited.add(request.url()));
    page.navigate(server.http().url() + "/account");

    page.getByText("Log in with single sign-on").click();
    signIn(page, "bob");

    PlaywrightAssertions.assertThat(page.getByRole(AriaRole.MAIN).locator("h1")).hasText("bob");
    page.getByText("Log out").click();
    page.getByText("Log in with single sign-on").waitFor();
    assertThat(visited)
        .anyMatch(
            url ->
                url.startsWith(provider.endSessionEndpointUrl("staff").toString())
                    && url.contains("id_token_hint="));

    Chromium.logIn(page, "admin", Server.PASSWORD);
    page.getByRole(AriaRole.LINK, new Page.GetByRoleOptions().setName("admin").setExact(true))
        .click();
    page.getByText("Log out").click();
    page.getByText("Log in with single sign-on").waitFor();
  }

  @Test
  void theGuidesCommandsWork() throws Exception {
    FakeProgram browser = FakeProgram.write(folder.resolve("bin/xdg-open"), "");
    Future<String> output =
        ForkJoinTask.adapt(
                () ->
                    guide.run(
                        "sh sso",
                        folder,
                        Map.of("HEADWAY_ADMIN_PASSWORD", Server.PASSWORD, "BROWSER", ""),
                        command -> command))
            .fork();
    Page page = chromium.newPage("UTC");

    page.navigate(Await.await().until(browser::calls, calls -> !calls.isEmpty()).get(0).get(0));
    signIn(page, "ann");

    page.getByText("You can close this page").waitFor();
    assertThat(output.get()).contains("as ann.", "as admin.").containsPattern("ann +provider");
    assertThat(server.rest().send("GET", "/users/ann", "").status()).isEqualTo(404);
  }

  @Test
  void withoutABrowserOnItsMachineTheCommandAsksForACode() throws Exception {
    try (Headway login =
        Headway.start(
            folder,
            Map.of(),
            "login",
            server.http().url(),
            "--no-browser",
            "--home",
            folder.resolve("remote"))) {
      Page page = chromium.newPage("UTC");
      page.navigate(
          Await.await()
              .until(login::errors, text -> text.matches("(?s).*challenge=\\w{64}\n"))
              .lines()
              .toList()
              .get(1));
      signIn(page, "carol");

      assertThat(login.type(page.locator("#code").textContent() + "\n").finish().out())
          .contains("as carol.");
    }
  }
}
