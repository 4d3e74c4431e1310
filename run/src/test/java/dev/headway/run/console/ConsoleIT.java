package dev.headway.run.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.BDDAssertions.then;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.Chromium;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Bundles;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console in Chromium. */
@Thorough
class ConsoleIT extends ConsoleFixture {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";

  @Test
  void aWrongPasswordIsSaidAndTheRightOneLeadsToTheLinkedPage() {
    viewer.open("/history");
    Chromium.logIn(viewer.page, "admin", "wrong");
    assertThat(viewer.page.getByRole(AriaRole.ALERT))
        .hasText("The user name or the password is wrong.");
    viewer.expectRefusal(401);

    Chromium.logIn(viewer.page, "admin", Server.PASSWORD);
    assertThat(viewer.content().locator("h1")).hasText("History");

    viewer.link("admin").click();
    viewer.button("Log out").click();
    assertThat(viewer.button("Log in")).isVisible();
    viewer.page.reload();
    assertThat(viewer.button("Log in")).isVisible();
  }

  @Test
  void theScheduleOfADeletedUserShowsOnTheOverviewAndIsHandedOverThere() throws Exception {
    Rest leaver = admin.newUser("leaver");
    String schedule =
        "/projects/"
            + leaver.newProject(ProjectFiles.script("true"))
            + "/flows/job/schedules/default";
    leaver.put(schedule, "{'cron': '0 0 0 2 1 ?'}");
    logIn("/admin?tab=users&search=leaver");
    viewer.link("Delete").click();
    assertThat(viewer.dialog()).containsText("the schedule 'default'");
    viewer.confirm("Delete");
    assertThat(viewer.dialog()).isHidden();

    viewer.open("/index");
    assertThat(viewer.content()).containsText("leaver, no longer exists");
    viewer.link("Hand over").click();
    viewer.dialog().getByLabel("Hand over to").fill("admin");
    viewer.confirm("Hand over");
    assertThat(viewer.content()).not().containsText("no longer exists");
    then(admin.get(schedule).text("user")).isEqualTo("admin");
    admin.delete(schedule);
  }

  @Test
  void aChannelThatLosesNoticesShowsOnTheOverview() throws Exception {
    String project =
        admin.newProject(ProjectFiles.script("true", "success.emails=ann@example.org"));
    admin.awaitStatus(admin.submit(project, "job", ""), "SUCCEEDED");
    Await.await().until(() -> admin.get("/overview").body().contains("droppedNotices"));

    logIn("/index");

    assertThat(viewer.content())
        .containsText(
            "Notifications of %s do not reach mail. Headway has given up on 1 notification. The server has no setting mail.host."
                .formatted(project));
    admin.delete("/projects/" + project);
  }

  @Test
  void aDroppedZipGetsItsReportAndAVersionCanBeComparedAndRolledBack() throws Exception {
    logIn("/index?all");
    viewer.link("Upload").waitFor();
    viewer.drop("dropped.zip", ProjectFiles.of("a.job", "type=noop\ndependencies=" + MARKUP).zip());
    viewer.confirm("Upload");
    assertThat(viewer.page.getByLabel("Validation report")).containsText("a.job:2");
    assertThat(viewer.page.getByLabel("Validation report")).containsText(MARKUP);
    viewer.expectRefusal(422);

    viewer.choose("dropped.zip", ProjectFiles.script("echo first\n").zip());
    viewer.confirm("Upload");
    viewer.link("Open the project").click();
    assertThat(viewer.link("job")).isVisible();

    viewer.link("Upload").click();
    viewer.choose("next.zip", ProjectFiles.script("echo second\n").zip());
    viewer.confirm("Upload");
    viewer.link("Open the project").click();
    viewer.link("Versions").click();
    assertThat(viewer.content()).containsText(Pattern.compile("-echo first\\s*\\+echo second"));
    viewer.button("Roll back").click();
    viewer.confirm("Roll back");
    assertThat(viewer.link("Version 3")).isVisible();
    then(admin.get("/projects/dropped/versions/3/file?path=job.sh").text("text"))
        .isEqualTo("echo first\n");
  }

  @Test
  void aRunIsStartedFromItsFormAndWatchedLiveWithMarkupAsText(@TempDir Path signals)
      throws Exception {
    String project =
        admin.newProject(
            ProjectFiles.flow(
                    "f",
                    """
        nodes:
          - name: "%s"
            type: command
            config:
              command: sh talk.sh ${word}
          - {name: unwanted, type: command, config: {command: "false"}}
        """
                        .formatted(MARKUP))
                .file(
                    "talk.sh",
                    """
        printf '\\033[31mred\\033[0m %%s\\n' "$1" '%s'
        until [ -e '%s/go' ]; do sleep 0.05; done
        echo the end
        """
                        .formatted(MARKUP, signals)));
    logIn("/manager?project=" + project + "&flow=f");
    viewer.link("Run").click();
    viewer.dialog().getByPlaceholder("key").first().fill("word");
    viewer.dialog().getByPlaceholder("value").first().fill("greetings");
    viewer.dialog().getByLabel("unwanted").uncheck();
    viewer.confirm("Run");

    viewer.link(MARKUP + ": Running").click();
    assertThat(viewer.log()).containsText("red greetings");
    assertThat(viewer.log()).containsText("red " + MARKUP);
    assertThat(viewer.log()).not().containsText("the end");
    Locator red =
        viewer.log().getByText("red", new Locator.GetByTextOptions().setExact(true)).first();
    assertThat(red)
        .not()
        .hasCSS("color", (String) viewer.log().evaluate("log => getComputedStyle(log).color"));

    Files.createFile(signals.resolve("go"));
    assertThat(viewer.log()).containsText("the end");
    assertThat(viewer.link(MARKUP + ": Succeeded")).isVisible();
    assertThat(viewer.link("unwanted: Skipped")).isVisible();
    viewer.link("Properties").click();
    assertThat(viewer.content()).containsText(Pattern.compile("sh talk.sh greetings.*f.flow:5"));
    for (String tab : List.of("Jobs", "Gantt", "Run log")) {
      viewer.link(tab).click();
      assertThat(viewer.link(tab)).hasAttribute("aria-current", Pattern.compile(".+"));
      assertThat(viewer.content()).containsText(MARKUP);
      assertThat(viewer.page.locator("img")).hasCount(0);
    }
  }

  @Test
  void oneClickLeadsFromTheFrontPageToTheErrorAndASecondRetries(@TempDir Path signals)
      throws Exception {
    String project =
        admin.newProject(
            new ProjectFiles()
                .job("extract", "true")
                .job(
                    "load",
                    "[ -e '%s/mended' ] && exit; seq 50000; echo 'KeyError: customer'; seq 50000; false"
                        .formatted(signals),
                    "dependencies=extract"));
    admin.awaitStatus(admin.submit(project, "load", ""), "FAILED");
    logIn("/index");

    viewer
        .content()
        .getByRole(AriaRole.LINK)
        .filter(new Locator.FilterOptions().setHasText(project))
        .click();
    assertThat(viewer.log().locator("[aria-current]")).containsText("KeyError: customer");
    assertThat(viewer.log().locator("[aria-current]")).isInViewport();

    viewer.page.getByLabel("Search the log").fill("31337");
    viewer.page.getByLabel("Search the log").press("Enter");
    assertThat(viewer.log().locator("[aria-current]")).containsText("31337");
    viewer.log().locator(".line:has-text('31339')").getByTitle("Link to this line").click();
    String link = viewer.page.url();
    then(viewer.page.waitForDownload(() -> viewer.page.getByText("Download").click()).path())
        .content()
        .contains("KeyError: customer")
        .hasLineCount(100_003);

    Files.createFile(signals.resolve("mended"));
    viewer.button("Retry failed jobs").click();
    assertThat(viewer.link("load: Succeeded")).isVisible();
    viewer.link("Attempt 0: Failed").click();
    assertThat(viewer.log()).containsText("KeyError: customer");

    viewer.open("/admin?tab=audit-log");
    assertThat(
            viewer
                .content()
                .getByRole(
                    AriaRole.CELL, new Locator.GetByRoleOptions().setName(project).setExact(true))
                .first())
        .isVisible();

    viewer.page.navigate(link);
    assertThat(viewer.log().locator("[aria-current]")).containsText("31339");
    assertThat(viewer.log().locator("[aria-current]")).isInViewport();
  }

  @Test
  void aScheduleIsSaidInWordsAndItsPastIsBackfilled() throws Exception {
    String project = admin.newProject(ProjectFiles.script("true"));
    logIn("/manager?project=" + project + "&flow=job");
    viewer.link("Schedule").click();
    viewer.dialog().locator("[name=when]").fill("30 4 * * 1-5");
    viewer.dialog().locator("[name=zone]").fill("UTC");
    viewer.dialog().locator("[name=start]").fill("2099-01-01T00:00");
    assertThat(viewer.dialog()).containsText("At 04:30, Monday through Friday");
    viewer.confirm("Save");
    assertThat(viewer.dialog()).isHidden();
    // In the viewer's zone, which is nine hours ahead.
    assertThat(viewer.content()).containsText("13:30");

    viewer.link("Backfill").click();
    viewer.dialog().locator("[name=from]").fill("2024-03-01");
    viewer.dialog().locator("[name=to]").fill("2024-03-05");
    viewer.confirm("Preview");
    viewer.confirm("Start 3 runs");
    assertThat(viewer.content()).containsText("3 of 3");
    then(admin.get("/runs?project=" + project).each("logicalTime"))
        .containsExactly("2024-03-05T04:30:00Z", "2024-03-04T04:30:00Z", "2024-03-01T04:30:00Z");
  }

  @Test
  void aJobTypeIsInstalledUpgradedAndRolledBack() throws Exception {
    logIn("/admin?tab=job-types");
    Locator active =
        viewer
            .page
            .getByRole(AriaRole.ROW)
            .filter(
                new Locator.FilterOptions()
                    .setHasText(Pattern.compile("third.party.greet.*Active")));
    for (String version : List.of("1.0.0", "2.0.0")) {
      viewer.link("Install a job type").click();
      viewer.choose("greet.jar", Bundles.scripted("greet", version));
      viewer.confirm("Install");
      assertThat(active).containsText(version);
    }
    viewer.button("Roll back").click();
    viewer.confirm("Roll back");
    assertThat(active).containsText("1.0.0");

    String run =
        admin.submit(
            admin.newProject(ProjectFiles.of("job.job", "type=greet\nscript=echo version $0")),
            "job",
            "");
    viewer.open("/executor?job=job&execid=" + admin.awaitStatus(run, "SUCCEEDED").text("id"));
    assertThat(viewer.log()).containsText("version 1.0.0");
  }

  @Test
  void everyTabOfEveryPageFitsAPhoneAndHasAnAddressOfItsOwn() throws Exception {
    String project = admin.newProject(ProjectFiles.script("true"));
    String run = admin.awaitStatus(admin.submit(project, "job", ""), "SUCCEEDED").text("id");
    viewer.page.setViewportSize(390, 800);
    logIn("/index");
    for (String address :
        List.of(
            "/manager?project=" + project,
            "/manager?flow=job&project=" + project,
            "/executor?execid=" + run,
            "/admin")) {
      viewer.open(address);
      Locator tabs = viewer.content().locator(".tabs").first().getByRole(AriaRole.LINK);
      tabs.first().waitFor();
      for (Locator tab : tabs.all()) {
        tab.click();
        viewer.page.reload();
        assertThat(tab).hasAttribute("aria-current", Pattern.compile(".+"));
        assertThat(viewer.page.getByText("Loading…")).hasCount(0);
        then(viewer.page.evaluate("document.documentElement.scrollWidth"))
            .as(viewer.page.url())
            .isEqualTo(390);
      }
    }
  }

  @Test
  void aRefusalAndALostConnectionAreShown() throws Exception {
    String project = admin.newProject(ProjectFiles.script("true"));
    admin.newUser("visitor");
    viewer.logIn("/manager?project=" + project, "visitor", "long enough");
    assertThat(viewer.page.getByRole(AriaRole.ALERT)).containsText("visitor");
    viewer.expectRefusal(403);

    viewer.link("History").click();
    String port = String.valueOf(URI.create(server.http().url()).getPort());
    server.crash();
    assertThat(viewer.page.getByText("The connection to the server is lost")).isVisible();
    assertThat(viewer.content().locator("h1")).hasText("History");
    server.start("--port", port);
    assertThat(viewer.page.getByText("The connection to the server is lost")).isHidden();
    viewer.faults.removeIf(fault -> fault.startsWith("Failed to load resource"));
  }

  @Test
  void aReaderIsOfferedNoControlAndAzkabansLinksLeadToTheirViews() throws Exception {
    String project =
        admin.newProject(ProjectFiles.script("printf '%60000s NEEDLE\\n' x | tr ' ' x"));
    String run = admin.awaitStatus(admin.submit(project, "job", ""), "SUCCEEDED").text("id");
    admin.newUser("reader");
    admin.put("/projects/" + project + "/users/reader", "{'rights': ['READ']}");

    viewer.logIn("/manager?permissions&project=" + project, "reader", "long enough");
    assertThat(viewer.button("Grant rights")).isDisabled();
    viewer.open("/history?advfilter=true&status=50&flowcontain=&projcontain=" + project);
    assertThat(viewer.link("#" + run)).isVisible();
    assertThat(viewer.page.getByLabel("Status")).hasValue("SUCCEEDED");
    viewer.open("/executor?job=job&find=xNEEDLE&execid=" + run);
    assertThat(viewer.log().locator("mark")).isInViewport();
    assertThat(viewer.button("Run again")).isDisabled();
    viewer.open("/manager?flow=job&form=run&project=" + project);
    assertThat(viewer.dialog()).containsText("This needs the right");
    assertThat(viewer.dialog().locator("[type=submit]")).isDisabled();
    viewer.open("/executor");
    assertThat(viewer.content().locator("h1")).hasText("Overview");
  }

  @Test
  void addingAPoolDoesNotReplaceOne() throws Exception {
    admin.put("/pools/warehouse", "{'size': 7}");
    logIn("/admin?tab=queues-and-pools&form=pool");
    viewer.dialog().locator("[name=name]").fill("warehouse");
    viewer.confirm("Save");

    assertThat(viewer.dialog()).containsText("There is one named warehouse.");
    then(admin.get("/pools").each("size")).containsExactly("7");
  }

  @Test
  void thePolicyStopsAScriptThatGotIntoThePage() {
    logIn("/index");
    viewer.page.evaluate(
        "document.body.append(Object.assign(document.createElement('script'), { text: 'window.hasRun = true' }))");

    viewer.page.waitForCondition(
        () -> viewer.faults.removeIf(fault -> fault.contains("Content Security Policy")));
    then(viewer.page.evaluate("window.hasRun")).isNull();
  }
}
