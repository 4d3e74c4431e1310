package dev.headway.jobtracker.properties;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.fake.TestCluster;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OutputsTest {
  private final TestCluster cluster = TestCluster.withSlots(4);

  @Test
  void outputsReachDirectChildrenOnly() {
    cluster.submit(flow("f", job("a"), job("b", "a"), job("c", "b")));
    cluster.succeedWith("a", Map.of("rows", "7"));
    assertThat(cluster.properties("b")).containsEntry("rows", "7");
    cluster.succeed("b");
    assertThat(cluster.properties("c")).doesNotContainKey("rows");
  }

  @Test
  void theParentLastByNameWinsWhateverOrderTheyEndIn() {
    cluster.submit(flow("f", job("b"), job("a"), job("c", "b", "a")));
    cluster.succeedWith("b", Map.of("key", "from b"));
    cluster.succeedWith("a", Map.of("key", "from a", "other", "from a"));
    assertThat(cluster.properties("c"))
        .containsEntry("key", "from b")
        .containsEntry("other", "from a");
  }

  @Test
  void anEmbeddedFlowPassesOnTheOutputsOfAllItsEndNodes() {
    cluster.submit(
        flow(
            "f",
            flow("inner", job("a"), job("b", "a"), job("c", "a")),
            job("d", "inner").when("${inner:b} == 2")));
    cluster.succeedWith("a", Map.of("a", "1"));
    cluster.succeedWith("b", Map.of("b", "2"));
    cluster.succeedWith("c", Map.of("c", "3"));
    assertThat(cluster.properties("d"))
        .containsEntry("b", "2")
        .containsEntry("c", "3")
        .doesNotContainKey("a");
  }

  @Test
  void everyJobOfAnEmbeddedFlowSeesTheOutputsOfTheFlowsParents() {
    cluster.submit(flow("f", job("a"), flow("inner", job("b"), job("c", "b")).after("a")));
    cluster.succeedWith("a", Map.of("rows", "7"));
    cluster.succeed("b");
    assertThat(cluster.properties("c")).containsEntry("rows", "7").containsEntry("type", "command");
  }

  @Test
  void aDisabledJobPassesNothingOn() {
    cluster.submit(
        flow("f", job("a"), job("b", "a"), job("c", "b")),
        RunOptions.DEFAULT.withDisabled(List.of("b")));
    cluster.succeedWith("a", Map.of("rows", "7"));
    assertThat(cluster.properties("c")).doesNotContainKey("rows");
  }
}
