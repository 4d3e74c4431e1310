package dev.headway.run.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.BDDAssertions.then;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Rest;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every page of the console, and what the pages say of a history, on the {@link SampleSite}. */
@Thorough
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ConsoleSiteIT extends ConsoleFixture {
  private static final String SALES = "/manager?project=shop&flow=daily_sales";
  private SampleSite site;

  @BeforeAll
  void fillSite() throws Exception {
    site = SampleSite.fill(server);
  }

  private Map<String, String> pages() {
    Map<String, String> pages = new LinkedHashMap<>();
    String failed = "/executor?execid=" + site.failed();
    pages.put("overview", "/index");
    pages.put("flows", "/flows");
    pages.put("projects", "/index?all");
    pages.put("history", "/history");
    pages.put("timeline", "/schedule");
    pages.put("account", "/account");
    addTabs(
        pages,
        "project",
        "/manager?project=shop&",
        "flows files versions permissions secrets audit-log");
    addTabs(pages, "flow", SALES + "&", "graph grid schedules");
    pages.put("flow-calendar", "/manager?project=finance&flow=ledger&tab=calendar");
    pages.put("flow-trends", "/manager?project=warehouse&flow=build_marts&tab=trends");
    pages.put("flow-backfills", "/manager?project=shop&flow=returns&tab=backfills");
    addTabs(pages, "run", failed + "&", "graph jobs run-log options compare");
    pages.put("run-gantt", "/executor?tab=gantt&execid=" + lastSuccess("shop", "daily_sales"));
    pages.put("run-running", "/executor?job=sessions&execid=" + site.running());
    pages.put("run-tasks", "/executor?job=convert&view=tasks&execid=" + site.fanOut());
    pages.put("run-approval", "/executor?job=sign_off&execid=" + site.approval());
    addTabs(
        pages,
        "admin",
        "/admin?",
        "workers queues-and-pools job-types connections users notifications framework audit-log");
    pages.put("form-run", failed + "&form=run");
    pages.put("form-schedule", SALES + "&tab=schedules&form=schedule&item=default");
    pages.put("form-backfill", SALES + "&form=backfill");
    pages.put("form-upload", "/index?all&form=upload");
    return pages;
  }

  private static void addTabs(Map<String, String> pages, String name, String address, String tabs) {
    Stream.of(tabs.split(" ")).forEach(tab -> pages.put(name + "-" + tab, address + "tab=" + tab));
  }

  private String lastSuccess(String project, String flow) {
    return Await.await()
        .until(
            () ->
                admin
                    .get("/runs?status=SUCCEEDED&project=%s&flow=%s".formatted(project, flow))
                    .each("id"),
            ids -> !ids.isEmpty())
        .get(0);
  }

  /** Contrast depends on the scheme and layout on the width, so two of the four cover both. */
  static Stream<Arguments> modes() {
    return Stream.of(
            Arguments.of(ColorScheme.LIGHT, 1366),
            Arguments.of(ColorScheme.DARK, 390),
            Arguments.of(ColorScheme.DARK, 1366),
            Arguments.of(ColorScheme.LIGHT, 390))
        .limit(ConsoleAppearanceCheck.savesScreenshots() ? 4 : 2);
  }

  /** It comes first, so that the screenshots do not show what the other tests do to the site. */
  @Order(1)
  @ParameterizedTest
  @MethodSource("modes")
  void everyPageFitsItsScreenAndHasNoSeriousFaultOfAccessibility(ColorScheme scheme, int width) {
    moveViewerTo("Europe/Berlin");
    ConsoleAppearanceCheck appearance = new ConsoleAppearanceCheck(viewer.page, scheme, width);
    viewer.open("/index");
    appearance.check("login");
    logIn("/index");

    pages()
        .forEach(
            (name, address) -> {
              viewer.open(address);
              appearance.check(name);
            });
    viewer.open("/history?flow=survey_import&status=FAILED");
    assertThat(viewer.row("survey_import").first().getByRole(AriaRole.CHECKBOX)).isVisible();
    viewer.field("Select the runs of this page").check();
    appearance.check("history-selection");
    viewer.page.keyboard().press("Control+k");
    viewer.page.keyboard().type("sal");
    viewer
        .page
        .getByRole(AriaRole.OPTION, new Page.GetByRoleOptions().setName("daily_sales"))
        .waitFor();
    appearance.check("search");

    then(appearance.faults).isEmpty();
  }

  @Test
  void theOverviewShowsTheDayAndEachChartLeadsToItsRuns() {
    logIn("/index");
    assertThat(viewer.section("Late")).containsText("features");
    assertThat(viewer.section("Waiting for approval"))
        .containsText("Publish last month's figures?");
    assertThat(viewer.section("Got slower").getByRole(AriaRole.LISTITEM))
        .hasText(Pattern.compile("3\\.\\d× slower.*join_sessions"));

    Locator failures =
        viewer
            .chart("Runs by outcome")
            .getByRole(AriaRole.LINK, new Locator.GetByRoleOptions().setName("failed"))
            .last();
    int count =
        Integer.parseInt(failures.getAttribute("aria-label").replaceAll(".*: (\\d+) failed", "$1"));
    failures.click();
    assertThat(viewer.content().locator("tbody tr")).hasCount(count);
    assertThat(viewer.row("Succeeded")).hasCount(0);

    for (String chart : List.of("Slots by hour", "Waits by hour")) {
      viewer.link("Overview").click();
      viewer.chart(chart).getByRole(AriaRole.LINK).first().press("Enter");
      assertThat(viewer.content()).containsText("In progress from");
      assertThat(viewer.row("orders_hourly").first()).isVisible();
    }
  }

  @Test
  void theListOfFlowsHasRecentRunsTicksAndDurationsAndKeepsFavouritesOnTop() {
    logIn("/flows");
    Locator flows = viewer.content().locator("tbody tr");
    assertThat(flows).hasCount(SampleFlow.ALL.size() + 2);
    assertThat(viewer.row("orders_hourly").locator(".strip a")).hasCount(20);
    assertThat(viewer.row("invoices")).containsText(Pattern.compile("3\\d min.*At \\d\\d:00"));
    assertThat(viewer.row("usage_report")).containsText("Paused");

    viewer.button("Favourite: attribution").click();
    assertThat(flows.first()).containsText("attribution");
    viewer.field("Search flows").fill("CENTRAL bank");
    assertThat(flows).hasText(new Pattern[] {Pattern.compile("exchange_rates")});
  }

  @Test
  void aGapInTheCalendarIsSelectedAsAWholeAndBackfilledByKeyboard() throws Exception {
    logIn("/manager?project=finance&flow=ledger&tab=calendar");
    Locator missing =
        viewer
            .content()
            .getByRole(AriaRole.BUTTON, new Locator.GetByRoleOptions().setName("1 missing"));
    assertThat(missing).hasCount(5);

    viewer.tabTo(viewer.content().locator("button.day[tabindex='0']"));
    for (int day = 0; day < 22; day++) {
      viewer.page.keyboard().press("ArrowLeft");
    }
    viewer.page.keyboard().press("Enter");
    viewer.tabTo(
        viewer
            .content()
            .getByRole(
                AriaRole.LINK,
                new Locator.GetByRoleOptions().setName(Pattern.compile("Backfill [5-9] days"))));
    viewer.page.keyboard().press("Enter");
    for (String step : List.of("Preview", "Start")) {
      viewer.tabTo(
          viewer.dialog().getByRole(AriaRole.BUTTON, new Locator.GetByRoleOptions().setName(step)));
      viewer.page.keyboard().press("Enter");
    }

    assertThat(viewer.row("at once")).containsText("Done");
    viewer.link("Calendar").click();
    assertThat(viewer.content().locator("button.day").first()).isVisible();
    assertThat(missing).hasCount(0);

    viewer.link("Grid").click();
    Locator newest = viewer.content().locator(".grid thead a").last();
    String latestRun = admin.get("/runs?project=finance&flow=ledger").each("id").get(0);
    assertThat(viewer.content().locator(".grid thead a[href$='=" + latestRun + "']")).isVisible();
    assertThat(newest).not().hasAttribute("href", "/executor?execid=" + latestRun);
  }

  @Test
  void theKeyboardLeadsFromTheFrontPageToAnErrorAndToAnyProjectFlowOrRun() {
    logIn("/index");
    viewer.tabTo(
        viewer
            .section("Failed")
            .getByRole(AriaRole.LINK, new Locator.GetByRoleOptions().setName("daily_sales")));
    viewer.page.keyboard().press("Enter");
    assertThat(viewer.log().locator("[aria-current]")).containsText("Traceback");

    Map.of(
            "MARKETING",
            "marketing",
            "build mart",
            "build_marts",
            "#" + site.fanOut(),
            "Run " + site.fanOut())
        .forEach(
            (typed, title) -> {
              viewer.page.keyboard().press("Control+k");
              viewer
                  .page
                  .getByRole(AriaRole.COMBOBOX, new Page.GetByRoleOptions().setName("A project"))
                  .waitFor();
              viewer.page.keyboard().type(typed + "\n");
              assertThat(viewer.heading()).hasText(title);
            });

    viewer.page.keyboard().type("gf");
    assertThat(viewer.heading()).hasText("Flows");
    viewer.page.keyboard().type("/restore_drill");
    assertThat(viewer.content().locator("tbody tr")).hasCount(1);
    viewer.tabTo(viewer.link("Run"));
    viewer.page.keyboard().press("Enter");
    viewer.tabTo(viewer.button("Run"));
    viewer.page.keyboard().press("Enter");
    assertThat(viewer.link("compare: Succeeded")).isVisible();
  }

  @Test
  void theTimelineColoursRunsByOutcomeAndReachesBothEnds() {
    logIn("/schedule?hours=168");
    Locator bars = viewer.chart("Runs and ticks").locator("rect");
    Function<String, Locator> titled =
        text -> bars.filter(new Locator.FilterOptions().setHasText(Pattern.compile(text)));

    assertThat(titled.apply("^Failed: survey_import").last()).hasAttribute("fill", "url(#stripes)");
    assertThat(titled.apply("^Succeeded: invoices.*, [34]\\d min").last())
        .hasAttribute("fill", Pattern.compile("good"));
    assertThat(titled.apply("^Coming: inventory_sync, 67[123] ticks")).hasCount(1);
    assertThat(viewer.content())
        .containsText(Pattern.compile("Busiest 3 h 30 min: [\\d.]+ slots on average"));
    assertThat(viewer.chart("Coming load").locator("rect").first()).isVisible();
    assertThat(viewer.content()).containsText("Paused by admin");
    assertThat(viewer.content()).not().containsText("Paused: Paused");

    viewer.open("/manager?project=marketing&flow=survey_import&tab=schedules");
    assertThat(viewer.content().locator("tbody tr").nth(1).locator(".badge.bad").first())
        .hasText("Failed");
    assertThat(viewer.content().locator("tbody")).not().containsText("Started");
  }

  @Test
  void trendsFlagsOnlyTheSlowJobAndARunThatIsMendedWeeksLaterKeepsItsWorkingTime()
      throws Exception {
    logIn("/manager?project=warehouse&flow=build_marts&tab=trends");
    assertThat(viewer.row("slower"))
        .hasText(Pattern.compile("join_sessions.*3\\.\\d× slower.*in the last 5 runs"));
    assertThat(viewer.row("faster")).hasCount(0);

    String id = admin.get("/runs?status=FAILED&project=shop&flow=orders_hourly").each("id").get(0);
    admin.post("/runs/" + id + "/retry", "{'missingFiles': 'IGNORE'}");
    Rest.Reply run = admin.awaitStatus("/runs/" + id, "SUCCEEDED");
    then(Duration.between(Instant.parse(run.text("startTime")), Instant.parse(run.text("endTime"))))
        .isGreaterThan(Duration.ofHours(5));
    viewer.open("/executor?execid=" + id);
    assertThat(viewer.content()).containsText(Pattern.compile("Worked\\s*(\\d min|[\\d.]+ s)"));
    viewer.link("Gantt").click();
    assertThat(viewer.content())
        .containsText(Pattern.compile("without \\d+ [hd].* in which no job worked"));
    assertThat(viewer.content().locator(".lane-axis"))
        .not()
        .containsText(Pattern.compile("\\d [hd]"));
  }

  @Test
  void aRunningRunSaysWhenItShouldEndOrWhatItWaitsForAndTwoRunsAreCompared() {
    logIn("/executor?execid=" + site.running());
    assertThat(viewer.content())
        .containsText(Pattern.compile("Should end.*in \\d+ (min|h).*Usually"));

    assertThat(viewer.content())
        .containsText("It has broken an SLA: the run had to succeed within");
    viewer.open("/executor?execid=" + site.approval());
    assertThat(viewer.button("Approve")).isVisible();
    assertThat(viewer.content()).containsText("Publish last month's figures?");

    viewer.open("/history?flow=daily_sales");
    viewer.field("Select run " + site.failed()).check();
    viewer.field("Select run " + lastSuccess("shop", "daily_sales")).check();
    viewer.link("Compare").click();
    assertThat(viewer.row("Parameter fails").locator("mark"))
        .hasText(new String[] {"by_region", "Not set"});
    assertThat(viewer.row("Version")).isVisible();
    assertThat(viewer.row("extract_orders")).containsText(Pattern.compile("\\d min.* shorter"));
  }

  @Test
  void theHistoryTakesPartsOfNamesSuggestsThemAndNamesTheFailedJob() {
    logIn("/history?status=FAILED");
    assertThat(viewer.page.locator("#flow-names option[value=daily_sales]")).hasCount(1);

    viewer.field("Flow").fill("platform/convert");
    assertThat(viewer.content().locator("tbody tr"))
        .hasText(new Pattern[] {Pattern.compile("convert_files")});
    assertThat(viewer.field("Flow")).isFocused();
    viewer.field("Project").fill("SHOP");
    viewer.field("Flow").fill("Daily");
    assertThat(viewer.content().locator("tbody tr").first()).containsText("#" + site.failed());
    assertThat(viewer.row("#" + site.failed())).containsText("Job by_region failed.");
    assertThat(viewer.row("convert_files")).hasCount(0);

    viewer.field("Submitted from").fill("2026-03-05");
    viewer.field("To").fill("2026-03-01");
    assertThat(viewer.page.getByRole(AriaRole.ALERT))
        .hasText("From is after To, so no run can match.");
  }

  @Test
  void theOneFailedItemOfAFanOutIsAClickAwayAndARetryListsEachItemOnce() {
    logIn("/executor?execid=" + site.fanOut());
    Locator tasks = viewer.content().locator("tbody tr");
    viewer.link("1 task failed").click();
    assertThat(tasks).hasText(new Pattern[] {Pattern.compile("partner-217.csv")});

    viewer.button("Retry failed jobs").click();
    assertThat(viewer.link("Attempt 1: Failed")).isVisible();
    assertThat(viewer.content()).containsText("attempt 1");
    viewer.field("Search tasks").fill("PARTNER-21");
    assertThat(tasks).hasCount(11);
    viewer.link("item 217 partner-217.csv").click();
    assertThat(viewer.log()).containsText("Converting partner-217.csv");
  }

  @Test
  void theGridAndTheGanttChartFillTheirCardsAndLabelTheirAxes() {
    logIn("/index");
    for (String address :
        List.of(
            SALES + "&tab=grid",
            "/executor?tab=gantt&execid=" + lastSuccess("shop", "daily_sales"))) {
      viewer.open(address);
      Locator chart = viewer.content().locator(".chart > svg").last();
      assertThat(
              viewer
                  .content()
                  .locator(".chart text")
                  .filter(new Locator.FilterOptions().setHasText(Pattern.compile("\\d+ min")))
                  .first())
          .isVisible();
      then(chart.boundingBox().x + chart.boundingBox().width).as(address).isGreaterThan(1300);
    }
  }
}
