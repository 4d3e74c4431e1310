package dev.headway.jobtracker.graph;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.jobtracker.fake.NodeSpec;
import dev.headway.jobtracker.fake.TestSite;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RunGraphTest {
  /** Stored runs identify their jobs by node index, so a change to this order needs a migration. */
  @Test
  void positionsGoBreadthFirstAndByNameWithinAFlow() {
    NodeSpec top =
        flow(
            "f",
            job("c"),
            flow("b", job("z"), flow("y", job("deep"))),
            flow("a", job("x")),
            job("Z"));
    List<Node> nodes = new TestSite(Map.of()).upload(top.toProject(), "f").nodes();
    assertThat(nodes)
        .map(node -> node.index() + " " + node.nestedId())
        .containsExactly(
            "0 f", "1 Z", "2 a", "3 b", "4 c", "5 a:x", "6 b:y", "7 b:z", "8 b:y:deep");
  }
}
