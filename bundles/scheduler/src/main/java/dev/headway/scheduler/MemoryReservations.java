package dev.headway.scheduler;

import static java.util.Objects.requireNonNull;

import dev.headway.core.Settings;
import dev.headway.core.scheduling.FreeSlot;
import dev.headway.core.scheduling.WaitingTask;
import dev.headway.core.worker.TaskId;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Reserves memory on a worker for a large task that is next in order, where smaller tasks would
 * otherwise keep overtaking it. Smaller tasks may still use the memory that it will not need, so it
 * starts at the latest when the attempts that were on the worker before the reservation have ended.
 * Reservations are not stored; after a restart they are made again.
 */
final class MemoryReservations {
  /**
   * A waiting group reserves memory on one more worker after each such interval, so that one large
   * task neither idles the whole cluster nor waits for one worker's longest job.
   */
  private static final Duration EXTENSION_INTERVAL = Duration.ofMinutes(5);

  private static final class Reservation {
    final PendingTaskGroup group;

    /**
     * The worker's memory, minus what the large task needs and what the tasks that overtook it are
     * using.
     */
    long spare;

    Reservation(PendingTaskGroup group, long spare) {
      this.group = group;
      this.spare = spare;
    }
  }

  private record ReservedWorkers(long since, Set<String> workers) {}

  private final SlotUsage usage;
  private final Clock clock;
  private final Map<String, Reservation> byWorker = new HashMap<>();
  private final Map<PendingTaskGroup, ReservedWorkers> byGroup = new HashMap<>();
  private final Map<TaskId, Reservation> overtakers = new HashMap<>();

  /**
   * The reservation that the most recently taken task overtook. It is kept here until the task
   * starts, because a stage's task gets its id only then.
   */
  private @Nullable Reservation lastOvertaken;

  MemoryReservations(SlotUsage usage, Clock clock) {
    this.usage = usage;
    this.clock = clock;
  }

  /**
   * Returns the group that the worker reserves memory for, if that group fits now. Drops the
   * reservation if the worker can no longer take the group.
   */
  @Nullable PendingTaskGroup reservedGroupThatFits(FreeSlot slot) {
    lastOvertaken = null;
    Reservation reservation = byWorker.get(slot.worker());
    if (reservation == null || slot.freeSlots() == 0) {
      return null;
    }
    PendingTaskGroup.Key key = reservation.group.key;
    boolean hasRoom = usage.hasRoom(key);
    if (hasRoom && slot.fits(key.needs())) {
      return reservation.group;
    }
    if (!hasRoom || !slot.lacksMemoryFor(key.needs())) {
      byWorker.remove(slot.worker());
      byGroup.computeIfPresent(
          reservation.group,
          (group, reserved) ->
              reserved.workers().remove(slot.worker()) && reserved.workers().isEmpty()
                  ? null
                  : reserved);
    }
    return null;
  }

  boolean canReserve(FreeSlot slot, PendingTaskGroup group) {
    ReservedWorkers reserved = byGroup.get(group);
    return slot.freeSlots() > 0
        && !byWorker.containsKey(slot.worker())
        && (reserved == null
            || clock.millis() - reserved.since()
                >= reserved.workers().size() * EXTENSION_INTERVAL.toMillis())
        && slot.lacksMemoryFor(group.key.needs());
  }

  void reserve(FreeSlot slot, PendingTaskGroup group) {
    byWorker.put(
        slot.worker(),
        new Reservation(group, slot.resources().memory() - group.key.needs().memory()));
    byGroup
        .computeIfAbsent(group, any -> new ReservedWorkers(clock.millis(), new TreeSet<>()))
        .workers()
        .add(slot.worker());
  }

  /**
   * Returns whether a task of the group would use memory, or a pool or queue place, that is
   * reserved for another group.
   */
  boolean blocks(FreeSlot slot, PendingTaskGroup group) {
    return !byGroup.isEmpty()
        && (needsReservedMemory(slot, group) || competingGroup(group) != null);
  }

  private boolean needsReservedMemory(FreeSlot slot, PendingTaskGroup group) {
    Reservation reservation = byWorker.get(slot.worker());
    return reservation != null
        && reservation.group != group
        && group.key.needs().memory() > reservation.spare;
  }

  /**
   * Returns a group with a reservation that needs the last free place in this group's pool or
   * queue. A large task would never start if other tasks kept its pool or queue full.
   */
  private @Nullable PendingTaskGroup competingGroup(PendingTaskGroup group) {
    return byGroup.containsKey(group) || !usage.isAtLastPlace(group.key)
        ? null
        : byGroup.keySet().stream()
            .filter(large -> usage.competeForLastPlace(group.key, large.key))
            .findAny()
            .orElse(null);
  }

  /** Records that a task of the group has been given the slot. */
  void taken(FreeSlot slot, PendingTaskGroup group) {
    release(group);
    lastOvertaken = byWorker.get(slot.worker());
  }

  void release(PendingTaskGroup group) {
    ReservedWorkers reserved = byGroup.remove(group);
    if (reserved != null) {
      reserved.workers().forEach(byWorker::remove);
    }
  }

  void started(WaitingTask task) {
    if (lastOvertaken != null) {
      lastOvertaken.spare -= task.needs().memory();
      overtakers.put(task.id(), lastOvertaken);
      lastOvertaken = null;
    }
  }

  void ended(WaitingTask task) {
    Reservation reservation = overtakers.remove(task.id());
    if (reservation != null) {
      reservation.spare += task.needs().memory();
    }
  }

  /**
   * Returns the wait reason of a group that has a reservation, or that another group's reservation
   * blocks.
   */
  Optional<String> obstacle(PendingTaskGroup group, List<FreeSlot> workers) {
    ReservedWorkers reserved = byGroup.get(group);
    if (reserved != null) {
      return Optional.of(
          "Waiting for %s of memory, which is being reserved for it on worker %s as other jobs end."
              .formatted(memoryOf(group), String.join(" and ", reserved.workers())));
    }
    PendingTaskGroup competitor = competingGroup(group);
    if (competitor != null) {
      return Optional.of(
          "Waiting behind a job that needs %s of memory, for which the last place in its pool or queue is reserved."
              .formatted(memoryOf(competitor)));
    }
    return workers.stream()
        .filter(slot -> needsReservedMemory(slot, group) && slot.fits(group.key.needs()))
        .findFirst()
        .map(
            slot ->
                "Waiting behind a job that needs %s of memory, which worker %s is reserving for it."
                    .formatted(
                        memoryOf(requireNonNull(byWorker.get(slot.worker())).group),
                        slot.worker()));
  }

  private static String memoryOf(PendingTaskGroup group) {
    return Settings.formatSize(group.key.needs().memory());
  }
}
