package dev.headway.run.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.BDDAssertions.then;

import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import org.junit.jupiter.api.Test;

/** Starting and retrying runs in Chromium, and forms that must not overwrite an existing item. */
class ConsoleRunsIT extends ConsoleFixture {
  ConsoleRunsIT() {
    super("headway.keep.failed.runs=0s");
  }

  @Test
  void aJobTickedInsideAnUntickedFlowRunsAndNothingTickedIsRefused() throws Exception {
    String project =
        admin.newProject(
            ProjectFiles.flow(
                "f",
                """
        nodes:
          - {name: outer, type: noop}
          - name: inner
            type: flow
            nodes: [{name: wanted, type: noop}, {name: unwanted, type: noop}]
        """));
    logIn("/manager?project=" + project + "&flow=f&form=run");
    viewer.button("None").click();
    viewer.confirm("Run");
    assertThat(viewer.dialog()).containsText("nothing to run");
    viewer.expectRefusal(400);

    viewer.dialog().getByLabel("inner:wanted").check();
    viewer.confirm("Run");
    assertThat(viewer.content()).containsText("Succeeded");

    Run run =
        new Run(
            server.client(),
            Long.parseLong(admin.get("/runs?project=" + project).each("id").get(0)));
    then(run.ends("SUCCEEDED").statuses())
        .containsEntry("inner:wanted", "SUCCEEDED")
        .containsEntry("inner:unwanted", "SKIPPED")
        .containsEntry("outer", "SKIPPED");
  }

  @Test
  void aFailedRunIsRetriedOnTheNewVersionAndAsksAboutFilesThatAreGone() throws Exception {
    ProjectFiles first =
        new ProjectFiles()
            .job("extract", "touch staged")
            .job("load", "exit 1", "dependencies=extract");
    String project = admin.newProject(first);
    String run = admin.submit(project, "load", "{}");
    String id = admin.awaitStatus(run, "FAILED").text("id");
    ProjectFiles mended =
        new ProjectFiles()
            .job("extract", "touch staged")
            .job(
                "load",
                "ls staged && false",
                "dependencies=extract",
                "job.succeed.on.failure=true");
    admin.send("POST", "/projects/" + project + "/versions", mended.zip());

    logIn("/executor?execid=" + id);
    assertThat(viewer.content()).containsText("A plain retry stays on version 1.");
    viewer.button("Retry on version 2").click();
    assertThat(viewer.dialog()).containsText("The run's files are gone");
    viewer.expectRefusal(409);
    viewer.confirm("Go on");

    assertThat(viewer.content()).containsText("Succeeded past a failure");
    then(admin.get(run + "/jobs/load/log").text("text")).contains(" - staged\n");
    viewer.open("/history?project=" + project);
    assertThat(viewer.content()).containsText("Succeeded past a failure");
  }

  @Test
  void addingASecretOrAGrantDoesNotReplaceOne() throws Exception {
    String project =
        admin.newProject(ProjectFiles.script("[ \"$KEY\" = first ]", "env.KEY=${secret.key}"));
    admin.put("/projects/" + project + "/secrets/key", "{'value': 'first'}");

    logIn("/manager?project=" + project + "&tab=secrets&form=secret");
    viewer.dialog().getByLabel("Name").fill("key");
    viewer.dialog().getByLabel("Value").fill("second");
    viewer.confirm("Set");
    assertThat(viewer.dialog()).containsText("already has a secret named 'key'");
    viewer.expectRefusal(409);
    admin.awaitStatus(admin.submit(project, "job", "{}"), "SUCCEEDED");

    viewer.open("/manager?project=" + project + "&tab=permissions&form=grant");
    viewer.dialog().getByLabel("Name").fill("admin");
    viewer.confirm("Grant");
    assertThat(viewer.dialog()).containsText("admin already has a grant");
    viewer.expectRefusal(409);
    then(admin.get("/projects/" + project).json().get("users").toString()).contains("ADMIN");
  }
}
