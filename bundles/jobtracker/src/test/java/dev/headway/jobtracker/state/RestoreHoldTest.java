package dev.headway.jobtracker.state;

import static dev.headway.jobtracker.fake.Sketch.flow;
import static dev.headway.jobtracker.fake.Sketch.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.internal.cluster.RestoreHold;
import dev.headway.jobtracker.fake.Bench;
import dev.headway.jobtracker.fake.FakeWorker;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RestoreHoldTest {
  private final Bench bench = Bench.withoutWorkers();
  private final FakeWorker worker = bench.connect(new FakeWorker("w1", 4));

  private void restore() {
    bench.site.store.markRestored();
    bench.restartTracker();
  }

  @Test
  void aJobThatStillRunsIsFollowedAndItsChildWaitsAndSaysWhy() {
    bench.submit(flow("f", job("a"), job("b", "a")));
    restore();
    bench.connect(worker);
    assertThat(bench.node("a").reason()).isNull();
    bench.succeed("a");

    assertThat(bench.running()).isEmpty();
    assertThat(bench.node("b").reason()).isEqualTo(RestoreHold.REASON);
    bench.endHold();
    assertThat(bench.running()).containsExactly("b");
  }

  @Test
  void oneThatItsWorkerHasForgottenIsNeitherLaunchedNorLostUntilItIsRerunWithoutRetries() {
    bench.submit(flow("f", job("a")));
    restore();
    bench.connect(new FakeWorker("w1", 4));
    bench.pass(Duration.ofMinutes(11));
    assertThat(bench.running()).isEmpty();
    assertThat(bench.node("a").reason()).isEqualTo(RestoreHold.REASON);

    bench.endHold();
    assertThat(bench.process("a").id().number()).isEqualTo(1);
    bench.succeed("a");
    assertThat(bench.statuses()).isEqualTo("SUCCEEDED: a SUCCEEDED");
  }

  @Test
  void oneThatIsAbandonedEndsWithoutAProcess() {
    bench.submit(flow("f", job("a"), job("b", "a")));
    restore();
    bench.connect(new FakeWorker("w1", 4));
    bench.cancel();
    bench.confirmKills();
    bench.endHold();

    assertThat(bench.run().status()).isEqualTo(Status.KILLED);
    assertThat(bench.running()).isEmpty();
  }

  @Test
  void whatStartedSinceTheBackupIsLeftAloneUntilTheHoldEnds() {
    bench.submit(flow("f", job("a")));
    Bench restored = Bench.withoutWorkers();
    restored.site.clock.advance(1000);
    restored.site.store.markRestored();
    restored.restartTracker();
    worker.restart();
    restored.connect(worker);
    assertThat(restored.process("a").isKilling()).isFalse();
    assertThat(worker.directories().values()).containsExactly(Optional.empty());

    restored.endHold();
    assertThat(restored.process("a").isKilling()).isTrue();
  }

  @Test
  void aLoneServerInANewHomeDoesNotWaitForItsOldWorker() {
    bench.submit(flow("f", job("a")));
    restore();
    FakeWorker successor = bench.connect(new FakeWorker("w2", 4));
    bench.endHold();

    assertThat(successor.running()).hasSize(1);
  }
}
