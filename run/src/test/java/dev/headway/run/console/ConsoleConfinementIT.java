package dev.headway.run.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.BDDAssertions.then;

import com.microsoft.playwright.Locator;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.ProjectFiles;
import org.junit.jupiter.api.Test;

@Thorough
class ConsoleConfinementIT extends ConsoleFixture {
  ConsoleConfinementIT() {
    super("headway.confinement=off");
  }

  @Test
  void theWorkersPageShowsWhatIsInForce() {
    logIn("/admin");

    assertThat(viewer.content()).containsText("Confinement");
    assertThat(viewer.content().getByText("Off", new Locator.GetByTextOptions().setExact(true)))
        .isVisible();
  }

  @Test
  void anAdminTrustsAProjectAndTakesThatBack() throws Exception {
    String project = admin.newProject(ProjectFiles.script("true"));
    logIn("/manager?project=" + project + "&tab=permissions");

    viewer.button("Trust the project").click();
    viewer.confirm("Trust the project");
    assertThat(viewer.content()).containsText("This project is trusted");
    then(admin.get("/projects/" + project).text("isTrusted")).isEqualTo("true");

    viewer.button("Confine its jobs").click();
    assertThat(viewer.content()).containsText("Only an admin of the server can lift that");
    then(admin.get("/projects/" + project).text("isTrusted")).isEqualTo("false");
  }
}
