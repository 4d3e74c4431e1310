package dev.headway.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.InProcessServer;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import dev.headway.testing.server.SharedInProcessServer;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The routes that search and sum up runs, and what they keep from those who may not read them. */
@ExtendWith(SharedInProcessServer.class)
class HistoryRoutesIT {
  private static Rest admin;

  @BeforeAll
  static void logIn(InProcessServer server) throws Exception {
    admin = server.rest();
  }

  private static String flowOf(String project) {
    return "/projects/" + project + "/flows/job";
  }

  private static String idOf(String run) {
    return run.substring("/runs/".length());
  }

  private static int runsOfTheDay(Rest user) throws Exception {
    return user.get("/activity").json().getAsJsonArray("hours").asList().stream()
        .flatMap(hour -> hour.getAsJsonObject().getAsJsonObject("runs").asMap().values().stream())
        .mapToInt(JsonElement::getAsInt)
        .sum();
  }

  @Test
  void aUserLearnsNothingOfAProjectUntilTheyMayReadIt() throws Exception {
    String project = admin.newProject(ProjectFiles.script("true"));
    String run = admin.ends(admin.submit(project, "job", ""), "SUCCEEDED");
    admin.put(flowOf(project) + "/schedules/default", "{'cron': '0 0 0 2 1 ? 2099'}");
    Rest stranger = admin.newUser("stranger");
    List<String> lists =
        List.of(
            "/flows",
            "/timeline/chart",
            "/run-names",
            "/runs?isLoose=true&project=" + project.substring(3),
            "/runs?isLoose=true&user=adm");

    for (String list : lists) {
      assertThat(stranger.get(list).body()).as(list).doesNotContain(project, "admin");
    }
    assertThat(runsOfTheDay(stranger)).isZero();
    assertThat(stranger.send("GET", flowOf(project) + "/calendar", "").status()).isEqualTo(403);
    assertThat(stranger.send("GET", flowOf(project) + "/schedules/default/catch-up", "").status())
        .isEqualTo(403);
    assertThat(stranger.send("PUT", flowOf(project) + "/favourite", "").status()).isEqualTo(403);

    admin.put("/projects/" + project + "/users/stranger", "{'rights': ['READ']}");
    for (String list : lists) {
      assertThat(stranger.get(list).body()).as(list).contains(project);
    }
    assertThat(runsOfTheDay(stranger)).isEqualTo(1);
    assertThat(stranger.get("/flows").each("mayRun")).containsExactly("false");
    assertThat(stranger.send("POST", run + "/repeat", "{}").status()).isEqualTo(403);
    assertThat(stranger.send("DELETE", "/workers/any", "").status()).isEqualTo(403);
  }

  @Test
  void flowsAreFoundByWordsAndKindsWithTheCallersOwnFavouritesFirst() throws Exception {
    String project =
        admin.newProject(
            new ProjectFiles().job("alpha", "true").job("beta", "false").job("gamma", "true"));
    String flows = "/flows?project=" + project;
    admin.ends(admin.submit(project, "beta", ""), "FAILED");
    admin.put(
        "/projects/" + project + "/flows/alpha/schedules/default",
        "{'cron': '0 0 0 2 1 ? 2099', 'isPaused': true}");
    admin.put("/projects/" + project + "/flows/gamma/favourite", "");
    Rest colleague = admin.newUser("colleague");
    admin.put("/projects/" + project + "/users/colleague", "{'rights': ['READ']}");

    assertThat(admin.get(flows).each("flow")).containsExactly("gamma", "alpha", "beta");
    assertThat(colleague.get(flows).each("flow")).containsExactly("alpha", "beta", "gamma");
    assertThat(
            admin
                .get(
                    flows
                        + "&limit=2&after="
                        + URLEncoder.encode(admin.get(flows + "&limit=1").text("next"), UTF_8))
                .each("flow"))
        .containsExactly("alpha", "beta");
    assertThat(admin.get("/flows?search=BETA+" + project.substring(2, 12)).each("flow"))
        .containsExactly("beta");
    assertThat(admin.get(flows + "&only=FAILING").each("flow")).containsExactly("beta");
    assertThat(admin.get(flows + "&only=PAUSED").each("flow")).containsExactly("alpha");
    assertThat(admin.get(flows + "&only=UNSCHEDULED").each("flow"))
        .containsExactly("gamma", "beta");
    assertThat(admin.send("PUT", "/projects/" + project + "/flows/absent/favourite", "").status())
        .isEqualTo(404);
  }

  @Test
  void aLooseSearchPrefersAWholeNameAndElseTakesAPartInAnyCase() throws Exception {
    String project =
        admin.newProject(new ProjectFiles().job("Sales", "true").job("sales_100%", "true"));
    String whole = idOf(admin.submit(project, "Sales", ""));
    String longer = idOf(admin.submit(project, "sales_100%25", ""));
    String runs = "/runs?isLoose=true&project=" + project.toUpperCase(Locale.ROOT) + "&flow=";

    assertThat(admin.get(runs + "SALES").each("id")).containsExactly(whole);
    assertThat(admin.get(runs + "ale").each("id")).containsExactly(longer, whole);
    assertThat(admin.get(runs + "%25").each("id")).containsExactly(longer);
    assertThat(admin.get(runs + "absent").each("id")).isEmpty();
    assertThat(admin.get(runs + "ale&user=nobody").each("id")).isEmpty();
  }

  @Test
  void theRunsOfABackfillAreListedApartFromTheFlowsOthers() throws Exception {
    String project = admin.newProject(ProjectFiles.script("true"));
    admin.ends(admin.submit(project, "job", ""), "SUCCEEDED");
    String id =
        admin
            .post(flowOf(project) + "/backfills", "{'from': '2024-03-01', 'to': '2024-03-02'}")
            .text("id");
    Await.await().until(() -> admin.get("/backfills/" + id).body().contains("{\"SUCCEEDED\":2}"));

    assertThat(admin.get("/runs?backfill=" + id).each("source"))
        .containsExactly("BACKFILL", "BACKFILL");
    assertThat(admin.get(flowOf(project) + "/calendar?to=2024-03-03&days=3").body())
        .containsSubsequence(
            "\"2024-03-01\",\"done\":1", "\"2024-03-02\",\"done\":1", "\"2024-03-03\",\"done\":0");
    assertThat(admin.send("GET", flowOf(project) + "/calendar?days=733", "").text("error"))
        .contains("from 1 to 732");
  }

  @Test
  void runsOfAPartOfAFlowAreLeftOutOfItsUsualDuration() throws Exception {
    String project =
        admin.newProject(
            ProjectFiles.of("slow.job", "type=command\ncommand=sleep 0.3")
                .file("job.job", "type=command\ncommand=true\ndependencies=slow"));
    String whole = admin.ends(admin.submit(project, "job", ""), "SUCCEEDED");
    for (int run = 0; run < 2; run++) {
      admin.ends(admin.submit(project, "job", "{'disabled': ['slow']}"), "SUCCEEDED");
    }

    String usual = "\"usualMillis\":" + admin.get(whole).text("workMillis") + "}";
    assertThat(admin.get("/flows?project=" + project).body()).contains(usual);
    assertThat(admin.get(flowOf(project) + "/grid").json().get("trend").toString()).endsWith(usual);
  }

  @Test
  void aSchedulesEndIncludesItsDay() throws Exception {
    assertThat(
            admin
                .post(
                    "/timeline/preview",
                    "{'cron': '0 4 * * *', 'zone': 'UTC', 'start': '2099-01-01', 'end': '2099-01-02'}")
                .json()
                .getAsJsonArray("times"))
        .map(time -> time.getAsString().substring(0, 13))
        .containsExactly("2099-01-01T04", "2099-01-02T04");
  }

  @Test
  void theChartOfAScheduleThatTicksEverySecondCountsThemAllInFewMarks() throws Exception {
    String project = admin.newProject(ProjectFiles.script("true"));
    Instant start = Instant.now().plus(Duration.ofHours(12)).truncatedTo(ChronoUnit.SECONDS);
    admin.put(flowOf(project) + "/schedules/default", "{'period': '1s', 'start': '" + start + "'}");

    JsonArray marks =
        admin
            .get("/timeline/chart?project=" + project)
            .json()
            .getAsJsonArray("lanes")
            .get(0)
            .getAsJsonObject()
            .getAsJsonArray("marks");

    assertThat(marks).hasSize(1);
    assertThat(marks.get(0).getAsJsonObject().get("ticks").getAsInt())
        .isCloseTo(12 * 3600, withinPercentage(1));
  }

  @Test
  void aMaskedValueThatIsSentBackKeepsItsSecretForThoseWhoCouldGetItAnyway() throws Exception {
    String project =
        admin.newProject(
            ProjectFiles.script("[ \"$KEY\" = opensesame ]", "env.KEY=${db.password}"));
    String masked = "{'parameters': {'db.password': '********'}}";
    String run =
        admin.ends(
            admin.submit(project, "job", masked.replace("********", "opensesame")), "SUCCEEDED");
    Rest operator = admin.newUser("operator");
    admin.put("/projects/" + project + "/users/operator", "{'rights': ['READ', 'EXECUTE']}");

    admin.ends("/runs/" + admin.post(run + "/repeat", masked).text("id"), "SUCCEEDED");
    assertThat(operator.send("POST", run + "/repeat", masked).text("error"))
        .contains("you have to give your own");
    assertThat(
            admin
                .send("POST", run + "/repeat", masked.replace("********", "********x"))
                .text("error"))
        .contains("Give the whole value");

    String schedule = flowOf(project) + "/schedules/default";
    admin.put(
        schedule,
        "{'cron': '0 0 0 2 1 ? 2099', 'options': "
            + masked.replace("********", "opensesame")
            + "}");
    admin.put(schedule, "{'period': '1s', 'options': " + masked + "}");
    String scheduled =
        Await.await()
            .until(
                () -> admin.get("/runs?project=" + project),
                page -> page.each("source").contains("SCHEDULE"))
            .each("id")
            .get(0);
    admin.delete(schedule);
    admin.ends("/runs/" + scheduled, "SUCCEEDED");
  }

  @Test
  void tasksAreFilteredByAttemptStatusAndWords() throws Exception {
    String project =
        admin.newProject(
            ProjectFiles.script("[ $HEADWAY_ITEM != Pear ]", "headway.foreach=apple,Pear,plum"));
    String run = admin.ends(admin.submit(project, "job", ""), "FAILED");
    admin.post(run + "/retry", "");
    admin.ends(run, "FAILED");
    String tasks = run + "/jobs/job/tasks?attempt=1";

    assertThat(admin.get(tasks).each("label")).containsExactly("apple", "Pear", "plum");
    assertThat(admin.get(tasks + "&status=FAILED").each("label")).containsExactly("Pear");
    assertThat(admin.get(tasks + "&search=pEAR").each("label")).containsExactly("Pear");
    assertThat(admin.send("GET", run + "/jobs/job/tasks/99", "").status()).isEqualTo(404);
  }
}
