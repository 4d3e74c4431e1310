package dev.headway.scheduler;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.scheduling.FreeSlot;
import dev.headway.core.worker.Resources;
import dev.headway.internal.settings.PlacementSettings;
import dev.headway.internal.settings.Setting;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Filters and ranks workers by Azkaban's executor selector settings. Without those settings, the
 * worker with the most free slots ranks first.
 */
final class WorkerSelector {

  private static final int BUSY_PERCENT = 95;

  /** The comparator for each weight setting. Each sorts the better worker last. */
  private static final Map<Setting<Integer>, Comparator<FreeSlot>> COMPARATORS =
      Map.of(
          PlacementSettings.FREE_SLOTS_WEIGHT, Comparator.comparingInt(FreeSlot::freeSlots),
          PlacementSettings.MEMORY_WEIGHT,
              Comparator.comparingLong(slot -> slot.resources().freeMemory()),
          PlacementSettings.LAST_DISPATCH_WEIGHT,
              Comparator.comparingLong(slot -> -slot.lastLaunchTime()),
          PlacementSettings.CPU_WEIGHT,
              Comparator.comparingDouble(slot -> -slot.resources().processorUse()));

  private static final Comparator<FreeSlot> EMPTIEST_FIRST =
      Comparator.<FreeSlot>comparingInt(slot -> -slot.freeSlots())
          .thenComparingLong(FreeSlot::lastLaunchTime);

  /** The filters, keyed by a description of what each requires of a worker. */
  private final Map<String, Predicate<Resources>> filters = new LinkedHashMap<>();

  private final Map<Comparator<FreeSlot>, Integer> weights = new HashMap<>();

  WorkerSelector(Settings settings) {
    long memory = PlacementSettings.MIN_FREE_MEMORY.from(settings);
    for (String name : PlacementSettings.FILTERS.from(settings).orElse("").split("[,\\s]+", -1)) {
      switch (name) {
        // These need no filter, because only workers with a free slot are considered.
        case "", "StaticRemainingFlowSize" -> {}
        case "MinimumFreeMemory" ->
            filters.put(
                "over " + Settings.formatSize(memory) + " of memory free",
                machine -> machine.freeMemory() < 0 || machine.freeMemory() > memory);
        case "CpuStatus" ->
            filters.put(
                "its processors under " + BUSY_PERCENT + "% busy",
                machine -> machine.processorUse() < BUSY_PERCENT);
        default ->
            throw RefusedException.invalid(
                "The setting %s can list StaticRemainingFlowSize, MinimumFreeMemory and CpuStatus, not '%s'."
                    .formatted(PlacementSettings.FILTERS, name));
      }
    }
    COMPARATORS.forEach((weight, comparator) -> weights.put(comparator, weight.from(settings)));
    weights.values().removeIf(weight -> weight == 0);
  }

  /** Returns the description of the first filter that the worker fails. */
  Optional<String> failedFilter(FreeSlot slot) {
    return filters.isEmpty()
        ? Optional.empty()
        : filters.entrySet().stream()
            .filter(filter -> !filter.getValue().test(slot.resources()))
            .map(Map.Entry::getKey)
            .findFirst();
  }

  /**
   * Sorts the workers, best first. For each comparator, a worker scores the comparator's weight
   * times the number of workers that it beats.
   */
  List<FreeSlot> rank(List<FreeSlot> slots) {
    Map<String, Long> scores = new HashMap<>();
    weights.forEach(
        (comparator, weight) -> {
          List<FreeSlot> worstFirst = slots.stream().sorted(comparator).toList();
          int beaten = 0;
          for (int i = 1; i < worstFirst.size(); i++) {
            beaten = comparator.compare(worstFirst.get(i), worstFirst.get(i - 1)) > 0 ? i : beaten;
            scores.merge(worstFirst.get(i).worker(), (long) weight * beaten, Long::sum);
          }
        });
    return slots.stream()
        .sorted(
            Comparator.<FreeSlot>comparingLong(slot -> -scores.getOrDefault(slot.worker(), 0L))
                .thenComparing(EMPTIEST_FIRST))
        .toList();
  }
}
