package dev.headway.jobtracker.simulation;

import dev.headway.internal.run.FailureAction;
import dev.headway.internal.run.MailOptions;
import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.fake.NodeSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Generates random flows, and random options to run them with. */
final class RandomFlows {
  private static final List<String> MACROS =
      List.of("all_success", "all_failed", "all_done", "one_success", "one_failed");

  private final Random random;

  RandomFlows(Random random) {
    this.random = random;
  }

  NodeSpec flow(String name) {
    return withFailureKeys(NodeSpec.flow(name, nodes(1 + random.nextInt(8), 0)), 10);
  }

  RunOptions options(NodeSpec flow) {
    List<String> disabled = new ArrayList<>();
    disableSome(flow, "", random.nextInt(3) * 12, disabled);
    return new RunOptions(
        pick(List.of(FailureAction.values())),
        true,
        chance(25) ? RunOptions.Concurrency.SKIP : RunOptions.Concurrency.IGNORE,
        0,
        disabled,
        Map.of(),
        Map.of(),
        MailOptions.DEFAULT);
  }

  private void disableSome(NodeSpec flow, String prefix, int percent, List<String> disabled) {
    for (NodeSpec node : flow.nodes()) {
      if (chance(percent)) {
        disabled.add(prefix + node.name());
      }
      disableSome(node, prefix + node.name() + ":", percent, disabled);
    }
  }

  private List<NodeSpec> nodes(int count, int depth) {
    // Shuffled, so that the order of names says nothing about the order of dependencies.
    List<String> names = new ArrayList<>(List.of("a", "b", "c", "d", "e", "f", "g", "h"));
    Collections.shuffle(names, random);
    int edgePercent = 20 + random.nextInt(50);
    int conditionPercent = pick(List.of(0, 40, 90));
    List<NodeSpec> nodes = new ArrayList<>();
    for (String name : names.subList(0, count)) {
      List<String> parents =
          nodes.stream().map(NodeSpec::name).filter(earlier -> chance(edgePercent)).toList();
      NodeSpec node =
          depth < 2 && chance(18)
              ? NodeSpec.flow(name, nodes(random.nextInt(5), depth + 1))
              : NodeSpec.job(name).ofType(chance(20) ? "spark" : "command");
      node = withFailureKeys(node.after(parents.toArray(String[]::new)), 25);
      nodes.add(
          !parents.isEmpty() && chance(conditionPercent) ? node.when(condition(parents)) : node);
    }
    return nodes;
  }

  private String condition(List<String> parents) {
    String test = "${" + pick(parents) + ":verdict} " + pick(List.of("==", "!=")) + " 'yes'";
    return switch (random.nextInt(8)) {
      case 0 -> test;
      case 1 -> pick(MACROS) + " && " + test;
      case 2 -> pick(MACROS) + " || " + test;
      case 3 -> pick(MACROS) + " && ${" + pick(parents) + ":share} < 2.5";
      default -> pick(MACROS);
    };
  }

  private NodeSpec withFailureKeys(NodeSpec node, int percent) {
    NodeSpec result = node;
    if (chance(percent)) {
      result = result.with("retries", Integer.toString(random.nextInt(3)));
    }
    if (chance(percent)) {
      result = result.with("retry.backoff", Integer.toString(random.nextInt(8000)));
    }
    return chance(percent / 3)
        ? result.with("job.succeed.on.failure", Boolean.toString(chance(80)))
        : result;
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
