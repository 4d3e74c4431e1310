package dev.headway.jobtracker.run;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.headway.core.run.Status;
import dev.headway.internal.log.LogKey;
import dev.headway.internal.run.NodeView;
import dev.headway.internal.run.RetryOptions;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.worker.Action;
import dev.headway.jobtracker.fake.NodeSpec;
import dev.headway.jobtracker.fake.TestCluster;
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
  private final TestCluster cluster = TestCluster.withSlots(4);

  private void failAtLoad(RunOptions options, NodeSpec... more) {
    cluster.submit(
        flow(
            "f",
            Stream.concat(
                    Stream.of(job("extract"), job("load", "extract").with("command", "old")),
                    Stream.of(more))
                .toList()),
        options);
    cluster.process("extract").print("extracted");
    cluster.succeedWith("extract", Map.of("rows", "7"));
    cluster.fail("load");
  }

  private RunGraph upload(NodeSpec... nodes) {
    return cluster.site.upload(flow("f", nodes).toProject(), "f");
  }

  private String retry(@Nullable String from, RunGraph latest) {
    return cluster.outcomeOf(() -> cluster.retry(from, latest, RetryOptions.MissingFiles.REFUSE));
  }

  @Test
  void succeededJobsAreKeptAndTheRestRunOnTheNewVersion() {
    failAtLoad(RunOptions.DEFAULT);
    RunGraph latest = upload(job("extract"), job("load", "extract").with("command", "new"));

    assertThat(retry(null, latest)).isEqualTo("RUNNING: extract SUCCEEDED, load RUNNING");

    assertThat(cluster.properties("load"))
        .contains(
            entry("command", "new"), entry("rows", "7"), entry("azkaban.flow.projectversion", "2"));
    Action.Launch launch = cluster.process("load").launch();
    assertThat(launch.archiveHash()).isEqualTo(latest.version().archiveHash());
    assertThat(launch.runFiles())
        .isEqualTo(
            new Action.RunFiles(true, cluster.site.projects.version(1, 1).archiveHash(), -1));
    assertThat(cluster.node("extract").version()).isEqualTo(1);
    assertThat(cluster.node("load").version()).isEqualTo(2);
    assertThat(cluster.node("load").pastAttempts())
        .extracting(NodeView.PastAttempt::version)
        .containsExactly(1);
  }

  @Test
  void newJobsRunLostOnesDropOutAndLogsStayWithTheirJobsThroughARestart() {
    failAtLoad(RunOptions.DEFAULT, job("gone", "load"));

    retry(null, upload(job("a"), job("extract"), job("load", "a", "extract"), job("z", "load")));
    cluster.restartAndReconnect();

    assertThat(cluster.statuses())
        .isEqualTo("RUNNING: a RUNNING, extract SUCCEEDED, load READY, z READY");
    assertThat(cluster.site.logs.jobLog(1, "extract", OptionalInt.empty(), 0, 99).text())
        .isEqualTo("extracted\n");
    cluster.succeed("a", "load", "z");
    assertThat(cluster.run().status()).isEqualTo(Status.SUCCEEDED);
  }

  @Test
  void aJobThatComesBackInALaterVersionRunsAsANewAttempt() {
    failAtLoad(RunOptions.DEFAULT);
    retry(null, upload(job("load")));
    cluster.fail("load");

    assertThat(retry(null, upload(job("extract"), job("load", "extract"))))
        .isEqualTo("RUNNING: extract RUNNING, load READY");
    assertThat(cluster.node("extract").attempt()).isEqualTo(1);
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
    cluster.submit(flow("f", flow("inner", job("x")), job("load", "inner")));
    cluster.succeed("x");
    cluster.fail("load");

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
    Function<NodeSpec, String> retryWith =
        report -> retry(null, upload(job("extract"), job("load", "extract"), report));
    NodeSpec report = job("report", "load");

    assertThat(retryWith.apply(report.with("command", "${run_day}")))
        .contains("parameter 'day'", "now uses run_day");
    assertThat(retryWith.apply(report.with("command", "${day}").with("day", "1")))
        .contains("parameter 'day'");
    assertThat(retryWith.apply(report.with("command", "true"))).startsWith("RUNNING");
  }

  @Test
  void aRunThatHasNotEndedKeepsItsVersion() {
    cluster.submit(flow("f", job("a"), job("b")));
    cluster.fail("a");

    assertThat(retry(null, upload(job("a"), job("b")))).startsWith("Run 1 has not ended");
  }

  @Test
  void aPlainRetrySaysThatThereIsANewerVersionAndGetsTheOverrideSetOnThat() {
    failAtLoad(RunOptions.DEFAULT);
    RunGraph latest =
        upload(job("a"), job("extract"), job("load", "extract").with("command", "new"));
    cluster.site.projects.override(
        1, 2, latest.find("load").orElseThrow().position(), Map.of("command", "mended"), "ann");
    cluster.site.projectState.invalidate(1);

    cluster.control(RunControl.RETRY);

    assertThat(cluster.properties("load"))
        .contains(entry("command", "mended"), entry("azkaban.flow.projectversion", "1"));
    assertThat(cluster.site.store.text(LogKey.ofRun(1)))
        .contains("The run stays on version 1, although version 2 has been uploaded.");
  }
}
