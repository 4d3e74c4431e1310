package dev.headway.run.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.BDDAssertions.then;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Mouse;
import com.microsoft.playwright.options.AriaRole;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Watching, pausing and mending runs in Chromium. */
@Thorough
class ConsoleRecoveryIT extends ConsoleFixture {
  @TempDir Path signals;

  private String openRun(String run, String query) {
    logIn("/executor?execid=" + run.substring("/runs/".length()) + query);
    return run;
  }

  private String awaitSignal(String name) {
    return "until [ -e '%s' ]; do sleep 0.05; done".formatted(signals.resolve(name));
  }

  @Test
  void aFailedRunIsMendedByANewUploadEvenIfTheZipIsMadeAgainAfterItWasChosen() throws Exception {
    String project =
        admin.newProject(
            new ProjectFiles().job("extract", "true").job("load", "false", "dependencies=extract"));
    String run = openRun(admin.ends(admin.submit(project, "load", ""), "FAILED"), "");
    ProjectFiles faulty = new ProjectFiles();
    IntStream.range(0, 20).forEach(job -> faulty.job("job" + job, "true", "dependencies=ghost"));
    Path zip = Files.write(signals.resolve("fix.zip"), faulty.zip());

    viewer.link("Upload a fix").click();
    viewer.field("Zip").setInputFiles(zip);
    viewer.confirm("Upload");
    viewer.expectRefusal(422);
    Locator report = viewer.field("Validation report");
    assertThat(report.getByRole(AriaRole.LISTITEM)).hasCount(20);
    then(report.evaluate("list => list.scrollHeight - list.clientHeight")).isEqualTo(0);

    Files.write(
        zip,
        new ProjectFiles()
            .job("extract", "true")
            .job("load", "echo mended", "dependencies=extract")
            .zip());
    Files.setLastModifiedTime(zip, FileTime.from(Instant.now().plusSeconds(60)));
    viewer.confirm("Upload");
    assertThat(viewer.dialog())
        .containsText("fix.zip has changed or moved since you chose it. Choose it again.");
    viewer.field("Zip").setInputFiles(zip);
    assertThat(viewer.dialog()).not().containsText("has changed or moved");
    viewer.confirm("Upload");
    viewer.link("Back to the run").click();
    viewer.button("Retry on version 2").click();

    assertThat(viewer.log()).containsText("mended");
    admin.ends(run, "SUCCEEDED");
  }

  @Test
  void aFailedJobIsOverriddenFromItsPanel() throws Exception {
    String run =
        openRun(
            admin.ends(
                admin.submit(
                    admin.newProject(ProjectFiles.of("job.job", "command=false\ntype=command")),
                    "job",
                    ""),
                "FAILED"),
            "");

    viewer.link("Override").click();
    viewer.field("Value 1").fill("echo overridden");
    viewer.confirm("Override");
    assertThat(viewer.content())
        .containsText("It has an override, which its next attempt will use.");
    viewer.button("Retry failed jobs").click();

    assertThat(viewer.log()).containsText("overridden");
    admin.ends(run, "SUCCEEDED");
  }

  @Test
  void neitherASearchNorAPageOfTasksCarriesOverToTheNextJob() throws Exception {
    String items =
        IntStream.range(0, 101).mapToObj(Integer::toString).collect(Collectors.joining(","));
    String project =
        admin.newProject(
            new ProjectFiles()
                .job("many", "true", "headway.foreach=" + items)
                .job("few", "true", "headway.foreach=only", "dependencies=many")
                .job("talk", "echo needle", "dependencies=few")
                .job(
                    "load",
                    "echo needle; seq 500; echo 'KeyError: x'; seq 500; false",
                    "dependencies=talk"));
    openRun(admin.ends(admin.submit(project, "load", ""), "FAILED"), "&job=many&view=tasks");

    viewer.link("More tasks").click();
    assertThat(viewer.link("item 100 100")).isVisible();
    viewer.link("few: Succeeded").click();
    assertThat(viewer.link("item 0 only")).isVisible();

    viewer.link("talk: Succeeded").click();
    viewer.field("Search the log").fill("needle");
    viewer.field("Search the log").press("Enter");
    assertThat(viewer.log().locator("[aria-current]")).containsText("needle");
    viewer.link("load: Failed").click();
    assertThat(viewer.log().locator("[aria-current]")).containsText("KeyError");
    assertThat(viewer.field("Search the log")).isEmpty();
  }

  @Test
  void runAgainListsJobsInTheirOrderWithStatusesAndCanTakeOnlyWhatFailed() throws Exception {
    String project =
        admin.newProject(
            new ProjectFiles()
                .job("unpack", "true")
                .job("load", "[ -e '%s/mended' ]".formatted(signals), "dependencies=unpack")
                .job("announce", "true", "dependencies=load"));
    openRun(admin.ends(admin.submit(project, "announce", ""), "FAILED"), "");
    Files.createFile(signals.resolve("mended"));

    viewer.link("Run again").click();
    assertThat(viewer.dialog())
        .containsText(
            Pattern.compile("unpack\\s+Succeeded\\s*load\\s+Failed\\s*announce\\s+Cancelled"));
    viewer.button("Only what failed").click();
    viewer.confirm("Run");

    assertThat(viewer.link("announce: Succeeded")).isVisible();
    assertThat(viewer.link("unpack: Skipped")).isVisible();
  }

  @Test
  void aDoubleClickPausesAndThePauseHoldsTheItemsOfAFanOut() throws Exception {
    String project =
        admin.newProject(
            ProjectFiles.script(
                "touch '%s/'$HEADWAY_ITEM; %s".formatted(signals, awaitSignal("go")),
                "headway.foreach=first,second",
                "headway.foreach.parallelism=1"));
    String run = openRun(admin.submit(project, "job", ""), "&job=job");
    Await.await().until(() -> Files.exists(signals.resolve("first")));

    // The second click of the pair comes once the button has become Resume.
    viewer.button("Pause").click();
    viewer.button("Resume").hover();
    viewer.page.mouse().down(new Mouse.DownOptions().setClickCount(2));
    viewer.page.mouse().up(new Mouse.UpOptions().setClickCount(2));
    viewer.link("Overview").click();
    assertThat(viewer.section("Running")).containsText(project);
    Files.createFile(signals.resolve("go"));
    Await.await()
        .until(
            () ->
                admin
                    .get(run + "/jobs/job/tasks")
                    .each("status")
                    .equals(List.of("SUCCEEDED", "QUEUED")));
    viewer.page.goBack();

    assertThat(viewer.content())
        .containsText("Its remaining tasks are waiting for the run to be resumed.");
    then(signals.resolve("second")).doesNotExist();
    viewer.button("Resume").click();
    admin.ends(run, "SUCCEEDED");
  }

  @Test
  void manyRunsAreRetriedAndKilledFromTheHistory() throws Exception {
    String project =
        admin.newProject(
            ProjectFiles.script("[ -e '%s/mended' ] && exec sleep 600".formatted(signals)));
    for (int run = 0; run < 3; run++) {
      admin.ends(admin.submit(project, "job", "{'concurrency': 'IGNORE'}"), "FAILED");
    }
    Files.createFile(signals.resolve("mended"));
    logIn("/history?project=" + project);

    viewer.field("Select the runs of this page").check();
    assertThat(viewer.button("Kill 0 runs")).isDisabled();
    viewer.button("Retry 3 runs").click();
    viewer.confirm("Retry");
    assertThat(viewer.row("Running")).hasCount(3);

    viewer.field("Select the runs of this page").check();
    viewer.content().getByRole(AriaRole.CHECKBOX).last().uncheck();
    viewer.button("Kill 2 runs").click();
    viewer.confirm("Kill");
    assertThat(viewer.row("Killed")).hasCount(2);
    then(admin.get("/runs?project=" + project).each("status"))
        .containsExactly("KILLED", "KILLED", "RUNNING");
  }

  @Test
  void theTailOfALogIsStreamedAndNotAskedFor() throws Exception {
    String project =
        admin.newProject(
            ProjectFiles.script(
                "echo one; %s; echo two; %s; echo three; sleep 600"
                    .formatted(awaitSignal("a"), awaitSignal("b"))));
    List<String> requests = new ArrayList<>();
    viewer.page.onRequest(request -> requests.add(URI.create(request.url()).getPath()));
    openRun(admin.submit(project, "job", ""), "&job=job");
    assertThat(viewer.log()).containsText("one");
    Files.createFile(signals.resolve("a"));
    assertThat(viewer.log()).containsText("two");
    then(requests).anyMatch(path -> path.endsWith("/jobs/job/log/stream"));

    requests.clear();
    Files.createFile(signals.resolve("b"));

    assertThat(viewer.log()).containsText("three");
    then(requests).noneMatch(path -> path.endsWith("/log"));
  }
}
