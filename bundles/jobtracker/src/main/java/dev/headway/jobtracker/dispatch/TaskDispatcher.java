package dev.headway.jobtracker.dispatch;

import dev.headway.core.scheduling.FreeSlot;
import dev.headway.core.scheduling.WaitingTask;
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
public final class TaskDispatcher {
  /** A flow of jobs that end at once would otherwise run whole in one batch, and delay all else. */
  private static final int MAX_ENDED_PER_BATCH = 200;

  private final WorkerRegistry workers;
  private final WorkerMatcher matcher;
  private final WaitingJobs waiting;
  private final WorkerEvents events;
  private int endedJobs;

  public TaskDispatcher(
      WorkerRegistry workers, WorkerMatcher matcher, WaitingJobs waiting, WorkerEvents events) {
    this.workers = workers;
    this.matcher = matcher;
    this.waiting = waiting;
    this.events = events;
  }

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

  public void startBatch() {
    endedJobs = 0;
  }

  /** Returns whether a job has ended as it started. Another batch must then follow at once. */
  public boolean hasEndedJobs() {
    return endedJobs > 0;
  }

  private void fill(List<FreeSlot> open, long now) {
    List<FreeSlot> slots = open;
    while (!slots.isEmpty() && endedJobs < MAX_ENDED_PER_BATCH) {
      List<FreeSlot> served = new ArrayList<>();
      for (FreeSlot slot : slots.size() > 1 ? waiting.scheduler().rank(slots) : slots) {
        waiting
            .take(slot)
            .ifPresent(
                task -> served.add(start(task, workers.find(slot.worker()).orElseThrow(), now)));
      }
      slots = served;
    }
    slots.forEach(slot -> workers.jobWaitingFor(slot.worker()));
  }

  /**
   * Starts the task, and returns the worker's remaining capacity. A worker with no free slot can
   * still take instant jobs, which need none.
   */
  private FreeSlot start(WaitingTask task, WorkerState worker, long now) {
    RunFault.guard(task.id().run().id(), () -> endedJobs += events.started(task, worker) ? 0 : 1);
    worker.setLastLaunchTime(now);
    return matcher.slotOf(worker, now);
  }
}
