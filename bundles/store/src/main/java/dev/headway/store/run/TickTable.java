package dev.headway.store.run;

import dev.headway.internal.trigger.Tick;
import dev.headway.store.database.SqlSession;
import java.sql.SQLException;
import java.util.List;

/** The rows of {@code ticks}. */
public final class TickTable {
  private TickTable() {}

  /**
   * Inserts a tick, or updates a waiting one. An update leaves the deadline unchanged, because it
   * may have been settled while the tick waited.
   */
  public static void put(SqlSession session, Tick tick) throws SQLException {
    int changed =
        session.update(
            """
        INSERT INTO ticks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (schedule_id, time) DO UPDATE
        SET state = excluded.state, run_id = excluded.run_id, reason = excluded.reason, change_time = excluded.change_time
        WHERE ticks.state = 'WAITING'""",
            tick.scheduleId(),
            tick.time(),
            tick.intervalStart(),
            tick.isLate(),
            tick.state().name(),
            tick.runId(),
            tick.reason(),
            tick.changeTime(),
            tick.deadline());
    if (changed == 0) {
      throw new SQLException(
          "the tick at %d of schedule %d has already been decided"
              .formatted(tick.time(), tick.scheduleId()));
    }
  }

  public static int forgetAfter(SqlSession session, long time, long recordedFrom, long keptUntil)
      throws SQLException {
    session.update(
        """
        DELETE FROM ticks WHERE time > ? AND change_time >= ? AND NOT EXISTS (
          SELECT 1 FROM ticks later WHERE later.schedule_id = ticks.schedule_id
            AND later.state = 'STARTED' AND later.time BETWEEN ticks.time AND ?)""",
        time,
        recordedFrom,
        keptUntil);
    return session.update(
        """
        DELETE FROM event_claims WHERE tick_time > ? AND NOT EXISTS (
          SELECT 1 FROM ticks WHERE schedule_id = event_claims.schedule_id AND time = tick_time)""",
        time);
  }

  public static List<Tick> where(SqlSession session, String condition, Object... values)
      throws SQLException {
    return session.list(
        "SELECT schedule_id, time, interval_start, is_late, state, run_id, reason, change_time, deadline FROM ticks WHERE "
            + condition,
        row ->
            new Tick(
                row.getLong(1),
                row.getLong(2),
                row.getLong(3),
                row.getBoolean(4),
                Tick.State.valueOf(row.getString(5)),
                row.getLong(6),
                row.getString(7),
                row.getLong(8),
                row.getLong(9)),
        values);
  }
}
