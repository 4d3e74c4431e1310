package dev.headway.jobtracker.dispatch;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.run.RunControl;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.NodeSpec;
import dev.headway.jobtracker.fake.TestCluster;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests memory reservations. Each run has one job, after which its flow is named. */
class LargeJobsTest {
  private final TestCluster cluster = TestCluster.withoutWorkers();
  private int smallOnes;

  @BeforeEach
  void connect() {
    cluster.connect(new FakeWorker("w1", 8).withResources(8L << 30, null));
  }

  private long submit(String name, String memory, String... more) {
    NodeSpec flow = flow(name + "-flow", job(name)).with("headway.memory", memory);
    return cluster.submit(more.length == 0 ? flow : flow.with(more[0], more[1]));
  }

  private long submitSmall(String... more) {
    return submit("small" + ++smallOnes, "2g", more);
  }

  /** Returns how many small jobs end before the large one starts, while more keep coming. */
  private int endingsBeforeLarge(String... more) {
    int endings = 0;
    for (; !cluster.running().contains("large") && endings < 100; endings++) {
      submitSmall(more);
      cluster.succeed(cluster.running().get(0));
    }
    return endings;
  }

  @Test
  void aLargeJobWaitsOnlyForThoseThatWereThereBeforeIt() {
    IntStream.range(0, 4).forEach(any -> submitSmall());
    submit("large", "7g");

    assertThat(endingsBeforeLarge()).isEqualTo(4);
  }

  @Test
  void waitReasonsNameTheReservationAndUnreservedMemoryIsUsed() {
    submit("long", "3g");
    long large = submit("large", "6g");
    submitSmall();
    long behind = submitSmall();
    submit("plain", "0");

    assertThat(cluster.running()).containsExactly("long", "small1", "plain");
    assertThat(cluster.run(large).reason())
        .isEqualTo(
            "Waiting for 6G of memory, which is being reserved for it on worker w1 as other jobs end.");
    assertThat(cluster.run(behind).reason())
        .isEqualTo(
            "Waiting behind a job that needs 6G of memory, which worker w1 is reserving for it.");

    cluster.succeed("small1");
    assertThat(cluster.running()).contains("small2");
    cluster.succeed("long");
    assertThat(cluster.running()).containsExactly("plain", "small2", "large");
  }

  @Test
  void theMemoryIsFreeAgainOnceTheLargeJobIsCancelled() {
    submitSmall();
    long large = submit("large", "8g");
    submitSmall();
    assertThat(cluster.running()).containsExactly("small1");

    cluster.control(large, RunControl.CANCEL);
    cluster.report();
    assertThat(cluster.running()).containsExactly("small1", "small2");
  }

  @Test
  void nothingIsReservedForAJobThatCouldNotStartAnyway() {
    submitSmall();
    submit("huge", "9g");
    submit("pooled", "8g", "headway.pool", "missing");
    submit("labelled", "8g", "headway.labels", "gpu");
    submitSmall();

    assertThat(cluster.running()).containsExactly("small1", "small2");
  }

  @Test
  void smallJobsCannotKeepALargeJobsPoolFull() {
    cluster.changeRules(rules -> rules.withPool("db", 1));
    submit("long", "3g");
    submit("large", "6g", "headway.pool", "db");
    long behind = submitSmall("headway.pool", "db");
    assertThat(cluster.run(behind).reason()).contains("the last place in its pool");

    cluster.succeed("long");
    assertThat(cluster.running()).containsExactly("large");
  }

  @Test
  void aReservationExtendsToASecondWorkerAfterALongWait() {
    submit("long", "3g");
    FakeWorker second = cluster.connect(new FakeWorker("w2", 8).withResources(8L << 30, null));
    submit("other", "3g", "useExecutor", "w2");
    submit("large", "8g");
    submitSmall();
    assertThat(second.running()).hasSize(2);

    cluster.advanceTime(Duration.ofMinutes(5));
    submitSmall();
    assertThat(cluster.running()).doesNotContain("small2");
    cluster.succeed("other", "small1");
    cluster.report();
    assertThat(cluster.running()).containsExactly("long", "small2", "large");
  }
}
