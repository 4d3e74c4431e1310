package dev.headway.run.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.BDDAssertions.then;

import com.google.gson.JsonObject;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Setting, reading and resuming schedules, and reading backfills, in Chromium. */
@Thorough
class ConsoleScheduleFormIT extends ConsoleFixture {
  private static final ProjectFiles FLOW =
      ProjectFiles.flow(
          "f",
          "nodes: [{name: a, type: command, config: {command: 'sleep 600'}}, {name: b, type: noop}]");

  private static String scheduleOf(String project) {
    return "/projects/" + project + "/flows/f/schedules/default";
  }

  private static String schedulesPageOf(String project) {
    return "/manager?project=" + project + "&flow=f&tab=schedules";
  }

  @Test
  void aScheduleGetsAnSlaThatKillsAndAnEndThroughTheScreensAlone() throws Exception {
    String project = admin.newProject(FLOW);
    logIn(schedulesPageOf(project));

    viewer.link("Schedule").click();
    viewer.field("When").fill("1s");
    viewer.field("End").fill("2099-12-31");
    viewer.dialog().getByText("SLAs", new Locator.GetByTextOptions().setExact(true)).click();
    viewer.button("Add an SLA").click();
    viewer.field("Job").fill("a");
    viewer.field("Within").fill("soon");
    viewer.field("Or else").selectOption("Kill");
    viewer.confirm("Save");
    viewer.expectRefusal(400);
    assertThat(viewer.dialog().getByRole(AriaRole.ALERT)).containsText("“Within”");
    viewer.field("Within").fill("1s");
    Locator recipients = viewer.dialog().locator("[name=slaEmails]");
    recipients.fill("bob");
    viewer.confirm("Save");
    assertThat(viewer.dialog().getByRole(AriaRole.ALERT)).hasText("“bob” is not a mail address.");
    recipients.clear();
    viewer.confirm("Save");

    assertThat(viewer.content()).containsText("a must succeed within 1s, or else kill");
    assertThat(viewer.content()).containsText("31 Dec 2099, included");
    String first =
        Await.await()
            .until(
                () -> admin.get("/runs?status=FAILED,KILLED&project=" + project).each("id"),
                ids -> !ids.isEmpty())
            .get(0);
    then(admin.get(scheduleOf(project)).body()).contains("2099-12-31T23:59:59");
    admin.delete(scheduleOf(project));
    then(admin.get("/runs/" + first).body()).contains("SLA");
  }

  @Test
  void everyMemberOfAScheduleIsShownAndSurvivesAnEditOfAnother() throws Exception {
    String project = admin.newProject(FLOW);
    admin.put(
        scheduleOf(project),
        """
        {'cron': '0 4 * * *', 'zone': 'Europe/Berlin', 'start': '2090-01-02T03:04', 'end': '2091-05-06', 'missed': 'ALL', 'deadline': '07:15',
         'conditions': [{'type': 'event', 'parameters': {'name': 'ready', 'match': 'de.*'}}], 'maxWait': '3h',
         'options': {'parameters': {'region': 'north', 'db.password': 'opensesame'}, 'nodeProperties': {'a': {'retries': '7'}},
           'disabled': ['b'], 'failureAction': 'CANCEL_ALL', 'concurrency': 'PIPELINE', 'pipelineLevel': 2,
           'failureEmails': ['ann@example.org'], 'successEmails': [], 'mailOnFirstFailure': false,
           'slaEmails': ['bob@example.org'], 'slas': [{'within': '30m', 'needsSuccess': false, 'alerts': true, 'kills': true}]}}""");
    JsonObject expected = admin.get(scheduleOf(project)).json().getAsJsonObject("setting");
    logIn(schedulesPageOf(project));

    for (String shown :
        List.of(
            "2 Jan 2090",
            "6 May 2091, included",
            "Run them all",
            "07:15 (Europe/Berlin)",
            "de.*",
            "3h",
            "north",
            "********",
            "retries (in a)",
            "Jobs left outb",
            "Kill everything",
            "That job and its children",
            "ann@example.org",
            "nobody",
            "Only when the run has ended",
            "bob@example.org",
            "The run must end within 30m, or else alert and kill")) {
      assertThat(viewer.content()).containsText(shown);
    }
    viewer.link("Edit").click();
    viewer.field("When").fill("0 5 * * *");
    viewer.confirm("Save");

    assertThat(viewer.content()).containsText("At 05:00");
    expected.addProperty("cron", "0 5 * * *");
    then(admin.get(scheduleOf(project)).json().getAsJsonObject("setting")).isEqualTo(expected);
  }

  @Test
  void aMaskedParameterNeedNotBeTypedAgainToEditAScheduleOrToRunAgain() throws Exception {
    String project =
        admin.newProject(
            ProjectFiles.script("[ \"$KEY\" = opensesame ]", "env.KEY=${db.password}"));
    String schedule = "/projects/" + project + "/flows/job/schedules/default";
    admin.put(
        schedule,
        "{'period': '3000d', 'start': '2090-01-01', 'options': {'parameters': {'db.password': 'opensesame'}}}");
    logIn("/manager?project=" + project + "&flow=job&tab=schedules");

    viewer.link("Edit").click();
    viewer.field("Start").fill("");
    viewer.field("When").fill("1s");
    viewer.confirm("Save");
    viewer.row("Succeeded").getByRole(AriaRole.LINK).last().click();
    admin.delete(schedule);
    String first = viewer.heading().innerText();
    viewer.link("Run again").click();
    viewer.field("If a run is in progress").selectOption("IGNORE");
    viewer.confirm("Run");

    assertThat(viewer.heading()).not().hasText(first);
    assertThat(viewer.link("job: Succeeded")).isVisible();
  }

  @Test
  void resumeSaysHowManyCatchUpRunsItStarts() throws Exception {
    String project = admin.newProject(ProjectFiles.flow("f", "nodes: [{name: a, type: noop}]"));
    admin.put(scheduleOf(project), "{'period': '1s', 'missed': 'LATEST'}");
    admin.post(scheduleOf(project) + "/pause", "");
    Await.await()
        .until(() -> admin.get(scheduleOf(project) + "/catch-up").text("runs").equals("1"));
    logIn(schedulesPageOf(project));

    viewer.button("Resume").click();
    assertThat(viewer.dialog())
        .containsText(
            Pattern.compile("It has missed \\d+ ticks?. Resuming starts 1 catch-up run."));
    viewer.confirm("Resume");

    assertThat(viewer.button("Pause")).isVisible();
    admin.delete(scheduleOf(project));
  }

  @Test
  void aScheduleOfAFileOffersNeitherEditNorDelete() throws Exception {
    String project =
        admin.newProject(
            ProjectFiles.flow(
                "f",
                "trigger: {schedule: {type: cron, value: '0 0 4 2 1 ?'}}\nnodes: [{name: a, type: noop}]"));
    logIn(schedulesPageOf(project));

    assertThat(viewer.content())
        .containsText("To change it or to delete it, upload a new version.");
    assertThat(viewer.link("Edit").or(viewer.button("Delete"))).hasCount(0);
  }

  @Test
  void aBackfillsRowDescribesItAndLeadsToItsOwnRunsWhoseDatesAreInTheirOwnZone() throws Exception {
    String project = admin.newProject(FLOW);
    admin.put(
        scheduleOf(project),
        "{'cron': '0 4 * * *', 'zone': 'Europe/Berlin', 'start': '2090-01-01'}");
    String other = admin.submit(project, "f", "");
    admin.post(other + "/kill", "");
    admin.ends(other, "KILLED");
    String id =
        admin
            .post(
                "/projects/" + project + "/flows/f/backfills",
                "{'from': '2024-12-14', 'to': '2024-12-15', 'parallel': 2, 'parameters': {'region': 'north'}}")
            .text("id");
    Await.await().until(() -> admin.get("/backfills/" + id).body().contains("{\"RUNNING\":2}"));
    admin.post("/backfills/" + id + "/cancel", "");
    moveViewerTo("America/Los_Angeles");
    logIn("/manager?project=" + project + "&flow=f&tab=backfills");

    assertThat(viewer.row("#" + id))
        .containsText(
            Pattern.compile("14 Dec 2024, 04:00.* to 15 Dec 2024.*2 at once.*region.*north"));
    viewer.link("2 killed").click();
    assertThat(viewer.heading()).hasText("History");
    assertThat(viewer.content().locator("tbody tr"))
        .containsText(new String[] {"15 Dec 2024, 04:00", "14 Dec 2024, 04:00"});
    assertThat(viewer.content().locator("tbody tr")).hasCount(2);
    viewer.row("14 Dec").getByRole(AriaRole.LINK).first().click();
    assertThat(viewer.content()).containsText(Pattern.compile("For\\s*14 Dec 2024, 04:00 CET"));
  }
}
