package dev.headway.triggers.schedule;

import static java.util.Objects.requireNonNull;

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

/** The schedules in memory: by id, by flow, and by their next tick. The book's lock guards it. */
final class ScheduleIndex {
  private final Map<Long, Entry> byId = new TreeMap<>();
  private final Map<List<Object>, Map<Long, Entry>> byFlow = new HashMap<>();
  private final NavigableSet<Entry> byTime =
      new TreeSet<>(Comparator.comparingLong(Entry::next).thenComparingLong(Entry::id));

  static List<Object> flowKey(Schedule schedule) {
    return List.of(schedule.projectId(), schedule.flow());
  }

  /** Replaces the entry with the same id. */
  void put(Entry entry) {
    find(entry.id()).ifPresent(this::remove);
    byId.put(entry.id(), entry);
    byFlow.computeIfAbsent(flowKey(entry.schedule), any -> new TreeMap<>()).put(entry.id(), entry);
    if (entry.schedule.pause() == null) {
      byTime.add(entry);
    }
  }

  void remove(Entry entry) {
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

  Optional<Entry> find(long id) {
    return Optional.ofNullable(byId.get(id));
  }

  /** By id. */
  Stream<Entry> all() {
    return byId.values().stream();
  }

  /** By id. */
  Stream<Entry> ofFlow(long projectId, String flow) {
    return byFlow.getOrDefault(List.<Object>of(projectId, flow), Map.of()).values().stream();
  }

  /** Of those that are not paused; the greatest long if there is none. */
  long nextTime() {
    return byTime.isEmpty() ? Long.MAX_VALUE : byTime.first().next();
  }

  /** Those that are not paused, and have a tick by then. */
  List<Entry> due(long time) {
    return byTime.stream().takeWhile(entry -> entry.next() <= time).toList();
  }

  /** Lets the caller move on the entry whose tick is next, and then sorts it in again. */
  void advanceFirst(Consumer<Entry> advance) {
    Entry entry = requireNonNull(byTime.pollFirst());
    advance.accept(entry);
    byTime.add(entry);
  }
}
