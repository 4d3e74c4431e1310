package dev.headway.jobtracker.run;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.internal.run.JobControl;
import dev.headway.internal.run.RetryOptions.MissingFiles;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.worker.Action;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.TestCluster;
import dev.headway.jobtracker.fake.TestSite;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Tests retries of runs whose directories may be gone. */
class MissingFilesCheckTest {
  private static final String REFUSAL =
      "The directory of run 1 is gone, with any files that extract made.";

  private final TestCluster cluster =
      new TestCluster(new TestSite(Map.of("headway.keep.failed.runs", "1m")));
  private final FakeWorker worker = cluster.connect(new FakeWorker("w1", 4));

  private void succeedWhole() {
    cluster.submit(flow("f", job("extract"), job("other", "extract"), job("load", "extract")));
    cluster.succeed("extract", "other", "load");
    cluster.report();
  }

  private void deleteDirectories() {
    cluster.advanceTime(Duration.ofSeconds(1));
    worker.directories().clear();
    cluster.report();
  }

  private String retry(@Nullable String from, MissingFiles choice) {
    return cluster.outcomeOf(() -> cluster.retry(from, null, choice));
  }

  @Test
  void aRunThatSucceededKeepsItsDirectoryForADayAndARerunNeedsThatOne() {
    succeedWhole();
    assertThat(worker.directories().values()).containsExactly(Optional.of(Duration.ofDays(1)));
    cluster.advanceTime(Duration.ofSeconds(12));

    retry("load", MissingFiles.REFUSE);

    assertThat(cluster.process("load").launch().runFiles().mustExist()).isTrue();
  }

  @Test
  void onceTheWorkerHasDeletedItARerunIsRefusedOrGoesOnAsChosen() {
    succeedWhole();
    deleteDirectories();

    assertThat(retry("load", MissingFiles.REFUSE))
        .startsWith(REFUSAL)
        .contains("--rerun-earlier", "--without-files");
    assertThat(retry("load", MissingFiles.IGNORE))
        .isEqualTo("RUNNING: extract SUCCEEDED, load RUNNING, other SUCCEEDED");
    assertThat(cluster.process("load").launch().runFiles().mustExist()).isFalse();
  }

  @Test
  void rerunningTheEarlierJobsLeavesTheOtherBranchesAlone() {
    succeedWhole();
    deleteDirectories();

    assertThat(retry("load", MissingFiles.RERUN))
        .isEqualTo("RUNNING: extract RUNNING, load READY, other SUCCEEDED");
    cluster.succeed("extract", "load");
    assertThat(retry("load", MissingFiles.REFUSE)).contains("load RUNNING");
  }

  @Test
  void aNewDirectoryDoesNotBringBackTheOldFiles() {
    succeedWhole();
    deleteDirectories();
    retry("other", MissingFiles.IGNORE);
    cluster.restartAndReconnect();

    assertThat(retry("load", MissingFiles.REFUSE)).startsWith(REFUSAL);
    cluster.succeed("other");
    assertThat(retry("load", MissingFiles.REFUSE)).startsWith(REFUSAL);
  }

  @Test
  void pastItsTimeADirectoryCountsAsGoneAndAFlowWaitsForTheJobsBeforeIt() {
    cluster.submit(
        flow("f", job("extract"), flow("inner", job("a"), job("b", "a")).after("extract")));
    cluster.succeed("extract", "a");
    cluster.fail("b");
    cluster.advanceTime(Duration.ofMinutes(1));

    assertThat(retry(null, MissingFiles.REFUSE)).contains("any files that inner:a, extract made");
    assertThat(cluster.outcomeOf(() -> cluster.control("inner:b", JobControl.RERUN)))
        .contains("is gone");
    assertThat(retry(null, MissingFiles.RERUN))
        .isEqualTo("RUNNING: extract RUNNING, inner READY, inner:a READY, inner:b READY");
    cluster.succeed("extract", "a", "b");
    assertThat(cluster.run().status()).isEqualTo(Status.SUCCEEDED);
  }

  @Test
  void aJobWithNothingBeforeItNeedsNoFiles() {
    succeedWhole();
    deleteDirectories();

    assertThat(retry("extract", MissingFiles.REFUSE)).startsWith("RUNNING: extract RUNNING");
  }

  @Test
  void aFlowLevelRetryThatSkipsWhatSucceededTakesOverTheDirectory() {
    cluster.submit(
        flow("f", job("extract"), job("load", "extract")),
        RunOptions.DEFAULT.withParameters(
            Map.of(
                "flow.retry.statuses", "FAILED", "flow.retry.strategy", "disableSucceededNodes")));
    cluster.succeed("extract");
    cluster.fail("load");

    assertThat(cluster.process("load").id().run().id()).isEqualTo(2);
    assertThat(cluster.process("load").launch().runFiles())
        .isEqualTo(new Action.RunFiles(true, null, 1));
  }
}
