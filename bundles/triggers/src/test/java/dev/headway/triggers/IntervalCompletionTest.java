package dev.headway.triggers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Occasion;
import dev.headway.core.run.Status;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.RunSummary;
import dev.headway.internal.trigger.Backfill;
import dev.headway.internal.trigger.Backfills;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Tick;
import dev.headway.internal.worker.Outcome;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Tests when an interval is done, and that every feature which depends on that gets the same
 * answer.
 */
class IntervalCompletionTest extends SiteFixture {
  private static final String DAY = "2026-03-02";

  private static final Map<String, String> FLOWS =
      Map.of(
          "chain",
              "[{name: extract, type: command}, {name: publish, type: command, dependsOn: [extract]}]",
          "gate",
              """
          [{name: check, type: command},
           {name: open, type: command, dependsOn: [check], condition: "${check:go} == 'yes'"},
           {name: after, type: command, dependsOn: [open]},
           {name: other, type: command, dependsOn: [check], condition: "${check:go} == 'no'"},
           {name: tail, type: command, dependsOn: [other]},
           {name: side, type: command}]""",
          "fallback",
              """
          [{name: primary, type: command},
           {name: backup, type: command, dependsOn: [primary], condition: one_failed},
           {name: side, type: command}]""",
          "cleanup",
              "[{name: load, type: command}, {name: tidy, type: command, dependsOn: [load], condition: all_done}]",
          "lenient",
              "[{name: try, type: command, config: {job.succeed.on.failure: true}}, {name: side, type: command}]",
          "nested",
              """
          [{name: first, type: command},
           {name: inner, type: flow, dependsOn: [first], nodes: [{name: a, type: command}, {name: b, type: command}]}]""");

  private void define(String nodes, String config) throws IOException {
    site.upload(
        Map.of(
            "f",
            "nodes: " + FLOWS.getOrDefault(nodes, nodes) + "\nconfig: {" + config + "}",
            "g",
            ""));
  }

  /**
   * Runs the flow f for a date. Words that start with '-' name disabled jobs, and words that start
   * with '!' name jobs that fail.
   */
  private long run(String date, String words) {
    List<String> all = List.of(words.strip().split(" +"));
    Function<String, String[]> marked =
        mark ->
            all.stream()
                .filter(word -> word.startsWith(mark))
                .map(word -> word.substring(1))
                .toArray(String[]::new);
    long id = submit("f", date, marked.apply("-"));
    finishFailing(marked.apply("!"));
    return id;
  }

  private boolean isMissing(String day) {
    return !plan(day, day, Backfills.Choice.MISSING, false).intervals().isEmpty();
  }

  private boolean hasRecovered(long run) {
    return site.schedules.hasRecovered(site.tracker.summary(run));
  }

  @ParameterizedTest(name = "{0}: {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      chain    | whole                                   | true
      chain    | -publish                                | false
      chain    | -publish; -publish                      | false
      chain    | -publish; -extract                      | true
      chain    | !publish                                | false
      chain    | !publish; -extract                      | true
      chain    | whole; !extract                         | true
      chain    | -publish; -extract; !extract            | true
      gate     | whole                                   | true
      gate     | -side; -check -open -after -other -tail  | true
      gate     | -check                                  | false
      gate     | -check; -open -after -other -tail        | false
      gate     | -check; !after                          | false
      gate     | -check; !after; -check -open -other      | true
      fallback | !primary                                | true
      fallback | !primary !backup                        | false
      fallback | -backup                                 | true
      fallback | !primary -backup                        | false
      fallback | !primary -side; -primary -backup        | true
      cleanup  | !load                                   | false
      cleanup  | !load; -tidy                            | true
      lenient  | !try                                    | true
      lenient  | !try -side; -try                        | true
      nested   | -inner                                  | false
      nested   | -inner:b                                | false
      nested   | -inner:b; -first -inner:a               | true
      nested   | -inner; -first                          | true
      """)
  void aDayIsDoneOnceEveryJobThatShouldRunHasSucceeded(String flow, String runs, boolean isDone)
      throws IOException {
    define(flow, "");
    Stream.of(runs.split(";")).forEach(words -> run(DAY, words));

    assertThat(isMissing(DAY)).isEqualTo(!isDone);
  }

  @Test
  void whatTheScheduleDisablesIsNotNeeded() throws IOException {
    define("nested", "");
    site.schedule(
        "f",
        "0 4 * * *",
        "UTC",
        Schedule.Missed.NONE,
        RunOptions.DEFAULT.withDisabled(List.of("inner")));
    run("2026-03-01", "-inner:a");
    run("2026-03-02", "!b");
    run("2026-03-03", "-first");

    assertThat(Stream.of("2026-03-01", "2026-03-02", "2026-03-03").map(this::isMissing))
        .containsExactly(false, false, true);
  }

  @Test
  void jobsAreMatchedByNameAcrossVersionsAndANewJobUndoesNoDay() throws IOException {
    define("chain", "");
    run("2026-03-01", "-publish");
    run("2026-03-01", "-extract");
    run(DAY, "-publish");
    define(
        "[{name: audit, type: command}, {name: extract, type: command}, {name: publish, type: command}]",
        "");
    run(DAY, "-extract -audit");

    assertThat(isMissing("2026-03-01")).isFalse();
    assertThat(isMissing(DAY)).isTrue();
    run(DAY, "-extract -publish");
    assertThat(isMissing(DAY)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRetryThatSkipsWhatSucceededIsAsWholeAsItsFirstRun(boolean isWhole) throws IOException {
    define(
        "gate",
        "param.override.flow.retry.statuses: FAILED, param.override.flow.retry.strategy: disableSucceededNodes");
    submit("f", DAY, isWhole ? new String[0] : new String[] {"side"});
    AtomicBoolean hasFailed = new AtomicBoolean();
    site.finishAll(
        job ->
            job.equals("after") && !hasFailed.getAndSet(true)
                ? Outcome.failed(1, "It failed.")
                : Outcome.succeeded(0, Map.of("go", "yes")));

    assertThat(site.runs("f"))
        .map(RunSummary::status)
        .containsExactly(Status.FAILED, Status.SUCCEEDED);
    assertThat(isMissing(DAY)).isEqualTo(!isWhole);
  }

  @Test
  void aStoredRunThatSucceededOnlyBecauseACleanUpFollowedItsFailureIsNotDone() throws Exception {
    define("cleanup", "");
    run(DAY, "!load");
    site.restartWith("UPDATE runs SET status = 'SUCCEEDED'");

    assertThat(isMissing(DAY)).isTrue();
    assertThat(plan(DAY, DAY, Backfills.Choice.FAILED, false).intervals()).hasSize(1);
  }

  @Test
  void aShorterRunThatEndsAtTheSameTimeIsNotTheDay() {
    long hourly = schedule("0 * * * *", Schedule.Missed.NONE);
    run(DAY, "whole");
    site.schedules.delete(hourly);

    assertThat(isMissing(DAY)).isTrue();
  }

  @Test
  void aPartialRunReleasesNeitherAnotherFlowNorTheNextDayAndMissesTheDeadline() throws IOException {
    site.upload(
        Map.of(
            "g",
            "",
            "f",
            "nodes: "
                + FLOWS.get("chain")
                + """

        config: {failure.emails: ann@example.org, headway.needs.previous: true, headway.schedule.deadline: "07:00"}
        trigger: {schedule: {type: cron, value: "0 0 4 ? * *"}}
        """));
    long waiting =
        site.schedule(
            "g",
            "0 5 * * *",
            "UTC",
            Schedule.Missed.NONE,
            RunOptions.DEFAULT,
            condition("flow", Map.of("flow", "f")));
    site.advanceTime("5h");
    finishFailing("extract");
    run("2026-03-07", "-publish");
    site.advanceTime("23h");

    assertThat(site.ticks(waiting).get(0).reason()).endsWith("on (publish has not succeeded).");
    assertThat(site.ticks(1).get(1).reason())
        .isEqualTo(
            "Waiting for the flow to succeed for 2026-03-07T04:00:00Z (publish has not succeeded).");
    assertThat(site.schedules.overdueTick(1)).isPresent();
    assertThat(site.notices())
        .last()
        .asString()
        .contains("Deadline missed", "publish has not succeeded");

    run("2026-03-07", "-extract");
    assertThat(site.ticks(waiting).get(0).state()).isEqualTo(Tick.State.STARTED);
    assertThat(site.ticks(1).get(1).state()).isEqualTo(Tick.State.STARTED);
    assertThat(site.schedules.overdueTick(1)).isEmpty();
  }

  @Test
  void aFailureHasRecoveredOnlyWhenLaterRunsOfItsOwnIntervalMakeUpForIt() throws IOException {
    define("chain", "");
    run(DAY, "whole");
    long failed = run(DAY, "!publish");
    assertThat(hasRecovered(failed)).isFalse();

    site.backfills.start(plan("2026-02-01", "2026-02-02", Backfills.Choice.MISSING, false));
    finishFailing();
    assertThat(site.runs("f")).hasSize(4);
    assertThat(hasRecovered(failed)).isFalse();
    run(DAY, "-publish");
    assertThat(hasRecovered(failed)).isFalse();
    run(DAY, "-extract");
    assertThat(hasRecovered(failed)).isTrue();
  }

  @Test
  void aBackfillWaitsForAPartialRunAndThenRunsTheDay() throws IOException {
    define("chain", "");
    submit("f", DAY, "publish");
    long id = site.backfills.start(plan(DAY, DAY, Backfills.Choice.MISSING, false)).backfill().id();
    site.step();
    assertThat(site.backfills.progress(id).reason()).contains("run 1, which has the same interval");

    finishFailing();
    assertThat(site.backfills.progress(id).runs()).isEqualTo(Map.of(Status.SUCCEEDED, 1));
  }

  private long runWith(Optional<String> date, Map<String, String> parameters, String... failing) {
    long id =
        site.tracker
            .submit(
                site.project(),
                "f",
                RunOptions.DEFAULT.withParameters(parameters),
                "ann",
                site.schedules.occasionOf(1, "f", date))
            .runId();
    site.step();
    finishFailing(failing);
    return id;
  }

  private boolean isDone(long run, RunOptions schedule) {
    Occasion occasion = site.tracker.summary(run).occasion();
    return site.completion
        .of(1, "f", schedule)
        .evaluate(new Backfill.Interval(occasion.intervalStart(), occasion.intervalEnd()))
        .isDone();
  }

  @Test
  void aRunForAnotherDayByItsParametersAloneCompletesNothing() {
    schedule("0 0 * * *", Schedule.Missed.NONE);
    long failed = runWith(Optional.empty(), Map.of(), "job");

    runWith(Optional.empty(), Map.of("day", "2020-03-02"));
    assertThat(hasRecovered(failed)).isFalse();
    assertThat(isDone(failed, RunOptions.DEFAULT)).isFalse();

    runWith(Optional.empty(), Map.of("retries", "3"));
    assertThat(hasRecovered(failed)).isTrue();
    assertThat(isDone(failed, RunOptions.DEFAULT)).isTrue();
  }

  @Test
  void aRunThatNamesItsDateCountsWhateverElseItIsGiven() {
    schedule("0 0 * * *", Schedule.Missed.NONE);

    assertThat(isDone(runWith(Optional.of(DAY), Map.of("source", "backup")), RunOptions.DEFAULT))
        .isTrue();
  }

  @Test
  void oneSchedulesRunDoesNotCompleteAnothersInterval() {
    RunOptions europe = RunOptions.DEFAULT.withParameters(Map.of("region", "eu"));
    RunOptions america = RunOptions.DEFAULT.withParameters(Map.of("region", "us"));
    Schedule first = stored(site.schedule("f", "0 0 * * *", "UTC", Schedule.Missed.NONE, europe));
    site.schedules.put(
        new Schedule(
            0,
            1,
            "f",
            "us",
            "ann",
            first.timing(),
            america,
            first.missed(),
            List.of(),
            0,
            null,
            null,
            0));
    long failed = runWith(Optional.of(DAY), america.parameters(), "job");

    long run = runWith(Optional.of(DAY), europe.parameters());

    assertThat(isDone(run, europe)).isTrue();
    assertThat(isDone(run, america)).isFalse();
    assertThat(hasRecovered(failed)).isFalse();
  }
}
