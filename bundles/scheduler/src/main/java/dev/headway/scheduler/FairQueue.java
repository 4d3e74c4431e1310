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
  private static final int STARVATION_ROUNDS = 10;

  private static final String ANY_WORKER = "";

  private final SlotUsage usage;
  private final WorkerSelector selector;
  private final MemoryReservations reservations;
  private final Comparator<PendingTaskGroup> order;

  /**
   * The task groups, by the worker that has their runs' directories, so that filling a slot never
   * scans another worker's groups. No inner map is empty.
   */
  private final Map<String, Map<PendingTaskGroup.Key, PendingTaskGroup>> groups = new HashMap<>();

  private long tasksServed;
  private int groupCount;

  FairQueue(SlotUsage usage, WorkerSelector selector, Clock clock) {
    this.reservations = new MemoryReservations(usage, clock);
    this.usage = usage;
    this.selector = selector;
    this.order =
        Comparator.<PendingTaskGroup>comparingLong(this::starvationRank)
            .thenComparingDouble(group -> usage.weightedQueueUsage(group.key))
            .thenComparingLong(group -> -(long) group.key.priority())
            .thenComparingInt(group -> usage.projectUsage(group.key))
            .thenComparingLong(group -> group.lastServed);
  }

  /**
   * Returns a sort key that is lower for a starving group. A group with a running job never counts
   * as starving: it would gain a slot every few rounds, and long jobs would end up with all of
   * them.
   */
  private long starvationRank(PendingTaskGroup group) {
    long threshold = tasksServed - (long) STARVATION_ROUNDS * groupCount;
    return group.lastServed < threshold && !usage.hasRunningTask(group.key)
        ? group.lastServed
        : threshold;
  }

  private static String workerOf(PendingTaskGroup.Key key) {
    return requireNonNullElse(key.needs().worker(), ANY_WORKER);
  }

  private Map<PendingTaskGroup.Key, PendingTaskGroup> groupsOf(String worker) {
    return groups.getOrDefault(worker, Map.of());
  }

  @Override
  public void add(WaitingTask task) {
    PendingTaskGroup.Key key = PendingTaskGroup.Key.of(task);
    groups
        .computeIfAbsent(workerOf(key), worker -> new LinkedHashMap<>())
        .computeIfAbsent(key, this::newGroup)
        .add(task);
  }

  private PendingTaskGroup newGroup(PendingTaskGroup.Key key) {
    groupCount++;
    return new PendingTaskGroup(key, tasksServed);
  }

  @Override
  public void remove(WaitingTask task) {
    PendingTaskGroup.Key key = PendingTaskGroup.Key.of(task);
    PendingTaskGroup group = groupsOf(workerOf(key)).get(key);
    if (group != null) {
      group.remove(task);
      dropIfEmpty(group);
    }
  }

  private void dropIfEmpty(PendingTaskGroup group) {
    if (group.isEmpty()) {
      groupCount--;
      reservations.release(group);
      groups.computeIfPresent(
          workerOf(group.key),
          (worker, all) -> all.remove(group.key) != null && all.isEmpty() ? null : all);
    }
  }

  @Override
  public Optional<WaitingTask> take(FreeSlot slot) {
    PendingTaskGroup best = reservations.reservedGroupThatFits(slot);
    if (best == null) {
      best = choose(slot);
    }
    if (best == null) {
      return Optional.empty();
    }
    WaitingTask task = best.takeFirst();
    best.lastServed = ++tasksServed;
    reservations.taken(slot, best);
    dropIfEmpty(best);
    return Optional.of(task);
  }

  /**
   * Chooses the group to serve. If the best group that fits would overtake one that lacks only
   * memory, memory is first reserved for that one and the choice is repeated.
   */
  private @Nullable PendingTaskGroup choose(FreeSlot slot) {
    PendingTaskGroup best = null;
    PendingTaskGroup large = null;
    // The filters apply only when a run's worker is chosen. A worker that already has a run must
    // continue it.
    for (String worker :
        selector.failedFilter(slot).isEmpty()
            ? List.of(slot.worker(), ANY_WORKER)
            : List.of(slot.worker())) {
      for (PendingTaskGroup group : groupsOf(worker).values()) {
        if (isBefore(group, best) && usage.hasRoom(group.key)) {
          if (slot.fits(group.key.needs())) {
            best = reservations.blocks(slot, group) ? best : group;
          } else if (group.key.needs().memory() > 0
              && isBefore(group, large)
              && reservations.canReserve(slot, group)) {
            large = group;
          }
        }
      }
    }
    if (best != null && large != null && !isBefore(best, large)) {
      reservations.reserve(slot, large);
      return choose(slot);
    }
    return best;
  }

  private boolean isBefore(PendingTaskGroup group, @Nullable PendingTaskGroup other) {
    return other == null || order.compare(group, other) < 0;
  }

  @Override
  public void started(WaitingTask task) {
    usage.count(task, 1);
    reservations.started(task);
  }

  @Override
  public void ended(WaitingTask task) {
    usage.count(task, -1);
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
    PendingTaskGroup.Key key = PendingTaskGroup.Key.of(task);
    return usage
        .obstacle(key)
        .or(
            () ->
                Optional.ofNullable(groupsOf(workerOf(key)).get(key))
                    .flatMap(group -> reservations.obstacle(group, workers)))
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
