package dev.headway.project.comparison;

import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.Location;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import dev.headway.internal.run.FailureAction;
import dev.headway.project.keys.KnownKeys;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the properties that have another effect than in Azkaban. */
record PropertyComparison(ProjectDefinition project, BiConsumer<Difference, Location> found) {
  private static final Pattern LOCAL_URL =
      Pattern.compile("(?i)\\s*https?://(localhost|127\\.[\\d.]+|\\[::1])([:/?].*)?");

  void compare() {
    project.directories().values().forEach(this::compare);
    for (FlowDefinition flow : project.flows().values()) {
      compare(flow.config());
      Optional.ofNullable(flow.config().get(FailureAction.CONFIG_KEY))
          .filter(
              action ->
                  FailureAction.named(action.value())
                      .filter(named -> named != FailureAction.FINISH_CURRENTLY_RUNNING)
                      .isPresent())
          .ifPresent(action -> found.accept(Difference.FAILURE_ACTION, action.origin()));
    }
    for (NodeDefinition node : project.nodes()) {
      compare(node.properties());
      if (Set.of("hadoopJava", "hadoopShell").contains(node.type())) {
        found.accept(Difference.IGNORED_MAPREDUCE_FAILURE, node.location());
      }
      Property arguments = node.properties().get("params");
      if (node.type().equals("spark") && arguments != null && hasQuotedSpace(arguments.value())) {
        found.accept(Difference.SPARK_QUOTES, arguments.origin());
      }
    }
  }

  private void compare(Map<String, Property> properties) {
    properties.forEach(
        (key, property) ->
            differencesOf(key, property.value())
                .forEach(difference -> found.accept(difference, property.origin())));
  }

  private static Stream<Difference> differencesOf(String key, String value) {
    if (value.isBlank()) {
      return Stream.empty();
    }
    if (key.equals(KnownKeys.TIMEOUT)) {
      return Stream.of(Difference.TIMEOUT);
    }
    if (key.equals("user.to.proxy")) {
      return Stream.of(Difference.PROXY_USER);
    }
    if (key.startsWith("job.notification.") && LOCAL_URL.matcher(value).matches()) {
      return Stream.of(Difference.LOCAL_CALLBACK);
    }
    if ((key.startsWith("hiveconf.") && value.contains("="))
        || (key.matches("hive(conf|var)\\..+") && value.contains("'"))) {
      return Stream.of(Difference.HIVE_VALUE);
    }
    return key.matches("command(\\.\\d+)?")
        ? FileComparison.differencesOfLine(value)
        : Stream.empty();
  }

  private static boolean hasQuotedSpace(String arguments) {
    return Pattern.compile("\"[^\"]*+\"|'[^']*+'")
        .matcher(arguments)
        .results()
        .anyMatch(quoted -> quoted.group().contains(" "));
  }
}
