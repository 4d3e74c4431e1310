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
 * Saves memory for the task whose turn it is, where smaller ones would otherwise overtake it. They
 * may still use what it will not need, so it starts at the latest when the attempts that were on
 * the worker before the reservation have ended. A restart forgets them, and they are made again.
 */
final class Reservations {
  /**
   * So that one large task neither idles the whole cluster nor waits on one worker's longest job.
   */
  private static final Duration WIDENING = Duration.ofMinutes(5);

  private static final class Reservation {
    final Line line;

    /** What the large task leaves of the worker's memory, less what its overtakers hold. */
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
   * The one that the task which was taken last has passed. A stage's task has its id only once it
   * starts.
   */
  private @Nullable Reservation passed;

  Reservations(Shares shares, Clock clock) {
    this.shares = shares;
    this.clock = clock;
  }

  /**
   * The line that the worker saves memory for, if that fits now. One that it can no longer take is
   * dropped.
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

  /** Whether a task of the line would take what is being saved for another. */
  boolean bar(FreeSlot slot, Line line) {
    return !byLine.isEmpty() && (isInTheWay(slot, line) || rivalFor(line) != null);
  }

  private boolean isInTheWay(FreeSlot slot, Line line) {
    Reservation saved = byWorker.get(slot.worker());
    return saved != null && saved.line != line && line.key.needs().memory() > saved.spare;
  }

  /** A large task would wait in vain if others kept its pool or its queue full. */
  private @Nullable Line rivalFor(Line line) {
    return byLine.containsKey(line) || !shares.isAtLastPlace(line.key)
        ? null
        : byLine.keySet().stream()
            .filter(large -> shares.shareLastPlace(line.key, large.key))
            .findAny()
            .orElse(null);
  }

  /** A task of the line has been given the slot. */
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

  /** For a line that memory is saved for, and for one that it is kept from. */
  Optional<String> obstacle(Line line, List<FreeSlot> workers) {
    Holding holding = byLine.get(line);
    if (holding != null) {
      return Optional.of(
          "Waiting for %s of memory, which is being saved for it on worker %s as other jobs end."
              .formatted(memoryOf(line), String.join(" and ", holding.workers())));
    }
    Line rival = rivalFor(line);
    if (rival != null) {
      return Optional.of(
          "Waiting behind a job that needs %s of memory, for which the last place in its pool or queue is being saved."
              .formatted(memoryOf(rival)));
    }
    return workers.stream()
        .filter(slot -> isInTheWay(slot, line) && slot.fits(line.key.needs()))
        .findFirst()
        .map(
            slot ->
                "Waiting behind a job that needs %s of memory, which worker %s is saving for it."
                    .formatted(
                        memoryOf(requireNonNull(byWorker.get(slot.worker())).line), slot.worker()));
  }

  private static String memoryOf(Line line) {
    return Settings.formatSize(line.key.needs().memory());
  }
}
