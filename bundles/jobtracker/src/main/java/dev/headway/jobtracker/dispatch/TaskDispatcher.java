package dev.headway.jobtracker.dispatch;

import dev.headway.core.scheduling.FreeSlot;
import dev.headway.core.worker.TaskId;
import dev.headway.jobtracker.fault.RunFault;
import dev.headway.jobtracker.worker.WorkerEvents;
import dev.headway.jobtracker.worker.WorkerRegistry;
import dev.headway.jobtracker.worker.WorkerState;
import java.util.ArrayList;
import java.util.List;

/**
 * Fills the free slots of the workers that are waiting for a heartbeat reply. Workers get one task
 * each per round, so that runs spread across them.
 */
public record TaskDispatcher(
    WorkerRegistry workers, WorkerMatcher matcher, WaitingJobs waiting, WorkerEvents events) {
  public void dispatch(long now) {
    if (waiting.isEmpty()) {
      return;
    }
    List<FreeSlot> slots = new ArrayList<>();
    workers
        .takeAvailable(waiting.getAndClearChanged())
        .forEach(worker -> slots.add(matcher.slotOf(worker, now)));
    fill(slots, now);
  }

  private void fill(List<FreeSlot> open, long now) {
    List<FreeSlot> slots = open;
    while (!slots.isEmpty()) {
      List<FreeSlot> served = new ArrayList<>();
      for (FreeSlot slot : slots.size() > 1 ? waiting.scheduler().rank(slots) : slots) {
        waiting
            .take(slot)
            .ifPresent(
                task -> served.add(start(task, workers.find(slot.worker()).orElseThrow(), now)));
      }
      slots = served;
    }
  }

  /**
   * Starts the task, and returns the worker's remaining capacity. A worker with no free slot can
   * still take instant jobs, which need none.
   */
  private FreeSlot start(TaskId task, WorkerState worker, long now) {
    RunFault.guard(task.run().id(), () -> events.started(task, worker));
    worker.setLastLaunchTime(now);
    return matcher.slotOf(worker, now);
  }
}
