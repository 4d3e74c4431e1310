package dev.headway.run.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.BDDAssertions.then;

import dev.headway.run.harness.RecordingHttpServer;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.ProjectFiles;
import org.junit.jupiter.api.Test;

/** Connections, approvals and called runs in the console. */
@Thorough
class ConsoleJobTypesIT extends ConsoleFixture {
  @Test
  void anAdminAddsTestsAndChangesAConnection() throws Exception {
    String project = admin.newProject(ProjectFiles.of("ping.job", "type=http\nconnection=status"));
    try (RecordingHttpServer site = new RecordingHttpServer("")) {
      logIn("/admin?tab=connections");
      viewer.link("Add a connection").click();
      viewer.dialog().locator("[name=name]").fill("status");
      viewer.dialog().locator("[name=url]").fill(site.url() + "/?token=in-the-url");
      viewer.dialog().locator("[name=password]").fill("a-password");
      viewer.confirm("Save");

      viewer.link("Edit").click();
      viewer.dialog().locator("[name=projects]").fill(project);
      viewer.confirm("Save");
      assertThat(viewer.content()).containsText(project);
      viewer.button("Test").click();
      assertThat(viewer.dialog()).containsText("It works.");
      then(site.requests()).containsExactly("200 /?token=in-the-url");
      then(admin.get("/connections/status").text("hasPassword")).isEqualTo("true");
      then(viewer.page.content()).doesNotContain("in-the-url", "a-password");
    }
    viewer.page.keyboard().press("Escape");
    viewer.link("Used by").click();
    assertThat(viewer.dialog()).containsText("ping.job");
    viewer.open("/manager?tab=secrets&project=" + project);
    assertThat(viewer.content()).containsText("status");
  }

  @Test
  void anApproverWithNoRightsDecidesOnTheOverview() throws Exception {
    admin.newUser("ann");
    String run =
        admin.submit(
            admin.newProject(
                ProjectFiles.of(
                    "ask.job", "type=approval\napprovers=ann\nmessage=<b>Publish?</b>")),
            "ask",
            "{}");
    viewer.logIn("/index", "ann", "long enough");
    assertThat(viewer.content()).containsText("<b>Publish?</b>");
    viewer.button("Reject").click();
    viewer.dialog().locator("[name=comment]").fill("Too few rows");
    viewer.confirm("Reject");

    then(admin.job(admin.ends(run, "FAILED"), "ask").text("reason"))
        .isEqualTo("Rejected by ann: Too few rows.");
    assertThat(viewer.content()).not().containsText("Waiting for approval");
  }

  @Test
  void aCallerAndItsCalledRunLinkToEachOther() throws Exception {
    String run =
        admin.submit(
            admin.newProject(
                ProjectFiles.of("call.job", "type=run-flow\nflow=ask")
                    .file("ask.job", "type=approval")),
            "call",
            "{}");
    String called = admin.awaitReason(run, "call", "Waiting for run").text("calledRun");
    String caller = admin.get(run).text("id");
    logIn("/executor?job=call&execid=" + caller);
    viewer.link("Run " + called).click();
    viewer.link("Run " + caller).waitFor();
    viewer.open("/executor?job=ask&execid=" + called);
    viewer.button("Approve").first().click();
    viewer.confirm("Approve");

    admin.ends(run, "SUCCEEDED");
  }
}
