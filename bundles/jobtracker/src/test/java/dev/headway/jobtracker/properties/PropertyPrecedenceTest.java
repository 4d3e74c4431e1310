package dev.headway.jobtracker.properties;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.Location;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import dev.headway.internal.run.FailureAction;
import dev.headway.internal.run.MailOptions;
import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.TestCluster;
import dev.headway.jobtracker.fake.TestSite;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/**
 * Each source of properties sets one key for each other source, so a single launch shows which
 * source wins in every pair.
 */
class PropertyPrecedenceTest {
  private static final List<String> USUAL_ORDER =
      List.of(
          "common",
          "plugin",
          "root folder",
          "own folder",
          "config",
          "param.override",
          "request",
          "outer input",
          "outer keys",
          "outer runtime",
          "inner input",
          "inner keys",
          "inner runtime",
          "input",
          "own keys",
          "runtime");
  private static final List<String> EAGER_ORDER =
      List.of(
          "common",
          "plugin",
          "root folder",
          "own folder",
          "config",
          "outer input",
          "outer keys",
          "inner input",
          "inner keys",
          "input",
          "own keys",
          "param.override",
          "request",
          "outer runtime",
          "inner runtime",
          "runtime");
  private static final String OF_RUN = "azkaban.flow.flowid";
  private static final String OF_JOB = "azkaban.job.id";
  private static final Location ORIGIN = Location.of("test");

  private static String keyForPair(String one, String other) {
    return one.compareTo(other) < 0 ? one + " against " + other : other + " against " + one;
  }

  private static Map<String, String> values(String source) {
    Map<String, String> values = new HashMap<>(Map.of(OF_JOB, source));
    USUAL_ORDER.forEach(other -> values.put(keyForPair(source, other), source));
    if (source.equals("own folder")) {
      values.put(OF_RUN, source);
    } else if (source.equals("config")) {
      values.put("azkaban.flow.execid", source);
    }
    return values;
  }

  private static Map<String, Property> written(String source) {
    return values(source).entrySet().stream()
        .collect(
            Collectors.toMap(Map.Entry::getKey, entry -> new Property(entry.getValue(), ORIGIN)));
  }

  private static NodeDefinition upstreamJob(String name) {
    return new NodeDefinition(name, "command", List.of(), null, null, "", Map.of(), ORIGIN);
  }

  private static Map<String, String> launch(Map<String, String> settings) {
    ProjectDefinition project =
        new ProjectDefinition(
            List.of(
                upstreamJob("outer input"),
                new NodeDefinition(
                    "outer", "flow", List.of(0), null, "outer", "", written("outer keys"), ORIGIN),
                upstreamJob("inner input"),
                new NodeDefinition(
                    "inner", "flow", List.of(2), null, "inner", "", written("inner keys"), ORIGIN),
                upstreamJob("input"),
                new NodeDefinition(
                    "job",
                    "command",
                    List.of(4),
                    null,
                    null,
                    "daily",
                    written("own keys"),
                    ORIGIN)),
            Map.of(
                "f",
                    new FlowDefinition(
                        "f", true, List.of(1), written("config"), written("param.override"), null),
                "outer", new FlowDefinition("outer", false, List.of(3), Map.of(), Map.of(), null),
                "inner", new FlowDefinition("inner", false, List.of(5), Map.of(), Map.of(), null)),
            Map.of("", written("root folder"), "daily", written("own folder")));
    TestCluster cluster =
        new TestCluster(
            new TestSite(
                settings,
                new SiteDefaults(
                    written("common"), Map.of("command", written("plugin")), Map.of())));
    cluster.connect(new FakeWorker("w1", 1));
    cluster.submit(
        cluster.site.upload(project, "f"),
        new RunOptions(
            FailureAction.CANCEL_ALL,
            false,
            RunOptions.Concurrency.SKIP,
            0,
            List.of(),
            values("request"),
            Map.of(
                "outer",
                values("outer runtime"),
                "outer:inner",
                values("inner runtime"),
                "outer:inner:job",
                values("runtime")),
            MailOptions.DEFAULT));
    List.of("outer input", "inner input", "input")
        .forEach(feeder -> cluster.succeedWith(feeder, values(feeder)));
    return cluster.properties("job");
  }

  private static void assertLaterWins(List<String> order, Map<String, String> properties) {
    for (int winner = 0; winner < order.size(); winner++) {
      for (String loser : order.subList(0, winner + 1)) {
        String key = keyForPair(loser, order.get(winner));
        assertThat(properties.get(key)).as(key).isEqualTo(order.get(winner));
      }
    }
  }

  @Test
  void eachSourceBeatsAllThoseBelowIt() {
    assertLaterWins(USUAL_ORDER, launch(Map.of()));
  }

  @Test
  void theEagerSettingLiftsParametersAndRuntimePropertiesAboveAJobsOwnKeys() {
    assertLaterWins(
        EAGER_ORDER, launch(Map.of("azkaban.executor.runtimeProps.override.eager", "true")));
  }

  @Test
  void theRunsGeneratedKeysLieBetweenFoldersAndConfigAndTheJobsBeatAll() {
    assertThat(launch(Map.of()))
        .containsEntry(OF_RUN, "f")
        .containsEntry("azkaban.flow.execid", "config")
        .containsEntry(OF_JOB, "job");
  }
}
