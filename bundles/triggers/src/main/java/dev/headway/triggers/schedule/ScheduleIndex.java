package dev.headway.triggers.schedule;

import static java.util.Objects.requireNonNull;

import dev.headway.core.RefusedException;
import dev.headway.internal.trigger.Schedule;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The schedules in memory, indexed by id, by flow and by next tick. The lock of {@link
 * ScheduleManager} guards it.
 */
final class ScheduleIndex {
  private final Map<Long, ScheduleEntry> byId = new TreeMap<>();
  private final Map<List<Object>, Map<Long, ScheduleEntry>> byFlow = new HashMap<>();
  private final NavigableSet<ScheduleEntry> byTime =
      new TreeSet<>(
          Comparator.comparingLong(ScheduleEntry::next).thenComparingLong(ScheduleEntry::id));

  static List<Object> flowKey(Schedule schedule) {
    return List.of(schedule.projectId(), schedule.flow());
  }

  /** Adds an entry, replacing any with the same id. */
  void put(ScheduleEntry entry) {
    find(entry.id()).ifPresent(this::remove);
    byId.put(entry.id(), entry);
    byFlow.computeIfAbsent(flowKey(entry.schedule), any -> new TreeMap<>()).put(entry.id(), entry);
    if (entry.schedule.pause() == null) {
      byTime.add(entry);
    }
  }

  void remove(ScheduleEntry entry) {
    byId.remove(entry.id());
    byTime.remove(entry);
    byFlow.computeIfPresent(
        flowKey(entry.schedule),
        (any, entries) -> entries.remove(entry.id()) != null && entries.isEmpty() ? null : entries);
  }

  void clear() {
    byId.clear();
    byFlow.clear();
    byTime.clear();
  }

  Optional<ScheduleEntry> find(long id) {
    return Optional.ofNullable(byId.get(id));
  }

  ScheduleEntry get(long id) {
    return find(id)
        .orElseThrow(() -> RefusedException.notFound("There is no schedule %d.".formatted(id)));
  }

  /** Returns all entries, in id order. */
  Stream<ScheduleEntry> all() {
    return byId.values().stream();
  }

  /** Returns a flow's entries, in id order. */
  Stream<ScheduleEntry> ofFlow(long projectId, String flow) {
    return byFlow.getOrDefault(List.<Object>of(projectId, flow), Map.of()).values().stream();
  }

  /**
   * Returns the time of the next tick of any schedule that is not paused, or Long.MAX_VALUE if
   * there is none.
   */
  long nextTime() {
    return byTime.isEmpty() ? Long.MAX_VALUE : byTime.first().next();
  }

  /** Returns the schedules that are not paused and have a tick by that time. */
  List<ScheduleEntry> due(long time) {
    return byTime.stream().takeWhile(entry -> entry.next() <= time).toList();
  }

  /** Lets the caller advance the entry whose tick is next, and then reinserts it in order. */
  void advanceFirst(Consumer<ScheduleEntry> advance) {
    ScheduleEntry entry = requireNonNull(byTime.pollFirst());
    advance.accept(entry);
    byTime.add(entry);
  }
}
