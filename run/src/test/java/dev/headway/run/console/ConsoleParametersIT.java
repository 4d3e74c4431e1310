package dev.headway.run.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.BDDAssertions.then;

import com.microsoft.playwright.Locator;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.ProjectFiles;
import org.junit.jupiter.api.Test;

/**
 * The forms that are made from a flow's parameters, and what the pages say of a flow and its
 * version.
 */
@Thorough
class ConsoleParametersIT extends ConsoleFixture {

  private static final ProjectFiles DECLARED =
      ProjectFiles.flow(
              "f",
              """
      description: Loads <b>one</b> day.
      parameters:
        day: {type: date, required: true, description: The day to load}
        mode: {type: choice, choices: [full, delta], default: delta}
        limit: {type: integer, default: 10}
        country: {pattern: '[a-z]{2}', default: de}
        dsn: {type: secret, default: ''}
      nodes:
        - {name: load, type: command, description: Copies the rows., config: {command: 'echo got ${day} ${mode} ${limit} ${country} [${dsn}]'}}
      """)
          .file("headway.yaml", "environments: {prod: {}}");

  private Locator field(String parameter) {
    return viewer.dialog().getByLabel(parameter, new Locator.GetByLabelOptions().setExact(true));
  }

  private String lastRun(String project) throws Exception {
    return admin.ends(
        "/runs/" + admin.get("/runs?project=" + project).each("id").get(0), "SUCCEEDED");
  }

  @Test
  void aRunsFormHasATypedFieldForEachParameterAndItsPageShowsTheVersionsOrigin() throws Exception {
    String project = admin.newProject(DECLARED);
    admin.send(
        "POST",
        "/projects/" + project + "/versions?environment=prod&commit=" + "ab12".repeat(10),
        DECLARED.zip());
    logIn("/manager?project=" + project + "&flow=f&job=load");
    assertThat(viewer.content()).containsText("Loads <b>one</b> day.");
    assertThat(viewer.content()).containsText("Copies the rows.");

    viewer.link("Run").click();
    assertThat(field("day")).hasAttribute("type", "date");
    assertThat(field("day")).hasAttribute("required", "");
    assertThat(field("limit")).hasAttribute("type", "number");
    assertThat(field("dsn")).hasAttribute("type", "password");
    assertThat(viewer.dialog()).containsText("The day to load");
    field("day").fill("2026-03-02");
    field("mode").selectOption("full");
    field("country").fill("FR");
    field("dsn").fill("hunter2");
    viewer.confirm("Run");
    viewer.expectRefusal(400);
    assertThat(viewer.dialog()).containsText("Did you mean 'fr'?");
    field("country").fill("fr");
    viewer.confirm("Run");

    assertThat(viewer.content()).containsText("ab12ab12ab With uncommitted changes");
    assertThat(viewer.content()).containsText("prod");
    then(admin.log(lastRun(project), "load")).contains("got 2026-03-02 full 10 fr [********]");
  }

  @Test
  void aScheduleOffersTheLogicalDateAndKeepsItsSecretForABackfill() throws Exception {
    String project = admin.newProject(DECLARED);
    logIn("/manager?project=" + project + "&flow=f");

    viewer.link("Schedule").click();
    assertThat(field("day")).hasValue("${headway.logical.date}");
    field("dsn").fill("hunter2");
    viewer.confirm("Save");
    viewer.link("Edit").click();
    assertThat(field("dsn")).hasValue("********");
    field("When").fill("0 12 * * *");
    viewer.confirm("Save");
    assertThat(viewer.dialog()).hasCount(0);

    viewer.link("Backfill").click();
    assertThat(viewer.dialog()).containsText("Default: ${headway.logical.date}");
    field("From").fill("2024-03-01");
    field("To").fill("2024-03-01");
    viewer
        .dialog()
        .locator(".field", new Locator.LocatorOptions().setHasText("limit"))
        .getByText("Use an expression")
        .click();
    field("limit").fill("$(2 * 3)");
    viewer.confirm("Preview");
    viewer.confirm("Start 1 run");
    assertThat(viewer.content()).containsText("1 of 1");
    then(admin.log(lastRun(project), "load")).contains("got 2024-03-01 delta 6 de [********]");
  }

  @Test
  void aFlowWithNoDeclarationsListsItsKeysAndSendsOnlyThoseThatAreFilledIn() throws Exception {
    String project =
        admin.newProject(
            ProjectFiles.flow(
                "f",
                "config: {table: orders, stage: dev}\nnodes: [{name: a, type: command, config: {command: 'echo ${table} ${stage}'}}]"));
    logIn("/manager?project=" + project + "&flow=f");

    viewer.link("Run").click();
    assertThat(viewer.dialog()).containsText("Default: orders");
    field("stage").fill("live");
    viewer.confirm("Run");

    assertThat(viewer.dialog()).hasCount(0);
    then(admin.get(lastRun(project)).body()).contains("\"parameters\":{\"stage\":\"live\"}");
  }
}
