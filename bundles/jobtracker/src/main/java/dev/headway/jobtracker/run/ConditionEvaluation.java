package dev.headway.jobtracker.run;

import dev.headway.core.run.Status;
import dev.headway.internal.project.Condition;
import dev.headway.internal.secret.JobOutputs;
import dev.headway.internal.secret.Masks;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Evaluates the condition of a node whose condition macro is satisfied, and explains why if the
 * node does not run.
 *
 * @param failureUpstream whether a parent failed, or did not run because of a failure
 */
record ConditionEvaluation(Run run, JobState job, Condition condition, boolean failureUpstream) {
  private static final int MAX_VALUE_LENGTH = 100;
  private static final int MAX_NAMES = 20;

  StartDecision result() {
    for (Condition.Output output : condition.outputs()) {
      // A downstream job never has outputs yet, which is predictable. Whether any other unfinished
      // job has outputs depends on timing, so reading it is an error.
      if (source(output.job())
          .filter(other -> !other.status.isFinal())
          .filter(other -> !GraphTraversal.downstream(run, List.of(job)).contains(other))
          .isPresent()) {
        return new StartDecision.Fail(
            "Its condition reads %s, but %s has not ended. Make it depend on that job."
                .formatted(output, output.job()));
      }
    }
    try {
      return condition.holds(this::outputsOf)
          ? new StartDecision.Start()
          : cancelled("Its condition is false: " + job.node.definition().condition() + values());
    } catch (Condition.NotANumberException e) {
      return notANumber(e.output());
    }
  }

  private StartDecision notANumber(Condition.Output output) {
    String comparison = "Its condition compares %s with a number, but ".formatted(output);
    // A job that a flow-level retry skipped keeps the outputs of its earlier success, and so counts
    // as succeeded.
    if (source(output.job())
        .filter(other -> other.outputs.isEmpty() && other.status != Status.SUCCEEDED)
        .isPresent()) {
      return cancelled(comparison + output.job() + " did not succeed.");
    }
    Map<String, String> shown = displayedOutputs(output.job());
    String keys = shown.keySet().stream().limit(MAX_NAMES).collect(Collectors.joining(", "));
    return new StartDecision.Fail(
        comparison
            + "it is %s. ".formatted(describe(output))
            + (shown.isEmpty()
                ? "%s has no outputs.".formatted(output.job())
                : "The outputs of %s are: %s%s."
                    .formatted(output.job(), keys, shown.size() > MAX_NAMES ? " and more" : "")));
  }

  private StartDecision cancelled(String reason) {
    return new StartDecision.DoNotRun(Status.CANCELLED, failureUpstream, reason);
  }

  private String values() {
    return condition.outputs().isEmpty()
        ? ""
        : condition.outputs().stream()
            .limit(MAX_NAMES)
            .map(output -> output + " is " + describe(output))
            .collect(Collectors.joining(", ", ", where ", "."));
  }

  private String describe(Condition.Output output) {
    String value = displayedOutputs(output.job()).get(output.key());
    if (value == null) {
      return outputsOf(output.job()).containsKey(JobOutputs.nullMarker(output.key()))
          ? "null"
          : "missing";
    }
    // Remove control characters: a reason is one line, and PostgreSQL cannot store NUL.
    String line = value.replaceAll("\\p{Cntrl}", " ");
    return "'"
        + (line.length() > MAX_VALUE_LENGTH ? line.substring(0, MAX_VALUE_LENGTH) + "..." : line)
        + "'";
  }

  private Map<String, String> displayedOutputs(String name) {
    return JobOutputs.shown(outputsOf(name), Masks.NONE);
  }

  private Map<String, String> outputsOf(String name) {
    return source(name).map(other -> other.outputs).orElse(Map.of());
  }

  private Optional<JobState> source(String name) {
    return run.graph().sibling(job.node, name).map(run::job);
  }
}
