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
public record SlotReasons(WorkerMatcher matching, TaskQueue scheduler, long now) {
  /**
   * Returns a phrase that names the missing job types, if the task has candidate workers and each
   * of them lacks a type that it needs.
   */
  public static Optional<String> typesNotOffered(WorkerMatcher matching, Needs needs) {
    Set<String> missing = new TreeSet<>();
    for (Iterator<WorkerState> each = matching.meant(needs).iterator(); each.hasNext(); ) {
      Optional<String> type = matching.missingType(each.next(), needs);
      if (type.isEmpty()) {
        return Optional.empty();
      }
      missing.add(type.get());
    }
    return missing.isEmpty() ? Optional.empty() : Optional.of(named("job type", missing));
  }

  private static String named(String noun, Set<String> names) {
    return "the "
        + noun
        + (names.size() > 1 ? "s '" : " '")
        + String.join("' and '", new TreeSet<>(names))
        + "'";
  }

  public String of(WaitingTask task) {
    Needs needs = task.needs();
    if (matching.isAtCap(needs)) {
      return "Waiting for another job of the run to end: %s allows %d at once."
          .formatted(
              RunSettings.MAX_JOBS_PER_RUN.key(),
              matching.runs().find(needs.cappedRun()).orElseThrow().cap());
    }
    List<WorkerState> meant =
        matching
            .meant(needs)
            .filter(worker -> needs.among().isEmpty() || needs.among().contains(worker.id()))
            .toList();
    if (meant.isEmpty()) {
      return needs.executor() == null
          ? "Waiting for a worker: none is connected."
          : "Waiting for the worker '%s', which the run asks for and which is not connected."
              .formatted(needs.executor());
    }
    List<WorkerState> able =
        those(
            meant,
            worker ->
                worker.latest() == null
                    || (matching.missingType(worker, needs).isEmpty()
                        && WorkerMatcher.isEquipped(worker, needs)));
    if (able.isEmpty()) {
      return unfit(meant, needs);
    }
    List<WorkerState> present = those(able, worker -> worker.absence(now).isEmpty());
    if (present.isEmpty()) {
      return able.get(0).absence(now).orElseThrow();
    }
    boolean isNewRun = needs.worker() == null;
    List<WorkerState> open =
        those(present, worker -> matching.bar(worker, isNewRun, now).isEmpty());
    if (open.isEmpty()) {
      return "Waiting for worker %s, which %s."
          .formatted(
              present.get(0).id(), matching.bar(present.get(0), isNewRun, now).orElseThrow());
    }
    List<WorkerState> safe = those(open, worker -> matching.objection(worker, needs).isEmpty());
    if (safe.isEmpty()) {
      return ("Waiting for a worker that can confine jobs, since %s cannot and %s: an admin can allow user namespaces or"
              + " Landlock on its machine, set execute.as.user, trust the project ('headway trust %s'), or set headway.confinement=off.")
          .formatted(
              open.get(0).id(),
              matching.objection(open.get(0), needs).orElseThrow(),
              requireNonNull(needs.origin()).version().projectName());
    }
    return scheduler
        .obstacle(task, safe.stream().map(worker -> matching.slotOf(worker, now)).toList())
        .orElseGet(() -> busy(safe, needs));
  }

  private static List<WorkerState> those(List<WorkerState> workers, Predicate<WorkerState> test) {
    return workers.stream().filter(test).toList();
  }

  private String unfit(List<WorkerState> workers, Needs needs) {
    Optional<String> types = typesNotOffered(matching, needs);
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
      return start + "it needs one with %s.".formatted(named("label", needs.labels()));
    }
    long most = workers.stream().mapToLong(worker -> worker.resources().memory()).max().orElse(0);
    return most < needs.mostMemory()
        ? start
            + "it needs %s of memory, and the largest worker has %s."
                .formatted(Settings.formatSize(needs.mostMemory()), Settings.formatSize(most))
        : start + "none has all the job types, the labels and the memory that its run needs.";
  }

  private static String busy(List<WorkerState> workers, Needs needs) {
    if (workers.get(0).isInstant(needs)) {
      return workers.get(0).hasRoomForInstant()
          ? "Waiting for the next heartbeat of worker %s.".formatted(workers.get(0).id())
          : "Waiting for its turn: a worker takes %d jobs that need no slot at a time."
              .formatted(WorkerState.MOST_INSTANT);
    }
    List<WorkerState> free = those(workers, worker -> worker.usedSlots() < worker.slots());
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
