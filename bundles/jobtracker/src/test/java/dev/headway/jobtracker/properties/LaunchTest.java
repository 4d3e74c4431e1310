package dev.headway.jobtracker.properties;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.internal.log.LogKey;
import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.TestCluster;
import dev.headway.jobtracker.fake.TestSite;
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
    TestCluster cluster = TestCluster.withSlots(1);
    cluster.submit(
        flow(
                "f",
                job("load")
                    .with("job.notification.success.1.url", "http://x/${secret.callback}")
                    .with("command", "${shared}"))
            .with("hook", "https://chat/${secret.hook}")
            .with("shared", "${secret.db}")
            .with("headway.notify.webhook", "${hook}?${shared}"));

    assertThat(cluster.properties("load"))
        .containsKey("shared")
        .doesNotContainKeys("hook", "headway.notify.webhook", "job.notification.success.1.url");
    cluster.succeed("load");
    assertThat(cluster.run().status()).isEqualTo(Status.SUCCEEDED);
    assertThat(cluster.site.store.notices()).isEmpty();
    assertThat(cluster.site.store.text(LogKey.ofRun(1)))
        .contains("A notice was not sent.", "secret.callback");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void schedulingReadsTheValueThatTheJobGets(boolean isEager) {
    TestSite site =
        new TestSite(
            Map.of("azkaban.executor.runtimeProps.override.eager", String.valueOf(isEager)));
    TestCluster cluster = new TestCluster(site);
    cluster.connect(new FakeWorker("w1", 9));
    RunGraph graph =
        site.upload(flow("f", flow("inner", job("a").with("k", "own"))).toProject(), "f");

    for (String node : List.of("nowhere", "inner", "inner:a")) {
      RunOptions options =
          RunOptions.DEFAULT
              .withParameters(Map.of("k", "parameter"))
              .withNodeProperties(Map.of(node, Map.of("k", node)));
      cluster.submit(graph, options);

      assertThat(
              site.properties.literals(
                  Run.draft(graph, options), graph.find("inner:a").orElseThrow(), List.of("k")))
          .containsEntry("k", cluster.properties("a").get("k"));
      cluster.succeed("a");
    }
  }

  @Test
  void aBackoffCanBeADuration() {
    TestCluster cluster = TestCluster.withSlots(1);
    cluster.submit(flow("f", job("a").with("retries", "1").with("retry.backoff", "5m")));
    cluster.fail("a");

    cluster.advanceTime(Duration.ofSeconds(299));
    assertThat(cluster.running()).isEmpty();
    cluster.advanceTime(Duration.ofSeconds(1));
    assertThat(cluster.running()).containsExactly("a");
  }
}
