package dev.headway.jobtracker.run;

import static dev.headway.jobtracker.fake.Sketch.flow;
import static dev.headway.jobtracker.fake.Sketch.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.headway.core.run.Status;
import dev.headway.internal.log.LogKey;
import dev.headway.internal.run.NodeView;
import dev.headway.internal.run.RetryOptions;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.worker.Action;
import dev.headway.jobtracker.fake.Bench;
import dev.headway.jobtracker.fake.Sketch;
import dev.headway.jobtracker.graph.RunGraph;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Tests retries that move a run to its project's latest version. */
class VersionChangeTest {
  private final Bench bench = Bench.withSlots(4);

  private void failAtLoad(RunOptions options, Sketch... more) {
    bench.submit(
        flow(
            "f",
            Stream.concat(
                    Stream.of(job("extract"), job("load", "extract").with("command", "old")),
                    Stream.of(more))
                .toList()),
        options);
    bench.process("extract").print("extracted");
    bench.succeedWith("extract", Map.of("rows", "7"));
    bench.fail("load");
  }

  private RunGraph upload(Sketch... nodes) {
    return bench.site.upload(flow("f", nodes).toProject(), "f");
  }

  private String retry(@Nullable String from, RunGraph latest) {
    return bench.outcomeOf(() -> bench.retry(from, latest, RetryOptions.MissingFiles.REFUSE));
  }

  @Test
  void whatSucceededStandsAndTheRestRunsAsTheNewVersionSays() {
    failAtLoad(RunOptions.DEFAULT);
    RunGraph latest = upload(job("extract"), job("load", "extract").with("command", "new"));

    assertThat(retry(null, latest)).isEqualTo("RUNNING: extract SUCCEEDED, load RUNNING");

    assertThat(bench.properties("load"))
        .contains(
            entry("command", "new"), entry("rows", "7"), entry("azkaban.flow.projectversion", "2"));
    Action.Launch launch = bench.process("load").launch();
    assertThat(launch.archiveHash()).isEqualTo(latest.version().archiveHash());
    assertThat(launch.runFiles())
        .isEqualTo(new Action.RunFiles(true, bench.site.projects.version(1, 1).archiveHash(), -1));
    assertThat(bench.node("extract").version()).isEqualTo(1);
    assertThat(bench.node("load").version()).isEqualTo(2);
    assertThat(bench.node("load").pastAttempts())
        .extracting(NodeView.PastAttempt::version)
        .containsExactly(1);
  }

  @Test
  void newJobsRunLostOnesDropOutAndLogsStayWithTheirJobsThroughARestart() {
    failAtLoad(RunOptions.DEFAULT, job("gone", "load"));

    retry(null, upload(job("a"), job("extract"), job("load", "a", "extract"), job("z", "load")));
    bench.restartAndReconnect();

    assertThat(bench.statuses())
        .isEqualTo("RUNNING: a RUNNING, extract SUCCEEDED, load READY, z READY");
    assertThat(bench.site.logs.jobLog(1, "extract", OptionalInt.empty(), 0, 99).text())
        .isEqualTo("extracted\n");
    bench.succeed("a", "load", "z");
    assertThat(bench.run().status()).isEqualTo(Status.SUCCEEDED);
  }

  @Test
  void aJobThatComesBackInALaterVersionRunsAsANewAttempt() {
    failAtLoad(RunOptions.DEFAULT);
    retry(null, upload(job("load")));
    bench.fail("load");

    assertThat(retry(null, upload(job("extract"), job("load", "extract"))))
        .isEqualTo("RUNNING: extract RUNNING, load READY");
    assertThat(bench.node("extract").attempt()).isEqualTo(1);
  }

  @Test
  void aNewJobBeforeOneThatSucceededIsRefusedUnlessTheRetryStartsThere() {
    failAtLoad(RunOptions.DEFAULT);
    RunGraph latest = upload(job("prepare"), job("extract", "prepare"), job("load", "extract"));

    assertThat(retry(null, latest)).contains("extract comes after", "Retry from prepare");
    assertThat(retry("prepare", latest))
        .isEqualTo("RUNNING: extract READY, load READY, prepare RUNNING");
  }

  @Test
  void aNewJobInAFlowThatSucceededOpensItAgain() {
    bench.submit(flow("f", flow("inner", job("x")), job("load", "inner")));
    bench.succeed("x");
    bench.fail("load");

    assertThat(retry(null, upload(flow("inner", job("x"), job("y", "x")), job("load", "inner"))))
        .isEqualTo("RUNNING: inner RUNNING, inner:x SUCCEEDED, inner:y RUNNING, load READY");
  }

  @Test
  void aDisabledJobDoesNotRunUnderANewName() {
    failAtLoad(RunOptions.DEFAULT.withDisabled(List.of("drop")), job("drop", "load"));

    assertThat(
            retry(null, upload(job("extract"), job("load", "extract"), job("drop_table", "load"))))
        .contains("name drop", "start a new run");
  }

  @Test
  void aParameterMustKeepItsEffect() {
    failAtLoad(
        RunOptions.DEFAULT.withParameters(Map.of("day", "March")),
        job("report", "load").with("command", "${day}"));
    Function<Sketch, String> retryWith =
        report -> retry(null, upload(job("extract"), job("load", "extract"), report));
    Sketch report = job("report", "load");

    assertThat(retryWith.apply(report.with("command", "${run_day}")))
        .contains("parameter 'day'", "now uses run_day");
    assertThat(retryWith.apply(report.with("command", "${day}").with("day", "1")))
        .contains("parameter 'day'");
    assertThat(retryWith.apply(report.with("command", "true"))).startsWith("RUNNING");
  }

  @Test
  void aRunThatHasNotEndedKeepsItsVersion() {
    bench.submit(flow("f", job("a"), job("b")));
    bench.fail("a");

    assertThat(retry(null, upload(job("a"), job("b")))).startsWith("Run 1 has not ended");
  }

  @Test
  void aPlainRetrySaysThatThereIsANewerVersionAndGetsTheOverrideSetOnThat() {
    failAtLoad(RunOptions.DEFAULT);
    RunGraph latest =
        upload(job("a"), job("extract"), job("load", "extract").with("command", "new"));
    bench.site.projects.override(
        1, 2, latest.find("load").orElseThrow().position(), Map.of("command", "mended"), "ann");
    bench.site.amendments.forget(1);

    bench.control(RunControl.RETRY);

    assertThat(bench.properties("load"))
        .contains(entry("command", "mended"), entry("azkaban.flow.projectversion", "1"));
    assertThat(bench.site.store.text(LogKey.ofRun(1)))
        .contains("The run stays on version 1, although version 2 has been uploaded.");
  }
}
