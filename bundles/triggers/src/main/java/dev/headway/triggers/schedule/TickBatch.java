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
  private final TickLedger ledger;
  private final LongFunction<Schedule> schedules;
  private final Runnable onNews;
  private final List<Tick> records = new ArrayList<>();
  private final List<Firing> firings = new ArrayList<>();

  /**
   * Creates a batch. The listener is called when there may be work for waiting ticks or deadlines.
   */
  TickBatch(TickLedger ledger, LongFunction<Schedule> schedules, Runnable onNews) {
    this.ledger = ledger;
    this.schedules = schedules;
    this.onNews = onNews;
  }

  /** Adds a schedule's ticks, which must be ordered oldest first. */
  void add(Entry entry, List<Tick> ticks) {
    for (Tick due : ticks) {
      Tick tick =
          due.isLate() && due.state() == Tick.State.WAITING
              ? ledger.ifBackfilled(entry.schedule, due).orElse(due)
              : due;
      if (tick.state() == Tick.State.SKIPPED || entry.waits) {
        // Records are stored before firings, so commit this schedule's earlier firing first.
        // Otherwise a crash after storing the newer record would lose that firing.
        if (!firings.isEmpty()
            && firings.get(firings.size() - 1).occasion().originId() == entry.id()) {
          commit();
        }
        records.add(tick);
      } else {
        firings.add(Entry.firing(entry.schedule, tick));
      }
    }
  }

  /** Stores the records, fires the ticks and empties the batch. */
  void commit() {
    ledger.record(records, schedules);
    ledger.fire(firings, schedules);
    if (!records.isEmpty()
        || firings.stream().anyMatch(firing -> requireNonNull(firing.tick()).deadline() >= 0)) {
      onNews.run();
    }
    records.clear();
    firings.clear();
  }
}
