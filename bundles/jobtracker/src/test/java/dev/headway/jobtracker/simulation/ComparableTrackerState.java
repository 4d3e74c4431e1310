package dev.headway.jobtracker.simulation;

import dev.headway.jobtracker.dispatch.WaitingJobs;
import dev.headway.jobtracker.lifecycle.PipelinedJobs;
import dev.headway.jobtracker.lifecycle.RunAdmission;
import dev.headway.jobtracker.lifecycle.RunLifecycle;
import dev.headway.jobtracker.lifecycle.RunQueue;
import dev.headway.jobtracker.run.JobState;
import dev.headway.jobtracker.run.Run;
import dev.headway.jobtracker.state.TrackerState;
import dev.headway.jobtracker.worker.RunningAttempt;
import dev.headway.jobtracker.worker.WorkerRegistry;
import dev.headway.jobtracker.worker.WorkerState;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Copies the JobTracker's state into plain collections that can be compared. It copies every field
 * that is not listed here, so a new field that start-up does not restore fails the simulation.
 */
final class ComparableTrackerState {
  private static final Set<Field> NOT_RESTORED =
      Stream.of(
              // Collaborators and definitions.
              named(
                  TrackerState.class,
                  "services",
                  "batch",
                  "matcher",
                  "lossDetector",
                  "dispatcher",
                  "requirements",
                  "submissions"),
              named(
                  RunLifecycle.class,
                  "batch",
                  "runs",
                  "queue",
                  "pipelines",
                  "waiting",
                  "workers",
                  "plans",
                  "notices"),
              named(RunAdmission.class, "services", "batch", "runs", "rules"),
              named(RunQueue.class, "runs"),
              named(PipelinedJobs.class, "runs"),
              named(WorkerRegistry.class, "scheduler"),
              named(WaitingJobs.class, "runs", "requirements"),
              named(scheduler("FairQueue"), "order", "selector"),
              named(scheduler("SlotUsage"), "rules"),
              named(Run.class, "graph"),
              named(JobState.class, "node"),
              named(RunningAttempt.class, "run", "job"),
              // State that a restart is meant to reset.
              named(
                  TrackerState.class,
                  "quarantine",
                  "deferrals",
                  "controls",
                  "plans",
                  "heartbeats",
                  "timeLimits"),
              named(RunLifecycle.class, "timeline"),
              named(RunAdmission.class, "faults"),
              named(WaitingJobs.class, "hasChanged", "dueSince"),
              named(scheduler("FairQueue"), "tasksServed", "reservations"),
              named(scheduler("PendingTaskGroup"), "lastServed"),
              named(RunningAttempt.class, "missingSince", "hasUnsavedDetails"),
              named(
                  WorkerState.class,
                  "types",
                  "directories",
                  "directoriesTime",
                  "lastLaunchTime",
                  "blacklistedUntil",
                  "idempotentRerunChecked",
                  "killedRuns",
                  "lastHeartbeat",
                  "poll",
                  "lastHeard"),
              named(
                  WorkerRegistry.class,
                  "needingActions",
                  "dispatchCandidates",
                  "possiblyAvailable"),
              // Caches.
              named(
                  Run.class,
                  "generatedProperties",
                  "generatedFor",
                  "requirements",
                  "byIndex",
                  "inputsOfFlows"))
          .flatMap(fields -> fields)
          .collect(Collectors.toSet());

  private static Stream<Field> named(Class<?> type, String... names) {
    return Stream.of(names)
        .map(
            name ->
                Stream.of(type.getDeclaredFields())
                    .filter(field -> field.getName().equals(name))
                    .findFirst()
                    .orElseThrow(() -> new LinkageError(type + " has no field " + name)));
  }

  /** The scheduler's classes are not public. */
  private static Class<?> scheduler(String name) {
    try {
      return Class.forName("dev.headway.scheduler." + name);
    } catch (ClassNotFoundException e) {
      throw new LinkageError(name, e);
    }
  }

  private ComparableTrackerState() {}

  static @Nullable Object of(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      Map<Object, Object> image = new HashMap<>();
      map.forEach((key, entry) -> image.put(key, of(entry)));
      image.values().removeIf(ComparableTrackerState::isIdleWorker);
      return image;
    }
    if (value instanceof List<?> list) {
      return list.stream().map(ComparableTrackerState::of).toList();
    }
    if (value instanceof Set<?> set) {
      return new HashSet<>(set);
    }
    boolean isOurs = value != null && value.getClass().getName().startsWith("dev.headway.");
    return isOurs
            && (value instanceof RunLifecycle || !(value instanceof Record))
            && !(value instanceof Enum)
        ? fields(value)
        : value;
  }

  /** A worker with no attempts may be unknown after a restart, until it reports. */
  private static boolean isIdleWorker(Object image) {
    return image instanceof Map<?, ?> fields
        && Map.of().equals(fields.get(WorkerState.class.getSimpleName() + ".attempts"));
  }

  private static Map<String, Object> fields(Object value) {
    Map<String, Object> image = new HashMap<>();
    for (Field field : value.getClass().getDeclaredFields()) {
      String name = value.getClass().getSimpleName() + "." + field.getName();
      if (!Modifier.isStatic(field.getModifiers()) && !NOT_RESTORED.contains(field)) {
        field.setAccessible(true);
        try {
          image.put(name, of(field.get(value)));
        } catch (IllegalAccessException e) {
          throw new LinkageError(name, e);
        }
      }
    }
    return image;
  }
}
