package dev.headway.cli.options;

import dev.headway.core.RefusedException;
import dev.headway.internal.run.FailureAction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that {@code run} and {@code submit} share. */
public final class FlowOptions {
  @Option(
      names = "--disable",
      paramLabel = "JOB",
      description = "Skip a job or an embedded flow. Name one inside a flow as flow:job.")
  List<String> disabled = new ArrayList<>();

  @Option(
      names = "--on-failure",
      paramLabel = "ACTION",
      description =
          "finishCurrent, cancelImmediately or finishPossible. Default: the flow's failure.action, or finishCurrent")
  @Nullable String failureAction;

  @Option(
      names = "--set",
      paramLabel = "JOB:key=value",
      parameterConsumer = KeyValueConsumer.class,
      description = "A property of one job or embedded flow. It overrides the job's own keys.")
  Map<String, String> nodeProperties = new LinkedHashMap<>();

  /**
   * Returns the {@code --set} properties by nested id. The key starts after the last colon, because
   * a nested id can contain colons.
   */
  public Map<String, Map<String, String>> nodeProperties() {
    Map<String, Map<String, String>> byNode = new LinkedHashMap<>();
    nodeProperties.forEach(
        (name, value) -> {
          int colon = name.lastIndexOf(':');
          if (colon < 1 || colon == name.length() - 1) {
            throw RefusedException.invalid(
                "--set takes JOB:key=value, as in load:day=2026-03-02. For the whole flow, use -p.");
          }
          byNode
              .computeIfAbsent(name.substring(0, colon), job -> new LinkedHashMap<>())
              .put(name.substring(colon + 1), value);
        });
    return byNode;
  }

  public List<String> disabled() {
    return disabled;
  }

  public Optional<FailureAction> failureAction() {
    return Optional.ofNullable(failureAction)
        .map(
            name ->
                FailureAction.named(name)
                    .orElseThrow(
                        () ->
                            RefusedException.invalid(
                                "--on-failure must be finishCurrent, cancelImmediately or finishPossible.")));
  }
}
