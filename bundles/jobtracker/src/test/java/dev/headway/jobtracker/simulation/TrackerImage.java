package dev.headway.jobtracker.simulation;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Copies a tracker's state into plain collections that can be compared. It takes every field that
 * is not named here, so a new field that start-up forgets to restore fails the simulation.
 */
final class TrackerImage {
  private static final Set<String> NOT_RESTORED =
      Set.of(
          // Collaborators and definitions.
          "Tracker.parts",
          "Tracker.transaction",
          "Tracker.notices",
          "TimeLimits.tracker",
          "TimeLimits.properties",
          "TimeLimits.runs",
          "TimeLimits.notices",
          "TimeLimits.overruns",
          "Intake.tracker",
          "Intake.parts",
          "Intake.runs",
          "Intake.queue",
          "RunQueue.runs",
          "Pipelines.runs",
          "Tracker.matching",
          "Tracker.losses",
          "Tracker.dispatcher",
          "Tracker.demands",
          "Workers.scheduler",
          "WaitingJobs.runs",
          "WaitingJobs.demands",
          "FairQueue.order",
          "FairQueue.selector",
          "Shares.rules",
          "Run.graph",
          "Job.node",
          "Attempt.run",
          "Attempt.job",
          // What a restart is meant to change.
          "Tracker.start",
          "Tracker.quarantine",
          "Intake.faults",
          "TimeLimits.missingTypes",
          "Tracker.steering",
          "Tracker.plans",
          "Tracker.heartbeats",
          "WaitingJobs.hasChanged",
          "FairQueue.turns",
          "FairQueue.reservations",
          "Line.turn",
          "Attempt.missingSince",
          "Worker.types",
          "Worker.directories",
          "Worker.directoriesTime",
          "Worker.lastLaunchTime",
          "Worker.asideUntil",
          "Workers.needingOrders",
          "Workers.dueAnOffer",
          "Workers.perhapsOpen",
          "Worker.isDoubted",
          "Worker.killedRuns",
          "Worker.latest",
          "Worker.poll",
          "Worker.lastHeard",
          // A cache.
          "Run.generatedProperties",
          "Run.generatedFor",
          "Run.whole",
          "Run.byIndex",
          "Run.inputsOfFlows");

  private TrackerImage() {}

  static @Nullable Object of(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      Map<Object, Object> image = new HashMap<>();
      map.forEach((key, entry) -> image.put(key, of(entry)));
      image.values().removeIf(TrackerImage::isIdleWorker);
      return image;
    }
    if (value instanceof List<?> list) {
      return list.stream().map(TrackerImage::of).toList();
    }
    if (value instanceof Set<?> set) {
      return new HashSet<>(set);
    }
    boolean isOurs = value != null && value.getClass().getName().startsWith("dev.headway.");
    return isOurs && !(value instanceof Record) && !(value instanceof Enum) ? fields(value) : value;
  }

  /** A worker with no attempts may be unknown after a restart, until it reports. */
  private static boolean isIdleWorker(Object image) {
    return image instanceof Map<?, ?> fields && Map.of().equals(fields.get("Worker.attempts"));
  }

  private static Map<String, Object> fields(Object value) {
    Map<String, Object> image = new HashMap<>();
    for (Field field : value.getClass().getDeclaredFields()) {
      String name = value.getClass().getSimpleName() + "." + field.getName();
      if (!Modifier.isStatic(field.getModifiers()) && !NOT_RESTORED.contains(name)) {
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
