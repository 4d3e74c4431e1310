package dev.headway.scheduler;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.scheduling.FreeSlot;
import dev.headway.core.scheduling.TaskQueue;
import dev.headway.core.scheduling.WaitingTask;
import java.time.Clock;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the task for a free slot: from the queue that is furthest below its fair share, then by
 * highest priority, and then from the project with the fewest running tasks.
 */
final class FairQueue implements TaskQueue {
  /**
   * Prevents starvation: a group that has nothing running and has been passed over for this many
   * rounds goes first.
   */
  private static final int MOST_ROUNDS = 10;

  private static final String ANY_WORKER = "";

  private final Shares shares;
  private final Selector selector;
  private final Reservations reservations;
  private final Comparator<Line> order;

  /**
   * The task groups, by the worker that has their runs' directories, so that filling a slot never
   * scans another worker's groups. No inner map is empty.
   */
  private final Map<String, Map<Line.Key, Line>> lines = new HashMap<>();

  private long turns;
  private int lineCount;

  FairQueue(Shares shares, Selector selector, Clock clock) {
    this.reservations = new Reservations(shares, clock);
    this.shares = shares;
    this.selector = selector;
    this.order =
        Comparator.<Line>comparingLong(this::hunger)
            .thenComparingDouble(line -> shares.ofQueue(line.key))
            .thenComparingLong(line -> -(long) line.key.priority())
            .thenComparingInt(line -> shares.ofProject(line.key))
            .thenComparingLong(line -> line.turn);
  }

  /**
   * Returns a sort key that is lower for a starving group. A group with a running job never counts
   * as starving: it would gain a slot every few rounds, and long jobs would end up with all of
   * them.
   */
  private long hunger(Line line) {
    long patience = turns - (long) MOST_ROUNDS * lineCount;
    return line.turn < patience && !shares.isServed(line.key) ? line.turn : patience;
  }

  private static String placeOf(Line.Key key) {
    return requireNonNullElse(key.needs().worker(), ANY_WORKER);
  }

  private Map<Line.Key, Line> linesOf(String place) {
    return lines.getOrDefault(place, Map.of());
  }

  @Override
  public void add(WaitingTask task) {
    Line.Key key = Line.Key.of(task);
    lines
        .computeIfAbsent(placeOf(key), place -> new LinkedHashMap<>())
        .computeIfAbsent(key, this::open)
        .add(task);
  }

  private Line open(Line.Key key) {
    lineCount++;
    return new Line(key, turns);
  }

  @Override
  public void remove(WaitingTask task) {
    Line.Key key = Line.Key.of(task);
    Line line = linesOf(placeOf(key)).get(key);
    if (line != null) {
      line.remove(task);
      dropIfEmpty(line);
    }
  }

  private void dropIfEmpty(Line line) {
    if (line.isEmpty()) {
      lineCount--;
      reservations.release(line);
      lines.computeIfPresent(
          placeOf(line.key),
          (place, all) -> all.remove(line.key) != null && all.isEmpty() ? null : all);
    }
  }

  @Override
  public Optional<WaitingTask> take(FreeSlot slot) {
    Line best = reservations.due(slot);
    if (best == null) {
      best = choose(slot);
    }
    if (best == null) {
      return Optional.empty();
    }
    WaitingTask task = best.takeFirst();
    best.turn = ++turns;
    reservations.taken(slot, best);
    dropIfEmpty(best);
    return Optional.of(task);
  }

  /**
   * Chooses the group to serve. If the best group that fits would overtake one that lacks only
   * memory, memory is first reserved for that one and the choice is repeated.
   */
  private @Nullable Line choose(FreeSlot slot) {
    Line best = null;
    Line large = null;
    // The filters apply only when a run's worker is chosen. A worker that already has a run must
    // continue it.
    for (String place :
        selector.failedFilter(slot).isEmpty()
            ? List.of(slot.worker(), ANY_WORKER)
            : List.of(slot.worker())) {
      for (Line line : linesOf(place).values()) {
        if (isBefore(line, best) && shares.hasRoom(line.key)) {
          if (slot.fits(line.key.needs())) {
            best = reservations.bar(slot, line) ? best : line;
          } else if (line.key.needs().memory() > 0
              && isBefore(line, large)
              && reservations.canBeMade(slot, line)) {
            large = line;
          }
        }
      }
    }
    if (best != null && large != null && !isBefore(best, large)) {
      reservations.make(slot, large);
      return choose(slot);
    }
    return best;
  }

  private boolean isBefore(Line line, @Nullable Line other) {
    return other == null || order.compare(line, other) < 0;
  }

  @Override
  public void started(WaitingTask task) {
    shares.count(task, 1);
    reservations.started(task);
  }

  @Override
  public void ended(WaitingTask task) {
    shares.count(task, -1);
    reservations.ended(task);
  }

  @Override
  public List<FreeSlot> rank(List<FreeSlot> slots) {
    return selector.rank(slots);
  }

  @Override
  public Optional<String> obstacle(WaitingTask task, List<FreeSlot> workers) {
    boolean isFiltered =
        task.needs().worker() == null
            && workers.stream().allMatch(worker -> selector.failedFilter(worker).isPresent());
    Line.Key key = Line.Key.of(task);
    return shares
        .obstacle(key)
        .or(
            () ->
                Optional.ofNullable(linesOf(placeOf(key)).get(key))
                    .flatMap(line -> reservations.obstacle(line, workers)))
        .or(
            () ->
                workers.stream()
                    .filter(any -> isFiltered)
                    .findFirst()
                    .flatMap(selector::failedFilter)
                    .map(
                        "Waiting for a worker with %s, as azkaban.executorselector.filters asks."
                            ::formatted));
  }
}
