package dev.headway.tasktracker.plan;

import dev.headway.core.run.Status;
import dev.headway.core.task.PlanSummary;
import dev.headway.internal.log.LogLine;
import dev.headway.internal.worker.Outcome;
import dev.headway.tasktracker.launch.Stop;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the ends of an attempt's plans mean for the attempt. */
final class Verdicts {
  private Verdicts() {}

  /**
   * A process whose last plan failed has failed, even if it exits with 0, and is given the plan's
   * reason, which says more than an exit code.
   *
   * @param seen the plans whose ends the process has seen, and drawn its own conclusions from
   * @param areAllSent false if a plan never reached the JobTracker
   */
  static Outcome of(
      Outcome own,
      Collection<PlanSummary> plans,
      Set<Integer> seen,
      @Nullable Stop kill,
      boolean areAllSent) {
    Optional<PlanSummary> lastFailed =
        plans.stream()
            .reduce((earlier, later) -> later)
            .filter(last -> last.status() == Status.FAILED && seen.contains(last.number()));
    if (lastFailed.isPresent() && own.exitCode() != null) {
      return Outcome.failed(own.exitCode(), String.valueOf(lastFailed.get().reason()));
    }
    if (own.kind() != Outcome.Kind.SUCCEEDED) {
      return own;
    }
    List<PlanSummary> deciding =
        plans.stream().filter(plan -> !seen.contains(plan.number())).toList();
    Optional<PlanSummary> bad =
        deciding.stream().filter(plan -> plan.status() != Status.SUCCEEDED).findFirst();
    if (kill != null && (bad.isPresent() || !areAllSent)) {
      return Outcome.killed(kill.reason());
    }
    if (bad.isPresent()) {
      return Outcome.failed(null, String.valueOf(bad.get().reason()));
    }
    Map<String, String> outputs = new HashMap<>(own.outputs());
    deciding.forEach(plan -> outputs.putAll(plan.outputs()));
    return Outcome.succeeded(own.exitCode(), outputs);
  }

  static int percent(PlanSummary plan) {
    long tasks = plan.stages().stream().mapToLong(PlanSummary.Progress::tasks).sum();
    return tasks == 0
        ? 100
        : (int)
            (plan.stages().stream().mapToLong(stage -> (long) stage.tasks() * stage.percent()).sum()
                / tasks);
  }

  /** For the job's own log. */
  static Stream<LogLine> lines(PlanSummary plan) {
    return plan.stages().stream()
        .map(
            stage ->
                new LogLine(
                    LogLine.Level.INFO,
                    "%d of %d %s tasks succeeded."
                        .formatted(stage.succeeded(), stage.tasks(), stage.name())));
  }
}
