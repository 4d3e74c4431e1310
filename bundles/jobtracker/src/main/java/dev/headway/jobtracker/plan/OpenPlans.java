package dev.headway.jobtracker.plan;

import dev.headway.core.worker.RunKey;
import dev.headway.jobtracker.task.LivePlan;
import dev.headway.jobtracker.worker.RunningAttempt;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** The plans that have not ended, and which of them are due for a review. */
final class OpenPlans {
  private static final long SWEEP_MILLIS = 1000;

  private final Map<LivePlan, RunningAttempt> owners = new LinkedHashMap<>();

  /** The plans that have changed. Each is reviewed once, at the end of the batch. */
  private final Set<LivePlan> changed = new LinkedHashSet<>();

  private long nextSweep;

  void add(LivePlan plan, RunningAttempt owner) {
    owners.put(plan, owner);
    changed.add(plan);
  }

  /** Removes the plan. Returns false if it was not open. */
  boolean remove(LivePlan plan) {
    return owners.remove(plan) != null;
  }

  /** Returns the attempt that created the plan, or empty if the plan is not open. */
  Optional<RunningAttempt> ownerOf(LivePlan plan) {
    return Optional.ofNullable(owners.get(plan));
  }

  void markChanged(LivePlan plan) {
    changed.add(plan);
  }

  void markPlansChanged(RunKey run) {
    owners.keySet().stream()
        .filter(plan -> plan.record().owner().run().equals(run))
        .forEach(changed::add);
  }

  void markPlansChanged(RunningAttempt owner) {
    changed.addAll(owner.plans().values());
  }

  /**
   * Reviews changed plans until no review changes another. The passage of time can also change a
   * plan, so all plans are reviewed once a second.
   */
  void reviewDue(long now, BiConsumer<LivePlan, RunningAttempt> review) {
    if (now >= nextSweep) {
      nextSweep = now + SWEEP_MILLIS;
      changed.addAll(owners.keySet());
    }
    while (!changed.isEmpty()) {
      LivePlan plan = changed.iterator().next();
      changed.remove(plan);
      ownerOf(plan).ifPresent(owner -> review.accept(plan, owner));
    }
  }

  Set<String> keysIn(RunKey run) {
    return owners.keySet().stream()
        .filter(plan -> plan.record().owner().run().equals(run))
        .map(LivePlan::key)
        .collect(Collectors.toSet());
  }
}
