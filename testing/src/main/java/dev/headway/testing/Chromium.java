package dev.headway.testing;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.options.AriaRole;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A headless instance of the installed Chromium. Playwright drives it through the installed
 * Node.js.
 */
public final class Chromium implements AutoCloseable {
  private final Playwright playwright =
      Playwright.create(
          new Playwright.CreateOptions()
              .setEnv(
                  Map.of(
                      "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD",
                      "1",
                      "PLAYWRIGHT_NODEJS_PATH",
                      onPath("node").orElseThrow().toString())));
  private final Browser browser =
      playwright
          .chromium()
          .launch(
              new BrowserType.LaunchOptions()
                  .setExecutablePath(onPath("chromium").orElseThrow())
                  .setArgs(List.of("--no-proxy-server")));

  public static boolean isInstalled() {
    return onPath("chromium").isPresent() && onPath("node").isPresent();
  }

  private static Optional<Path> onPath(String program) {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(":"))
        .map(folder -> Path.of(folder, program))
        .filter(Files::isExecutable)
        .findFirst();
  }

  /** Opens a page with a laptop-sized viewport and its own cookies. */
  public Page newPage(String zone) {
    return browser.newPage(
        new Browser.NewPageOptions()
            .setViewportSize(1366, 800)
            .setLocale("en-GB")
            .setTimezoneId(zone));
  }

  /** Fills in the console's login form, which the page must be showing. */
  public static void logIn(Page page, String user, String password) {
    page.getByLabel("User name").fill(user);
    page.getByLabel("Password").fill(password);
    page.getByRole(AriaRole.BUTTON, new Page.GetByRoleOptions().setName("Log in")).click();
  }

  @Override
  public void close() {
    playwright.close();
  }
}
