package dev.headway.cli.resume;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.Times;
import dev.headway.internal.project.EnvironmentChoice;
import dev.headway.internal.project.FlowNode;
import dev.headway.internal.project.FlowVariables;
import dev.headway.internal.run.RunOptions;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Finds a difference between the inputs of two runs that makes a saved result unfit for the second.
 */
record InputComparison(SavedInputs before, SavedInputs now, Supplier<FlowVariables> variables) {

  /** Returns the first such difference, as a sentence. */
  Optional<String> conflict(List<FlowNode> standing) {
    if (standing.isEmpty()) {
      return Optional.empty();
    }
    if (!Objects.equals(before.environment(), now.environment())) {
      return Optional.of(
          "The last run had the environment %s."
              .formatted(
                  requireNonNullElse(before.environment(), EnvironmentChoice.NO_ENVIRONMENT)));
    }
    if (before.occasion().logicalTime() != now.occasion().logicalTime()) {
      return Optional.of(
          "The last run was for %s."
              .formatted(
                  Times.format(
                      before.occasion().logicalTime(), ZoneId.of(before.occasion().zone()))));
    }
    return changedParameter(standing).or(() -> changedProperty(standing));
  }

  private Optional<String> changedParameter(List<FlowNode> standing) {
    List<String> changed =
        now.options().parameters().entrySet().stream()
            .filter(
                parameter ->
                    !parameter
                            .getValue()
                            .equals(before.options().parameters().get(parameter.getKey()))
                        && !RunOptions.controlsARun(parameter.getKey()))
            .map(Map.Entry::getKey)
            .toList();
    if (changed.isEmpty()) {
      return Optional.empty();
    }
    FlowVariables names = variables.get();
    // Any job may read a parameter that nothing refers to, from its properties file.
    return changed.stream()
        .flatMap(
            key ->
                standing.stream()
                    .filter(job -> !names.contains(key) || names.usedBy(job).contains(key))
                    .map(job -> describe(job, key)))
        .findFirst();
  }

  private Optional<String> changedProperty(List<FlowNode> standing) {
    return now.options().nodeProperties().entrySet().stream()
        .flatMap(
            node ->
                node.getValue().entrySet().stream()
                    .filter(
                        property ->
                            !property
                                .getValue()
                                .equals(
                                    before
                                        .options()
                                        .nodeProperties()
                                        .getOrDefault(node.getKey(), Map.of())
                                        .get(property.getKey())))
                    .flatMap(
                        property ->
                            standing.stream()
                                .filter(job -> job.isWithin(List.of(node.getKey())))
                                .map(job -> describe(job, property.getKey()))))
        .findFirst();
  }

  private static String describe(FlowNode job, String key) {
    return "In the last run, %s succeeded without this value of '%s'."
        .formatted(job.nestedId(), key);
  }
}
