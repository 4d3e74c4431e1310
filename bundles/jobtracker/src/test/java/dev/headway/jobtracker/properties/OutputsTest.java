package dev.headway.jobtracker.properties;

import static dev.headway.jobtracker.fake.Sketch.flow;
import static dev.headway.jobtracker.fake.Sketch.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.fake.Bench;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OutputsTest {
  private final Bench bench = Bench.withSlots(4);

  @Test
  void outputsReachDirectChildrenOnly() {
    bench.submit(flow("f", job("a"), job("b", "a"), job("c", "b")));
    bench.succeedWith("a", Map.of("rows", "7"));
    assertThat(bench.properties("b")).containsEntry("rows", "7");
    bench.succeed("b");
    assertThat(bench.properties("c")).doesNotContainKey("rows");
  }

  @Test
  void theParentLastByNameWinsWhateverOrderTheyEndIn() {
    bench.submit(flow("f", job("b"), job("a"), job("c", "b", "a")));
    bench.succeedWith("b", Map.of("key", "from b"));
    bench.succeedWith("a", Map.of("key", "from a", "other", "from a"));
    assertThat(bench.properties("c"))
        .containsEntry("key", "from b")
        .containsEntry("other", "from a");
  }

  @Test
  void anEmbeddedFlowPassesOnTheOutputsOfAllItsEndNodes() {
    bench.submit(
        flow(
            "f",
            flow("inner", job("a"), job("b", "a"), job("c", "a")),
            job("d", "inner").when("${inner:b} == 2")));
    bench.succeedWith("a", Map.of("a", "1"));
    bench.succeedWith("b", Map.of("b", "2"));
    bench.succeedWith("c", Map.of("c", "3"));
    assertThat(bench.properties("d"))
        .containsEntry("b", "2")
        .containsEntry("c", "3")
        .doesNotContainKey("a");
  }

  @Test
  void everyJobOfAnEmbeddedFlowSeesTheOutputsOfTheFlowsParents() {
    bench.submit(flow("f", job("a"), flow("inner", job("b"), job("c", "b")).after("a")));
    bench.succeedWith("a", Map.of("rows", "7"));
    bench.succeed("b");
    assertThat(bench.properties("c")).containsEntry("rows", "7").containsEntry("type", "command");
  }

  @Test
  void aDisabledJobPassesNothingOn() {
    bench.submit(
        flow("f", job("a"), job("b", "a"), job("c", "b")),
        RunOptions.DEFAULT.withDisabled(List.of("b")));
    bench.succeedWith("a", Map.of("rows", "7"));
    assertThat(bench.properties("c")).doesNotContainKey("rows");
  }
}
