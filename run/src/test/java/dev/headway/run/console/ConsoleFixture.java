package dev.headway.run.console;

import static org.assertj.core.api.BDDAssertions.then;

import com.microsoft.playwright.assertions.PlaywrightAssertions;
import dev.headway.run.harness.Server;
import dev.headway.testing.Chromium;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Rest;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** A server and Chromium. Any error that the browser logs fails the test in which it comes. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ConsoleFixture {
  private final String[] settings;
  private Chromium chromium;
  Path folder;
  Server server;
  Rest admin;
  BrowserUser viewer;

  ConsoleFixture(String... settings) {
    this.settings = settings;
  }

  @BeforeAll
  void start(@TempDir Path temporary) throws Exception {
    Prerequisites.require("Chromium and Node.js", Chromium.isInstalled());
    PlaywrightAssertions.setDefaultAssertionTimeout((double) Await.TIMEOUT.toMillis());
    folder = temporary;
    chromium = new Chromium();
    server = new Server(folder).withSettings(settings).start();
    admin = server.rest();
  }

  @AfterAll
  void stop() {
    if (chromium != null) {
      chromium.close();
      server.close();
    }
  }

  @BeforeEach
  void openBrowser() {
    viewer = new BrowserUser(chromium.newPage("Asia/Tokyo"), server.http().url());
  }

  /** Replaces the viewer, who is in Tokyo unless a test calls this. */
  void moveViewerTo(String zone) {
    viewer.close();
    viewer = new BrowserUser(chromium.newPage(zone), server.http().url());
  }

  @AfterEach
  void nothingWentWrong() {
    viewer.close();
    then(viewer.faults).isEmpty();
  }

  void logIn(String address) {
    viewer.logIn(address, "admin", Server.PASSWORD);
  }
}
