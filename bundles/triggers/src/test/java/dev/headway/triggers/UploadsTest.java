package dev.headway.triggers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.RefusedException;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.trigger.TriggerCondition;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Schedules;
import dev.headway.internal.trigger.Tick;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests how an upload validates a trigger, and how it changes the project's schedules. */
class UploadsTest extends SiteFixture {
  /** The line numbers in the tests include the line that the fixture adds for the job. */
  private static final String TRIGGER =
      """
      config:
        headway.schedule.zone: Europe/Berlin
        headway.schedule.missed: all
        headway.schedule.deadline: "07:00"
        inbox: /data/in
      trigger:
        schedule: {type: cron, value: "0 0 4 ? * *"}
        maxWaitMins: 60
        triggerDependencies:
          - name: orders
            type: flow
            params:
              flow: g
          - name: drop
            type: file
            params:
              path: ${inbox}/ready
          - name: feed
            type: event
            params:
              name: feed
              match: ok
      """;

  private static final String HOURLY =
      "config: {headway.schedule.missed: all}\ntrigger: {schedule: {type: cron, value: '0 0 * ? * *'}}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Europe/Berlin | Europe/Berln      | 3  | must be a zone
      missed: all   | missed: every     | 4  | none, latest or all
      07:00         | 7am               | 5  | a time of day
      0 0 4 ? * *   | 0 4 * * *         | 8  | six fields
      0 0 4 ? * *   | 5 0 4 ? * *       | 8  | must be 0
      0 0 4 ? * *   | 0 0 4 * * *       | 8  | exactly one
      0 0 4 ? * *   | 0 0 25 ? * *      | 8  | not a valid hour
      0 0 4 ? * *   | 0 0 4 30 2 ?      | 8  | never fire
      0 0 4 ? * *   | 0 0 4 ? * MON-FRI/2 | 8 | two readings
      type: flow    | type: flows       | 12 | event, file, flow, kafka
      flow: g       | flows: g          | 12 | needs the parameter
      flow: g       | flow: gg          | 14 | which this project does not have
      flow: g       | flow: f           | 14 | for itself
      ${inbox}/     | in/               | 18 | start with a slash
      inbox: /data  | inbox: data       | 18 | start with a slash
      ${inbox}/     | ${inbx}/          | 18 | not defined
      /ready        | /[                | 18 | not a glob
      match: ok     | match: (ok        | 23 | not a regular expression
      match: ok     | mach: ok          | 23 | has no parameter
      """)
  void whatKeepsATriggerFromWorkingIsAnErrorAndTheLiveScheduleStays(
      String right, String wrong, int line, String message) throws IOException {
    assertThat(site.upload(Map.of("f", TRIGGER, "g", ""))).isEmpty();
    List<Schedules.View> before = site.schedules.list();
    int version = site.project().version();

    assertThat(site.tryUpload("p", Map.of("f", TRIGGER.replace(right, wrong), "g", "")))
        .singleElement()
        .asString()
        .startsWith("f.flow:" + line + ": error: ")
        .contains(message);
    assertThat(site.project().version()).isEqualTo(version);
    assertThat(site.schedules.list())
        .hasSize(1)
        .map(Schedules.View::nextTime)
        .containsExactly(before.get(0).nextTime());
  }

  @Test
  void aSettingOfATriggerThatIsNotThereIsAnError() throws IOException {
    assertThat(site.tryUpload("p", Map.of("f", "config: {headway.schedule.deadline: '07:00'}")))
        .singleElement()
        .asString()
        .contains("f.flow:2: error: ", "it has none");
  }

  @Test
  void aPlugInsConditionIsCheckedByThePlugIn() throws IOException {
    site.types.addCondition(
        new TriggerCondition() {
          @Override
          public String type() {
            return "table";
          }

          @Override
          public Set<String> requiredParameters() {
            return Set.of("flow");
          }

          @Override
          public void check(String flow, Map<String, String> parameters) {
            if (!parameters.get("flow").equals("g")) {
              throw RefusedException.invalid("No such table.");
            }
          }

          @Override
          public Optional<String> missing(Question question) {
            return Optional.empty();
          }
        });
    String flow = TRIGGER.replace("type: flow", "type: table");

    assertThat(site.upload(Map.of("f", flow))).isEmpty();
    assertThat(site.tryUpload("p", Map.of("f", flow.replace("flow: g", "flow: h"))))
        .containsExactly("f.flow:12: error: No such table.");
  }

  @Test
  void bringingAFlowBackResumesWhatAnUploadPausedAndNotWhatAPersonDid() throws IOException {
    long mine = schedule("0 * * * *", Schedule.Missed.LATEST);
    long theirs =
        site.schedule("g", "0 * * * *", "UTC", Schedule.Missed.LATEST, RunOptions.DEFAULT);
    site.schedules.change(theirs, schedule -> schedule.withPause("Paused by ann."));
    assertThat(site.upload(Map.of("h", "")))
        .containsExactly(
            "f.flow:1: warning: The schedule 'default' of flow f is paused, since this version has no such flow.");
    site.restartAfter("150m", "UTC");

    assertThat(site.upload(Map.of("f", "", "g", "")))
        .singleElement()
        .asString()
        .contains("of flow f is resumed");
    assertThat(stored(mine).pause()).isNull();
    assertThat(stored(theirs).pause()).isEqualTo("Paused by ann.");
    assertThat(site.ticks(mine))
        .map(Tick::state)
        .containsExactly(Tick.State.SKIPPED, Tick.State.STARTED);
  }

  @Test
  void aPauseInTheWordsThatTheFirstReleaseStoredIsAnUploads() throws IOException {
    long id = schedule("0 * * * *", Schedule.Missed.NONE);
    site.schedules.change(
        id, schedule -> schedule.withPause("Version 12 has no flow of this name."));
    site.upload(Map.of("f", ""));

    assertThat(stored(id).pause()).isNull();
  }

  @Test
  void aTriggerWhoseFlowComesBackMakesUpItsTicksAndOneThatIsTakenOutIsDeleted() throws IOException {
    site.upload(Map.of("f", HOURLY));
    assertThat(site.upload(Map.of("g", "")))
        .singleElement()
        .asString()
        .contains("'trigger' of flow f is paused");
    site.advanceTime("2h");
    site.upload(Map.of("f", HOURLY));
    assertThat(site.ticks(1))
        .map(Tick::state)
        .containsExactly(Tick.State.STARTED, Tick.State.STARTED);

    assertThat(site.upload(Map.of("f", "")))
        .singleElement()
        .asString()
        .contains("f.flow:1: warning: ", "is deleted");
    assertThat(site.schedules.list()).isEmpty();
  }

  @Test
  void aReviewChangesNothing() {
    long id = schedule("0 * * * *", Schedule.Missed.NONE);

    assertThat(site.schedules.review("P", ProjectDefinition.EMPTY, other -> true)).hasSize(1);
    assertThat(site.schedules.review("new", ProjectDefinition.EMPTY, other -> true)).isEmpty();
    assertThat(stored(id).pause()).isNull();
  }

  @ParameterizedTest
  @CsvSource({"shop, g, the project shop", "p, gg, the flow p/gg", "q, gg, the flow q/gg"})
  void aDependencyOnWhatDoesNotExistIsNamedAtUploadAndInTheTicksReason(
      String project, String flow, String absent) throws IOException {
    String file = TRIGGER.replace("flow: g", "flow: " + flow + "\n        project: " + project);

    assertThat(site.tryUpload("q", Map.of("f", file)))
        .singleElement()
        .asString()
        .startsWith(
            "f.flow:14: warning: The trigger waits for " + absent + ", which does not exist.");
    site.advanceTime("3h");
    assertThat(site.ticks(1).get(0).reason()).startsWith("Waiting for " + absent + " to exist");
    assertThatThrownBy(
            () ->
                schedule(
                    "0 * * * *",
                    Schedule.Missed.NONE,
                    condition("flow", Map.of("project", project, "flow", flow))))
        .hasMessageContaining(absent + ", which does not exist");
  }

  @Test
  void takingAwayAFlowThatOthersWaitForIsNamed() throws IOException {
    schedule("0 * * * *", Schedule.Missed.NONE, condition("flow", Map.of("flow", "g")));
    site.tryUpload("q", Map.of("f", TRIGGER.replace("flow: g", "flow: g\n        project: p")));

    assertThat(site.upload(Map.of("f", "")))
        .containsExactly(
            "g.flow:1: warning: A schedule of flow f waits for the flow g, which this version does not have.",
            "g.flow:1: warning: A schedule of project q waits for the flow g, which this version does not have.");
  }

  @Test
  void removingAJobThatAScheduleDisablesAndAddingATriggerBesideItAreNamed() throws IOException {
    site.upload(Map.of("f", "nodes: [{name: job, type: command}, {name: other, type: command}]"));
    site.schedule(
        "f",
        "0 * * * *",
        "UTC",
        Schedule.Missed.NONE,
        RunOptions.DEFAULT.withDisabled(List.of("job")));

    assertThat(site.upload(Map.of("f", "nodes: [{name: other, type: command}]\n" + HOURLY)))
        .satisfiesExactly(
            warning -> assertThat(warning).contains("f.flow:3: warning: ", "beside this trigger"),
            warning ->
                assertThat(warning).contains("option for 'job', which this version does not have"));
  }

  @Test
  void parametersSeeTheFlowsConfigAndOverItTheSchedulesParameters() throws IOException {
    site.upload(Map.of("f", "config: {path: '/none/${region}/$(logical(\"HH\"))', region: eu}"));
    long id =
        site.schedule(
            "f",
            "0 * * * *",
            "UTC",
            Schedule.Missed.NONE,
            RunOptions.DEFAULT.withParameters(Map.of("region", "us")),
            condition("file", Map.of("path", "${path}")));
    site.advanceTime("1h");

    assertThat(site.ticks(id))
        .map(Tick::reason)
        .containsExactly("Waiting for the file /none/us/01.");
  }

  @Test
  void aConditionNeitherSubstitutesInASecretParameterNorShowsIt() throws IOException {
    site.upload(Map.of("f", "config: {path: '/none/${db_password}'}"));
    long id =
        site.schedule(
            "f",
            "0 * * * *",
            "UTC",
            Schedule.Missed.NONE,
            RunOptions.DEFAULT.withParameters(Map.of("db_password", "Pa${w0rd}$(1+1)")),
            condition("file", Map.of("path", "${path}")));
    site.advanceTime("1h");

    assertThat(site.ticks(id))
        .map(Tick::reason)
        .containsExactly("Waiting for the file /none/********.");
  }
}
