package dev.headway.jobtracker.dispatch;

import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.scheduling.FreeSlot;
import dev.headway.core.scheduling.Needs;
import dev.headway.core.worker.Confinement;
import dev.headway.core.worker.Resources;
import dev.headway.jobtracker.run.LiveRuns;
import dev.headway.jobtracker.worker.WorkerRegistry;
import dev.headway.jobtracker.worker.WorkerState;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Decides whether a worker can take a task and, if it cannot, gives the reason. */
public record WorkerMatcher(
    WorkerRegistry workers,
    LiveRuns runs,
    Supplier<ClusterRules> rules,
    UnconfinedWorkerPolicy unconfinedPolicy) {
  boolean fits(WorkerState worker, Needs needs, long now) {
    return canTake(worker, needs, now)
        && !(needs.shunned().contains(worker.id())
            && candidates(needs)
                .anyMatch(
                    other ->
                        !needs.shunned().contains(other.id())
                            && other.silenceReason(now).isEmpty()
                            && other.usedSlots() < other.slots()
                            && canTake(other, needs, now)));
  }

  private boolean canTake(WorkerState worker, Needs needs, long now) {
    return canTakeGivenMemory(worker, needs, now)
        && (worker.isInstant(needs) || worker.hasFreeMemory(needs.memory()));
  }

  private boolean canTakeGivenMemory(WorkerState worker, Needs needs, long now) {
    return isCandidate(worker, needs)
        && (needs.among().isEmpty() || needs.among().contains(worker.id()))
        && missingType(worker, needs).isEmpty()
        && hasLabelsAndMemory(worker, needs)
        && confinementReason(worker, needs).isEmpty()
        && exclusionReason(worker, needs.worker() == null, now).isEmpty()
        && !isAtJobLimit(needs)
        && (worker.isInstant(needs) || !needs.isBackfill() || worker.hasRoomForBackfill());
  }

  /** Returns whether the worker could run the task once other jobs have freed slots and memory. */
  public boolean isEligible(WorkerState worker, Needs needs, long now) {
    return worker.silenceReason(now).isEmpty()
        && missingType(worker, needs).isEmpty()
        && hasLabelsAndMemory(worker, needs)
        && confinementReason(worker, needs).isEmpty()
        && exclusionReason(worker, needs.worker() == null, now).isEmpty();
  }

  /**
   * Returns the workers that the task's placement allows, regardless of their job types and
   * resources.
   */
  public Stream<WorkerState> candidates(Needs needs) {
    return (needs.worker() == null ? workers.all().stream() : workers.find(needs.worker()).stream())
        .filter(worker -> isCandidate(worker, needs));
  }

  private static boolean isCandidate(WorkerState worker, Needs needs) {
    String executor = needs.executor();
    return needs.worker() != null
        ? worker.id().equals(needs.worker())
        : executor == null || worker.matchesName(executor);
  }

  /**
   * Returns a job type that the task needs and the worker lacks. In a cluster that includes the
   * types of the run's later jobs. A single server has no other worker to wait for, so there the
   * run proceeds as far as it can.
   */
  Optional<String> missingType(WorkerState worker, Needs needs) {
    if (!worker.offers(needs.jobType())) {
      return Optional.of(needs.jobType());
    }
    if (rules.get().isCluster() || workers.all().size() > 1) {
      for (String type : needs.laterTypes()) {
        if (!worker.offers(type)) {
          return Optional.of(type);
        }
      }
    }
    return Optional.empty();
  }

  static boolean hasLabelsAndMemory(WorkerState worker, Needs needs) {
    return worker.resources().labels().containsAll(needs.labels())
        && worker.hasMemory(needs.mostMemory());
  }

  /** Returns why the task must be confined, if it must be and the worker cannot confine jobs. */
  public Optional<String> confinementReason(WorkerState worker, Needs needs) {
    return worker.resources().confinement().kind() == Confinement.Kind.UNAVAILABLE
        ? Optional.ofNullable(needs.origin()).flatMap(unconfinedPolicy::confinementReason)
        : Optional.empty();
  }

  /** Returns why the worker is given no such work, as a phrase that follows "worker w1". */
  public Optional<String> exclusionReason(WorkerState worker, boolean isNewRun, long now) {
    ClusterRules.Standing standing = rules.get().standing(worker.id());
    if (standing == ClusterRules.Standing.DECOMMISSIONED) {
      return Optional.of("has been decommissioned");
    }
    if (isNewRun && standing == ClusterRules.Standing.DRAINING) {
      return Optional.of("is draining");
    }
    if (isNewRun && worker.blacklistedUntil() > now) {
      return Optional.of("is blacklisted for failing jobs that succeed elsewhere");
    }
    return Optional.ofNullable(worker.resources().refusal());
  }

  /**
   * Returns whether the task's run is at its limit of concurrent jobs. The running attempts are
   * counted on each call, so there is no counter that an unusual ending could leave too high.
   */
  boolean isAtJobLimit(Needs needs) {
    return needs.cappedRun() >= 0
        && workers.attemptsOf(needs.cappedRun()).keySet().stream()
                .filter(id -> id.task().task() == 0)
                .count()
            >= runs.find(needs.cappedRun()).orElseThrow().maxConcurrentJobs();
  }

  FreeSlot slotOf(WorkerState worker, long now) {
    return new WorkerSlot(this, worker, Math.max(0, worker.slots() - worker.usedSlots()), now);
  }

  private record WorkerSlot(WorkerMatcher matcher, WorkerState owner, int freeSlots, long now)
      implements FreeSlot {
    @Override
    public String worker() {
      return owner.id();
    }

    @Override
    public Resources resources() {
      return owner.resources();
    }

    @Override
    public long lastLaunchTime() {
      return owner.lastLaunchTime();
    }

    @Override
    public boolean fits(Needs needs) {
      return (owner.isInstant(needs) ? owner.hasRoomForInstant() : freeSlots > 0)
          && matcher.fits(owner, needs, now);
    }

    @Override
    public boolean lacksMemoryFor(Needs needs) {
      return !owner.hasFreeMemory(needs.memory())
          && !owner.isInstant(needs)
          && matcher.canTakeGivenMemory(owner, needs, now);
    }
  }
}
