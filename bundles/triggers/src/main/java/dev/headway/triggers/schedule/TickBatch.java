package dev.headway.triggers.schedule;

import static java.util.Objects.requireNonNull;

import dev.headway.internal.trigger.Firing;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Tick;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;

/** Collects the ticks that are due, so that many schedules share a transaction. */
final class TickBatch {
  private final TickRecorder tickRecorder;
  private final LongFunction<Schedule> schedules;
  private final Runnable onWaitingWork;
  private final List<Tick> records = new ArrayList<>();
  private final List<Firing> firings = new ArrayList<>();

  /**
   * Creates a batch. The listener is called when there may be work for waiting ticks or deadlines.
   */
  TickBatch(TickRecorder tickRecorder, LongFunction<Schedule> schedules, Runnable onWaitingWork) {
    this.tickRecorder = tickRecorder;
    this.schedules = schedules;
    this.onWaitingWork = onWaitingWork;
  }

  /** Adds a schedule's ticks, which must be ordered oldest first. */
  void add(ScheduleEntry entry, List<Tick> ticks) {
    for (Tick due : ticks) {
      Tick tick =
          due.isLate() && due.state() == Tick.State.WAITING
              ? tickRecorder.ifBackfilled(entry.schedule, due).orElse(due)
              : due;
      if (tick.state() == Tick.State.SKIPPED || entry.hasConditions) {
        // Records are stored before firings, so commit this schedule's earlier firing first.
        // Otherwise a crash after storing the newer record would lose that firing.
        if (!firings.isEmpty()
            && firings.get(firings.size() - 1).occasion().originId() == entry.id()) {
          commit();
        }
        records.add(tick);
      } else {
        firings.add(ScheduleEntry.firing(entry.schedule, tick));
      }
    }
  }

  /** Stores the records, fires the ticks and empties the batch. */
  void commit() {
    tickRecorder.record(records, schedules);
    tickRecorder.fire(firings, schedules);
    if (!records.isEmpty()
        || firings.stream().anyMatch(firing -> requireNonNull(firing.tick()).deadline() >= 0)) {
      onWaitingWork.run();
    }
    records.clear();
    firings.clear();
  }
}
