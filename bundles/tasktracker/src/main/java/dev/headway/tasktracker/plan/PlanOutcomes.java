package dev.headway.tasktracker.plan;

import dev.headway.core.run.Status;
import dev.headway.core.task.PlanSummary;
import dev.headway.internal.log.LogLine;
import dev.headway.internal.worker.Outcome;
import dev.headway.tasktracker.launch.StopRequest;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives an attempt's outcome and progress from those of its plans. */
final class PlanOutcomes {
  private PlanOutcomes() {}

  /**
   * Combines the outcome of the attempt's processes with those of its plans. If the last plan that
   * a process watched failed, the attempt fails even if the process exits with 0. It gets the
   * plan's reason, which is more informative than an exit code.
   *
   * @param seen the numbers of the plans whose outcomes the process has read and handled itself
   * @param areAllSent false if a plan never reached the JobTracker
   */
  static Outcome of(
      Outcome own,
      Collection<PlanSummary> plans,
      Set<Integer> seen,
      @Nullable StopRequest kill,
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

  /** Returns a summary line for each stage, for the job's log. */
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
