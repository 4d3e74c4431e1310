package dev.headway.run.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.BDDAssertions.then;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Workers, queues and tokens in Chromium. */
@Thorough
class ConsoleAdminIT extends ConsoleFixture {
  ConsoleAdminIT() {
    super("lockdown.create.projects=true", "lockdown.upload.projects=true");
  }

  @Test
  void aUserWhomTheSiteKeepsFromUploadingIsNotOfferedIt() throws Exception {
    String project = admin.newProject(ProjectFiles.script("true"));
    admin.newUser("writer");
    admin.put("/projects/" + project + "/users/writer", "{'rights': ['READ', 'WRITE']}");
    viewer.logIn("/index?all", "writer", "long enough");
    assertThat(viewer.button("New project")).isDisabled();

    viewer.link(project).click();

    assertThat(viewer.link("Describe")).isVisible();
    assertThat(viewer.button("Upload")).isDisabled();
  }

  @Test
  void onAPhoneAWorkerIsDecommissionedStopsCountingAndIsRemoved() throws Exception {
    try (Server worker =
        new Server(folder.resolve("worker")).startWorker(server.http().url(), "--slots", "3")) {
      viewer.page.setViewportSize(390, 800);
      logIn("/index");
      assertThat(viewer.content()).containsText("0 of 13 slots in use");

      viewer.link("2 workers").click();
      Locator drain = viewer.row("0 of 3").getByRole(AriaRole.BUTTON);
      then(drain.boundingBox().x + drain.boundingBox().width).isLessThan(390);
      drain.click();
      viewer.button("Decommission").waitFor();
      viewer.link("Overview").click();
      assertThat(viewer.content()).containsText("0 of 10 slots in use");
      viewer.link("2 workers").click();
      viewer.button("Decommission").click();
      viewer.confirm("Decommission");
      Await.await().until(() -> !worker.process().isAlive());
      viewer.link("Overview").click();
      assertThat(viewer.content()).containsText("0 of 10 slots in use");

      viewer.link("1 worker").click();
      assertThat(viewer.row("Decommissioned")).not().containsText("It has been");
      viewer.button("Remove").click();
      viewer.confirm("Remove");
      assertThat(viewer.content().locator("tbody tr")).hasCount(1);
    }
  }

  @Test
  void theDefaultQueueOffersNoDeleteAndAQueuesErrorsUseTheFormsWords() throws Exception {
    logIn("/admin?tab=queues-and-pools");
    assertThat(viewer.row("default").getByRole(AriaRole.LINK)).hasText("Edit");
    assertThat(viewer.button("Delete")).hasCount(0);

    viewer.link("Add a queue").click();
    viewer.field("Name").fill("reports");
    viewer.field("Projects").fill("fniance");
    viewer.confirm("Save");
    viewer.expectRefusal(400);

    assertThat(viewer.dialog().getByRole(AriaRole.ALERT))
        .hasText("There is no project named 'fniance'.");
    then(admin.get("/queues").each("name")).containsExactly("default");
  }

  @Test
  void anExpiredTokenSaysSoAndAWrongLifetimeIsNamedByItsLabel() throws Exception {
    admin.post("/users/admin/tokens", "{'name': 'brief', 'lifetime': '0s'}");
    admin.post("/users/admin/tokens", "{'name': 'lasting', 'lifetime': '90d'}");
    logIn("/account");
    assertThat(viewer.row("Expired")).hasText(Pattern.compile("brief"));

    viewer.link("Issue a token").click();
    viewer.field("What it is for").fill("deploys");
    viewer.field("Lifetime").fill("a year");
    viewer.confirm("Issue");
    viewer.expectRefusal(400);

    assertThat(viewer.dialog().getByRole(AriaRole.ALERT)).containsText("“Lifetime”");
  }
}
