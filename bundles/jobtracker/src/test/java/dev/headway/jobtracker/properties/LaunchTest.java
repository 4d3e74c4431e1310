package dev.headway.jobtracker.properties;

import static dev.headway.jobtracker.fake.Sketch.flow;
import static dev.headway.jobtracker.fake.Sketch.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.internal.log.LogKey;
import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.fake.Bench;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.Site;
import dev.headway.jobtracker.graph.RunGraph;
import dev.headway.jobtracker.run.Run;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests what a worker is given for a job, other than the precedence of properties. */
class LaunchTest {
  @Test
  void aMissingSecretOfANoticeFailsTheNoticeAndNotTheJob() {
    Bench bench = Bench.withSlots(1);
    bench.submit(
        flow(
                "f",
                job("load")
                    .with("job.notification.success.1.url", "http://x/${secret.callback}")
                    .with("command", "${shared}"))
            .with("hook", "https://chat/${secret.hook}")
            .with("shared", "${secret.db}")
            .with("headway.notify.webhook", "${hook}?${shared}"));

    assertThat(bench.properties("load"))
        .containsKey("shared")
        .doesNotContainKeys("hook", "headway.notify.webhook", "job.notification.success.1.url");
    bench.succeed("load");
    assertThat(bench.run().status()).isEqualTo(Status.SUCCEEDED);
    assertThat(bench.site.store.notices()).isEmpty();
    assertThat(bench.site.store.text(LogKey.ofRun(1)))
        .contains("A notice was not sent.", "secret.callback");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void schedulingReadsTheValueThatTheJobGets(boolean isEager) {
    Site site =
        new Site(Map.of("azkaban.executor.runtimeProps.override.eager", String.valueOf(isEager)));
    Bench bench = new Bench(site);
    bench.connect(new FakeWorker("w1", 9));
    RunGraph graph =
        site.upload(flow("f", flow("inner", job("a").with("k", "own"))).toProject(), "f");

    for (String node : List.of("nowhere", "inner", "inner:a")) {
      RunOptions options =
          RunOptions.DEFAULT
              .withParameters(Map.of("k", "parameter"))
              .withNodeProperties(Map.of(node, Map.of("k", node)));
      bench.submit(graph, options);

      assertThat(
              site.properties.literal(
                  Run.draft(graph, options), graph.find("inner:a").orElseThrow(), "k"))
          .hasValue(bench.properties("a").get("k"));
      bench.succeed("a");
    }
  }

  @Test
  void aBackoffCanBeADuration() {
    Bench bench = Bench.withSlots(1);
    bench.submit(flow("f", job("a").with("retries", "1").with("retry.backoff", "5m")));
    bench.fail("a");

    bench.pass(Duration.ofSeconds(299));
    assertThat(bench.running()).isEmpty();
    bench.pass(Duration.ofSeconds(1));
    assertThat(bench.running()).containsExactly("a");
  }
}
