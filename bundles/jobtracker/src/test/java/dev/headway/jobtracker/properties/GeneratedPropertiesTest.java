package dev.headway.jobtracker.properties;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.NodeSpec;
import dev.headway.jobtracker.fake.TestCluster;
import dev.headway.jobtracker.fake.TestSite;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class GeneratedPropertiesTest {
  private static final NodeSpec FLOW =
      flow("daily", flow("inner", job("y"), job("x"), job("a b", "y", "x"), job("z", "a b")));

  private static Map<String, String> generated(Map<String, String> settings) {
    TestCluster cluster = new TestCluster(new TestSite(settings));
    cluster.submit(FLOW);
    cluster.advanceTime(Duration.ofSeconds(1));
    cluster.connect(new FakeWorker("w1", 2));
    cluster.advanceTime(Duration.ofMinutes(1));
    cluster.succeed("x", "y");
    return cluster.properties("a b");
  }

  @Test
  void theyDescribeTheRunAndTheJob() {
    assertThat(generated(Map.of()))
        .containsEntry("azkaban.flow.flowid", "daily")
        .containsEntry("azkaban.flow.execid", "1")
        .containsEntry("azkaban.flow.projectid", "1")
        .containsEntry("azkaban.flow.projectname", "sales")
        .containsEntry("azkaban.flow.projectversion", "1")
        .containsEntry("azkaban.flow.projectlastchangedby", "ann")
        .containsEntry("azkaban.flow.projectlastchangeddate", "1234")
        .containsEntry("azkaban.flow.submituser", "bob")
        .hasEntrySatisfying(
            "azkaban.flow.uuid", uuid -> assertThat(UUID.fromString(uuid).version()).isEqualTo(4))
        .containsEntry("azkaban.flow.executionsource", "adhoc")
        .containsEntry("azkaban.flow.nested.path", "inner:a b")
        .containsEntry("azkaban.job.id", "a b")
        .containsEntry("azkaban.job.attempt", "0")
        .containsEntry("azkaban.job.innodes", "x,y")
        .containsEntry("azkaban.job.outnodes", "z")
        .containsEntry("user.to.proxy", "bob")
        .doesNotContainKeys("azkaban.url", "azkaban.link.execution.url");
  }

  @Test
  void theStartIsWhenTheFirstJobGotASlotInTheServersZone() {
    assertThat(generated(Map.of()))
        .containsEntry("azkaban.flow.start.timestamp", "2024-03-05T07:08:10.012+08:00")
        .containsEntry("azkaban.flow.start.year", "2024")
        .containsEntry("azkaban.flow.start.month", "03")
        .containsEntry("azkaban.flow.start.day", "05")
        .containsEntry("azkaban.flow.start.hour", "07")
        .containsEntry("azkaban.flow.start.minute", "08")
        .containsEntry("azkaban.flow.start.second", "10")
        .containsEntry("azkaban.flow.start.milliseconds", "012")
        .containsEntry("azkaban.flow.start.timezone", "Asia/Shanghai");
  }

  @Test
  void linksAppearOnceTheServerKnowsItsAddress() {
    String url = "https://flows.example:8443";
    assertThat(generated(Map.of("azkaban.webserver.url", url)))
        .containsEntry("azkaban.url", url)
        .containsEntry("azkaban.webserverhost", "flows.example")
        .containsEntry("azkaban.link.execution.url", url + "/executor?execid=1")
        .containsEntry("azkaban.link.jobexec.url", url + "/executor?execid=1&job=inner:a+b")
        .containsEntry(
            "azkaban.link.attempt.url", url + "/executor?execid=1&job=inner:a+b&attempt=0")
        .containsEntry("azkaban.link.workflow.url", url + "/manager?project=sales&flow=daily")
        .containsEntry("azkaban.link.job.url", url + "/manager?project=sales&flow=daily&job=a+b");
  }

  @Test
  void aNameThatLooksLikeASubstitutionIsMarkedAsPlainText() {
    TestCluster cluster = TestCluster.withSlots(1);
    cluster.submit(flow("f", job("${a}").with("own", "${b}")));
    assertThat(cluster.process("${a}").launch().verbatimKeys()).containsExactly("azkaban.job.id");
    assertThat(cluster.properties("${a}")).doesNotContainKey("azkaban.flow.nested.path");
  }
}
