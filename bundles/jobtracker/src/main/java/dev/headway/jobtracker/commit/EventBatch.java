package dev.headway.jobtracker.commit;

import java.time.ZoneId;

/** The batch of events that is being applied: its time, and what it has changed so far. */
public final class EventBatch {
  private final ZoneId zone;
  private long now;
  private PendingChanges changes;

  public EventBatch(ZoneId zone, long now) {
    this.zone = zone;
    this.now = now;
    this.changes = new PendingChanges(zone);
  }

  public long now() {
    return now;
  }

  /** Advances the batch's time. The time never decreases, even if the clock is set back. */
  public void advanceTo(long time) {
    now = Math.max(now, time);
  }

  public PendingChanges changes() {
    return changes;
  }

  /** Ends this batch, and starts the next. */
  public BatchResult finish() {
    BatchResult commit = changes.toResult(now);
    changes = new PendingChanges(zone);
    return commit;
  }
}
