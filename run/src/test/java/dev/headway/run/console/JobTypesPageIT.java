package dev.headway.run.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.BDDAssertions.then;

import com.microsoft.playwright.assertions.PlaywrightAssertions;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.Chromium;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Bundles;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Thorough
class JobTypesPageIT {
  @Test
  void uninstallingAnUpgradedTypeLeavesNoVersionOfIt(@TempDir Path folder) throws Exception {
    Prerequisites.require("Chromium and Node.js", Chromium.isInstalled());
    PlaywrightAssertions.setDefaultAssertionTimeout((double) Await.TIMEOUT.toMillis());
    try (Chromium chromium = new Chromium();
        Server server = new Server(folder).start();
        BrowserUser viewer = new BrowserUser(chromium.newPage("UTC"), server.http().url())) {
      viewer.logIn("/admin?tab=job-types", "admin", Server.PASSWORD);
      for (String version : List.of("1.0.0", "2.0.0")) {
        viewer.link("Install a job type").click();
        viewer.choose("greet.jar", Bundles.scripted("greet", version));
        viewer.confirm("Install");
        assertThat(viewer.content()).containsText("third.party.greet " + version);
      }

      viewer.button("Uninstall").click();
      viewer.confirm("Uninstall");

      assertThat(viewer.content()).not().containsText("greet");
      assertThat(viewer.content()).containsText("command");
      then(viewer.faults).isEmpty();
    }
  }
}
