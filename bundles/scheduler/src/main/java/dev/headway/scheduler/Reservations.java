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
final class Reservations {
  /**
   * A waiting group reserves memory on one more worker after each such interval, so that one large
   * task neither idles the whole cluster nor waits for one worker's longest job.
   */
  private static final Duration WIDENING = Duration.ofMinutes(5);

  private static final class Reservation {
    final Line line;

    /**
     * The worker's memory, minus what the large task needs and what the tasks that overtook it are
     * using.
     */
    long spare;

    Reservation(Line line, long spare) {
      this.line = line;
      this.spare = spare;
    }
  }

  private record Holding(long since, Set<String> workers) {}

  private final Shares shares;
  private final Clock clock;
  private final Map<String, Reservation> byWorker = new HashMap<>();
  private final Map<Line, Holding> byLine = new HashMap<>();
  private final Map<TaskId, Reservation> overtakers = new HashMap<>();

  /**
   * The reservation that the most recently taken task overtook. It is kept here until the task
   * starts, because a stage's task gets its id only then.
   */
  private @Nullable Reservation passed;

  Reservations(Shares shares, Clock clock) {
    this.shares = shares;
    this.clock = clock;
  }

  /**
   * Returns the group that the worker reserves memory for, if that group fits now. Drops the
   * reservation if the worker can no longer take the group.
   */
  @Nullable Line due(FreeSlot slot) {
    passed = null;
    Reservation saved = byWorker.get(slot.worker());
    if (saved == null || slot.freeSlots() == 0) {
      return null;
    }
    Line.Key key = saved.line.key;
    boolean hasRoom = shares.hasRoom(key);
    if (hasRoom && slot.fits(key.needs())) {
      return saved.line;
    }
    if (!hasRoom || !slot.lacksMemoryFor(key.needs())) {
      byWorker.remove(slot.worker());
      byLine.computeIfPresent(
          saved.line,
          (line, holding) ->
              holding.workers().remove(slot.worker()) && holding.workers().isEmpty()
                  ? null
                  : holding);
    }
    return null;
  }

  boolean canBeMade(FreeSlot slot, Line line) {
    Holding holding = byLine.get(line);
    return slot.freeSlots() > 0
        && !byWorker.containsKey(slot.worker())
        && (holding == null
            || clock.millis() - holding.since() >= holding.workers().size() * WIDENING.toMillis())
        && slot.lacksMemoryFor(line.key.needs());
  }

  void make(FreeSlot slot, Line line) {
    byWorker.put(
        slot.worker(),
        new Reservation(line, slot.resources().memory() - line.key.needs().memory()));
    byLine
        .computeIfAbsent(line, any -> new Holding(clock.millis(), new TreeSet<>()))
        .workers()
        .add(slot.worker());
  }

  /**
   * Returns whether a task of the group would use memory, or a pool or queue place, that is
   * reserved for another group.
   */
  boolean bar(FreeSlot slot, Line line) {
    return !byLine.isEmpty() && (isInTheWay(slot, line) || rivalFor(line) != null);
  }

  private boolean isInTheWay(FreeSlot slot, Line line) {
    Reservation saved = byWorker.get(slot.worker());
    return saved != null && saved.line != line && line.key.needs().memory() > saved.spare;
  }

  /**
   * Returns a group with a reservation that needs the last free place in this group's pool or
   * queue. A large task would never start if other tasks kept its pool or queue full.
   */
  private @Nullable Line rivalFor(Line line) {
    return byLine.containsKey(line) || !shares.isAtLastPlace(line.key)
        ? null
        : byLine.keySet().stream()
            .filter(large -> shares.shareLastPlace(line.key, large.key))
            .findAny()
            .orElse(null);
  }

  /** Records that a task of the group has been given the slot. */
  void taken(FreeSlot slot, Line line) {
    release(line);
    passed = byWorker.get(slot.worker());
  }

  void release(Line line) {
    Holding holding = byLine.remove(line);
    if (holding != null) {
      holding.workers().forEach(byWorker::remove);
    }
  }

  void started(WaitingTask task) {
    if (passed != null) {
      passed.spare -= task.needs().memory();
      overtakers.put(task.id(), passed);
      passed = null;
    }
  }

  void ended(WaitingTask task) {
    Reservation saved = overtakers.remove(task.id());
    if (saved != null) {
      saved.spare += task.needs().memory();
    }
  }

  /**
   * Returns the wait reason of a group that has a reservation, or that another group's reservation
   * blocks.
   */
  Optional<String> obstacle(Line line, List<FreeSlot> workers) {
    Holding holding = byLine.get(line);
    if (holding != null) {
      return Optional.of(
          "Waiting for %s of memory, which is being reserved for it on worker %s as other jobs end."
              .formatted(memoryOf(line), String.join(" and ", holding.workers())));
    }
    Line rival = rivalFor(line);
    if (rival != null) {
      return Optional.of(
          "Waiting behind a job that needs %s of memory, for which the last place in its pool or queue is reserved."
              .formatted(memoryOf(rival)));
    }
    return workers.stream()
        .filter(slot -> isInTheWay(slot, line) && slot.fits(line.key.needs()))
        .findFirst()
        .map(
            slot ->
                "Waiting behind a job that needs %s of memory, which worker %s is reserving for it."
                    .formatted(
                        memoryOf(requireNonNull(byWorker.get(slot.worker())).line), slot.worker()));
  }

  private static String memoryOf(Line line) {
    return Settings.formatSize(line.key.needs().memory());
  }
}
