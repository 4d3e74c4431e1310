package dev.headway.jobtracker.run;

import dev.headway.core.RefusedException;
import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.project.Property;
import dev.headway.internal.run.FlowRetry;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.settings.RunSettings;
import dev.headway.jobtracker.graph.RunGraph;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The priority, limits, retries and placement that a run's special flow parameters request.
 *
 * @param priority a run with a higher priority begins first, and gets slots first
 * @param maxJobs how many of the run's jobs may run at once
 * @param isSpread whether the jobs may go to different workers, and so share no files
 * @param executor the worker that the run requests, or null for any
 */
public record RunPolicy(
    int priority,
    int maxJobs,
    FlowRetry retry,
    String queue,
    boolean isSpread,
    @Nullable String executor) {
  public static final String QUEUE_KEY = "headway.queue";

  public static final String MAX_RETRIES_KEY = "flow.max.retries";
  private static final RunPolicy DEFAULT =
      new RunPolicy(5, Integer.MAX_VALUE, FlowRetry.NEVER, ClusterRules.DEFAULT_QUEUE, false, null);

  /** Reads the parameters, and refuses invalid values. */
  public static RunPolicy read(RunOptions options, RunGraph graph) {
    Map<String, String> parameters = Property.values(graph.flow().parameters());
    parameters.putAll(options.parameters());
    Map<String, String> settings = new HashMap<>(graph.settings());
    settings.putAll(parameters);
    return new RunPolicy(
        // The priority comes only from the request: only an admin may set it, whereas any user may
        // write a project's files.
        number(options.parameters(), "flowPriority", Integer.MIN_VALUE).orElse(DEFAULT.priority),
        number(parameters, RunSettings.MAX_JOBS_PER_RUN.key(), 1).orElse(DEFAULT.maxJobs),
        retry(parameters),
        text(settings, QUEUE_KEY).orElse(DEFAULT.queue),
        text(settings, "headway.spread").map(Boolean::parseBoolean).orElse(false),
        text(options.parameters(), "useExecutor")
            .or(() -> text(settings, "headway.host"))
            .orElse(null));
  }

  /**
   * Reads the parameters, and uses the defaults if any is invalid. A stored run must load even if
   * it was accepted before these values were validated.
   */
  public static RunPolicy of(RunOptions options, RunGraph graph) {
    try {
      return read(options, graph);
    } catch (RefusedException e) {
      return DEFAULT;
    }
  }

  private static FlowRetry retry(Map<String, String> parameters) {
    Set<String> statuses = new HashSet<>();
    text(parameters, "flow.retry.statuses")
        .ifPresent(
            list -> Collections.addAll(statuses, list.toUpperCase(Locale.ROOT).split("[,\\s]+")));
    if (text(parameters, "allow.restart.on.execution.stopped")
        .map(Boolean::parseBoolean)
        .orElse(false)) {
      statuses.add("EXECUTION_STOPPED");
    }
    if (!Set.of("FAILED", "EXECUTION_STOPPED").containsAll(statuses)) {
      throw RefusedException.invalid(
          "The flow parameter flow.retry.statuses can list only FAILED and EXECUTION_STOPPED.");
    }
    String strategy = text(parameters, "flow.retry.strategy").orElse("retryAsNew");
    if (!Set.of("retryAsNew", "disableSucceededNodes").contains(strategy)) {
      throw RefusedException.invalid(
          "The flow parameter flow.retry.strategy must be retryAsNew or disableSucceededNodes.");
    }
    int max = number(parameters, MAX_RETRIES_KEY, 0).orElse(1);
    return statuses.isEmpty()
        ? FlowRetry.NEVER
        : new FlowRetry(
            statuses.contains("FAILED"),
            statuses.contains("EXECUTION_STOPPED"),
            max,
            !strategy.equals("retryAsNew"));
  }

  private static Optional<Integer> number(Map<String, String> parameters, String key, int min) {
    return text(parameters, key)
        .map(
            text -> {
              if (!text.matches("-?\\d{1,9}") || Integer.parseInt(text) < min) {
                throw RefusedException.invalid(
                    "The flow parameter %s must be a whole number%s, not '%s'."
                        .formatted(key, min < 0 ? "" : " from " + min, text));
              }
              return Integer.parseInt(text);
            });
  }

  private static Optional<String> text(Map<String, String> parameters, String key) {
    return Optional.ofNullable(parameters.get(key))
        .map(String::strip)
        .filter(text -> !text.isEmpty());
  }
}
