package dev.headway.jobtracker.dispatch;

import static dev.headway.jobtracker.fake.Sketch.flow;
import static dev.headway.jobtracker.fake.Sketch.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.run.RunControl;
import dev.headway.jobtracker.fake.Bench;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.Sketch;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests memory reservations. Each run has one job, after which its flow is named. */
class LargeJobsTest {
  private final Bench bench = Bench.withoutWorkers();
  private int smallOnes;

  @BeforeEach
  void connect() {
    bench.connect(new FakeWorker("w1", 8).having(8L << 30, null));
  }

  private long submit(String name, String memory, String... more) {
    Sketch flow = flow(name + "-flow", job(name)).with("headway.memory", memory);
    return bench.submit(more.length == 0 ? flow : flow.with(more[0], more[1]));
  }

  private long submitSmall(String... more) {
    return submit("small" + ++smallOnes, "2g", more);
  }

  /** Returns how many small jobs end before the large one starts, while more keep coming. */
  private int endingsBeforeLarge(String... more) {
    int endings = 0;
    for (; !bench.running().contains("large") && endings < 100; endings++) {
      submitSmall(more);
      bench.succeed(bench.running().get(0));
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
  void itAndThoseBehindItSayWhyAndWhatItWillNotNeedIsUsed() {
    submit("long", "3g");
    long large = submit("large", "6g");
    submitSmall();
    long behind = submitSmall();
    submit("plain", "0");

    assertThat(bench.running()).containsExactly("long", "small1", "plain");
    assertThat(bench.run(large).reason())
        .isEqualTo(
            "Waiting for 6G of memory, which is being reserved for it on worker w1 as other jobs end.");
    assertThat(bench.run(behind).reason())
        .isEqualTo(
            "Waiting behind a job that needs 6G of memory, which worker w1 is reserving for it.");

    bench.succeed("small1");
    assertThat(bench.running()).contains("small2");
    bench.succeed("long");
    assertThat(bench.running()).containsExactly("plain", "small2", "large");
  }

  @Test
  void theMemoryIsFreeAgainOnceTheLargeJobIsCancelled() {
    submitSmall();
    long large = submit("large", "8g");
    submitSmall();
    assertThat(bench.running()).containsExactly("small1");

    bench.control(large, RunControl.CANCEL);
    bench.report();
    assertThat(bench.running()).containsExactly("small1", "small2");
  }

  @Test
  void nothingIsSavedForAJobThatCouldNotStartAnyway() {
    submitSmall();
    submit("huge", "9g");
    submit("pooled", "8g", "headway.pool", "missing");
    submit("labelled", "8g", "headway.labels", "gpu");
    submitSmall();

    assertThat(bench.running()).containsExactly("small1", "small2");
  }

  @Test
  void smallJobsCannotKeepItsPoolFull() {
    bench.changeRules(rules -> rules.withPool("db", 1));
    submit("long", "3g");
    submit("large", "6g", "headway.pool", "db");
    long behind = submitSmall("headway.pool", "db");
    assertThat(bench.run(behind).reason()).contains("the last place in its pool");

    bench.succeed("long");
    assertThat(bench.running()).containsExactly("large");
  }

  @Test
  void oneWorkerSavesForItAtFirstAndAnotherOnceThatTakesLong() {
    submit("long", "3g");
    FakeWorker second = bench.connect(new FakeWorker("w2", 8).having(8L << 30, null));
    submit("other", "3g", "useExecutor", "w2");
    submit("large", "8g");
    submitSmall();
    assertThat(second.running()).hasSize(2);

    bench.pass(Duration.ofMinutes(5));
    submitSmall();
    assertThat(bench.running()).doesNotContain("small2");
    bench.succeed("other", "small1");
    bench.report();
    assertThat(bench.running()).containsExactly("long", "small2", "large");
  }
}
