package dev.headway.run.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import org.junit.jupiter.api.Test;

/** What the console says of backfills that would wait, and of ticks that are late. */
@Thorough
class ConsoleSchedulesIT extends ConsoleFixture {
  private static final String JOB = "nodes: [{name: a, type: noop}]";

  @Test
  void aBackfillsPreviewNamesTheDaysThatWouldWaitAndItCanGoAheadWithout() throws Exception {
    String project = admin.newProject(ProjectFiles.flow("f", JOB).file("g.flow", JOB));
    admin.put(
        "/projects/" + project + "/flows/f/schedules/default",
        "{'cron': '0 0 * * *', 'start': '2090-01-01', 'conditions': [{'type': 'flow', 'parameters': {'flow': 'g'}}]}");
    logIn("/manager?project=" + project + "&flow=f");
    viewer.link("Backfill").click();
    assertThat(viewer.dialog()).containsText("Go ahead without");
    viewer.dialog().locator("[name=from]").fill("2024-03-01");
    viewer.dialog().locator("[name=to]").fill("2024-03-02");
    viewer.confirm("Preview");
    assertThat(viewer.dialog()).containsText("2 runs would wait");
    assertThat(viewer.dialog()).containsText("/g to succeed");

    viewer.dialog().locator("[name=ignoresConditions]").check();
    viewer.confirm("Preview");
    viewer.confirm("Start 2 runs");
    assertThat(viewer.content()).containsText("2 of 2");
  }

  @Test
  void aTickThatGaveUpShowsAsLate() throws Exception {
    String project = admin.newProject(ProjectFiles.flow("f", JOB));
    String schedule = "/projects/" + project + "/flows/f/schedules/default";
    admin.put(
        schedule,
        "{'cron': '* * * ? * *', 'maxWait': '1ms', 'conditions': [{'type': 'event', 'parameters': {'name': 'never'}}]}");
    Await.await().until(() -> admin.get(schedule + "/ticks").each("isOverdue").contains("true"));
    admin.post(schedule + "/pause", "");

    logIn("/index");
    assertThat(viewer.content()).containsText("got no run");
    viewer.open("/manager?project=" + project + "&flow=f&tab=schedules");
    assertThat(viewer.content().locator(".badge.bad").first()).hasText("Late");
  }
}
