package dev.headway.jobtracker.dispatch;

import static java.util.Objects.requireNonNull;

import dev.headway.core.Settings;
import dev.headway.core.scheduling.Needs;
import dev.headway.core.scheduling.TaskQueue;
import dev.headway.core.scheduling.WaitingTask;
import dev.headway.internal.settings.RunSettings;
import dev.headway.jobtracker.worker.WorkerState;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Explains in one sentence why a task that is due has no slot. It filters the workers one criterion
 * at a time, and reports the criterion that leaves no worker.
 */
public record SlotWaitExplainer(WorkerMatcher matcher, TaskQueue scheduler, long now) {
  /**
   * Returns a phrase that names the missing job types, if the task has candidate workers and each
   * of them lacks a type that it needs.
   */
  public static Optional<String> typesNotOffered(WorkerMatcher matcher, Needs needs) {
    Set<String> missing = new TreeSet<>();
    for (Iterator<WorkerState> each = matcher.candidates(needs).iterator(); each.hasNext(); ) {
      Optional<String> type = matcher.missingType(each.next(), needs);
      if (type.isEmpty()) {
        return Optional.empty();
      }
      missing.add(type.get());
    }
    return missing.isEmpty() ? Optional.empty() : Optional.of(describeNames("job type", missing));
  }

  private static String describeNames(String noun, Set<String> names) {
    return "the "
        + noun
        + (names.size() > 1 ? "s '" : " '")
        + String.join("' and '", new TreeSet<>(names))
        + "'";
  }

  public String explain(WaitingTask task) {
    Needs needs = task.needs();
    if (matcher.isAtJobLimit(needs)) {
      return "Waiting for another job of the run to end: %s allows %d at once."
          .formatted(
              RunSettings.MAX_JOBS_PER_RUN.key(),
              matcher.runs().find(needs.cappedRun()).orElseThrow().maxConcurrentJobs());
    }
    List<WorkerState> candidates =
        matcher
            .candidates(needs)
            .filter(worker -> needs.among().isEmpty() || needs.among().contains(worker.id()))
            .toList();
    if (candidates.isEmpty()) {
      return needs.executor() == null
          ? "Waiting for a worker: none is connected."
          : "Waiting for the worker '%s', which the run asks for and which is not connected."
              .formatted(needs.executor());
    }
    List<WorkerState> eligible =
        filter(
            candidates,
            worker ->
                worker.lastHeartbeat() == null
                    || (matcher.missingType(worker, needs).isEmpty()
                        && WorkerMatcher.hasLabelsAndMemory(worker, needs)));
    if (eligible.isEmpty()) {
      return explainUnsuitable(candidates, needs);
    }
    List<WorkerState> present = filter(eligible, worker -> worker.silenceReason(now).isEmpty());
    if (present.isEmpty()) {
      return eligible.get(0).silenceReason(now).orElseThrow();
    }
    boolean isNewRun = needs.worker() == null;
    List<WorkerState> open =
        filter(present, worker -> matcher.exclusionReason(worker, isNewRun, now).isEmpty());
    if (open.isEmpty()) {
      return "Waiting for worker %s, which %s."
          .formatted(
              present.get(0).id(),
              matcher.exclusionReason(present.get(0), isNewRun, now).orElseThrow());
    }
    List<WorkerState> safe =
        filter(open, worker -> matcher.confinementReason(worker, needs).isEmpty());
    if (safe.isEmpty()) {
      return ("Waiting for a worker that can confine jobs, since %s cannot and %s: an admin can allow user namespaces or"
              + " Landlock on its machine, set execute.as.user, trust the project ('headway trust %s'), or set headway.confinement=off.")
          .formatted(
              open.get(0).id(),
              matcher.confinementReason(open.get(0), needs).orElseThrow(),
              requireNonNull(needs.origin()).version().projectName());
    }
    return scheduler
        .obstacle(task, safe.stream().map(worker -> matcher.slotOf(worker, now)).toList())
        .orElseGet(() -> explainBusy(safe, needs));
  }

  private static List<WorkerState> filter(List<WorkerState> workers, Predicate<WorkerState> test) {
    return workers.stream().filter(test).toList();
  }

  private String explainUnsuitable(List<WorkerState> workers, Needs needs) {
    Optional<String> types = typesNotOffered(matcher, needs);
    if (types.isPresent()) {
      return needs.worker() == null
          ? "Waiting for a worker that offers %s.".formatted(types.get())
          : "Waiting for worker %s, which has the run's directory, to offer %s."
              .formatted(needs.worker(), types.get());
    }
    String start =
        needs.worker() == null
            ? (needs.executor() == null
                ? "No worker can take it: "
                : "The worker '%s', which the run asks for, cannot take it: "
                    .formatted(needs.executor()))
            : "Worker %s, which has the run's directory, cannot take it: "
                .formatted(needs.worker());
    if (workers.stream()
        .noneMatch(worker -> worker.resources().labels().containsAll(needs.labels()))) {
      return start + "it needs one with %s.".formatted(describeNames("label", needs.labels()));
    }
    long max = workers.stream().mapToLong(worker -> worker.resources().memory()).max().orElse(0);
    return max < needs.mostMemory()
        ? start
            + "it needs %s of memory, and the largest worker has %s."
                .formatted(Settings.formatSize(needs.mostMemory()), Settings.formatSize(max))
        : start + "none has all the job types, the labels and the memory that its run needs.";
  }

  private static String explainBusy(List<WorkerState> workers, Needs needs) {
    if (workers.get(0).isInstant(needs)) {
      return workers.get(0).hasRoomForInstant()
          ? "Waiting for the next heartbeat of worker %s.".formatted(workers.get(0).id())
          : "Waiting for a worker: each runs at most %d jobs that need no slot at once."
              .formatted(WorkerState.MAX_INSTANT_JOBS);
    }
    List<WorkerState> free = filter(workers, worker -> worker.usedSlots() < worker.slots());
    if (!free.isEmpty()
        && free.stream().noneMatch(worker -> worker.hasFreeMemory(needs.memory()))) {
      return "Waiting for %s of memory, which other jobs hold."
          .formatted(Settings.formatSize(needs.memory()));
    }
    if (needs.isBackfill()) {
      return "Waiting for a slot: backfills leave a fifth of them to other runs.";
    }
    int slots = workers.stream().mapToInt(WorkerState::slots).sum();
    return !free.isEmpty()
        ? "Waiting for the scheduler to give it a slot."
        : "Waiting for a free slot: "
            + (slots == 1 ? "the only one is" : "all " + slots + " are")
            + " in use.";
  }
}
