package dev.headway.store.history;

import dev.headway.core.run.Status;
import dev.headway.internal.history.FlowKey;
import dev.headway.internal.history.RunHistory;
import dev.headway.internal.history.TimeBuckets;
import dev.headway.internal.history.WorkTime;
import dev.headway.internal.trigger.Tick;
import dev.headway.store.database.Database;
import dev.headway.store.database.WhereClause;
import dev.headway.store.run.TickTable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Reads the history of runs from the database, without decoding their options. */
@Component
public final class SqlRunHistory implements RunHistory {
  private final Database database;

  @Activate
  public SqlRunHistory(@Reference Database database) {
    this.database = database;
  }

  @Override
  public List<EndedRun> endedRuns(FlowKey flow, int limit) {
    return database.read(
        session ->
            session.list(
                "SELECT id, status, end_time FROM runs WHERE project_id = ? AND flow = ? AND end_time <> -1 ORDER BY id DESC LIMIT ?",
                row ->
                    new EndedRun(row.getLong(1), Status.valueOf(row.getString(2)), row.getLong(3)),
                flow.projectId(),
                flow.flow(),
                limit));
  }

  @Override
  public List<FlowKey> flowsEndedSince(long time) {
    // With DISTINCT, SQLite would scan the index of all runs by flow instead of that by end time.
    return database.read(
        session -> {
          Set<FlowKey> flows = new LinkedHashSet<>();
          session.forEach(
              "SELECT project_id, flow FROM runs WHERE end_time >= 0 AND end_time >= ?",
              row -> flows.add(flowKey(row)),
              time);
          return List.copyOf(flows);
        });
  }

  /** The recursion steps from one name to the next in the index, so no run is read. */
  @Override
  public List<FlowKey> flows() {
    return database.read(
        session ->
            session.list(
                """
                WITH RECURSIVE names (project, name) AS (
                  SELECT id, (SELECT min(flow) FROM runs WHERE project_id = projects.id) FROM projects
                  UNION ALL
                  SELECT project, (SELECT min(flow) FROM runs WHERE project_id = project AND flow > name)
                  FROM names WHERE name IS NOT NULL)
                SELECT project, name FROM names WHERE name IS NOT NULL""",
                SqlRunHistory::flowKey));
  }

  private static FlowKey flowKey(ResultSet row) throws SQLException {
    return new FlowKey(row.getLong(1), row.getString(2));
  }

  @Override
  public List<String> users(@Nullable Set<Long> projectIds) {
    WhereClause ofUser = inProjects(projectIds).and("submit_user = name AND id > ?", 0);
    return database.read(
        session ->
            session.list(
                """
                WITH RECURSIVE names (name) AS (
                  SELECT min(submit_user) FROM runs
                  UNION ALL
                  SELECT (SELECT min(submit_user) FROM runs WHERE submit_user > name)
                  FROM names WHERE name IS NOT NULL)
                SELECT name FROM names WHERE EXISTS (SELECT 1 FROM runs%s)"""
                    .formatted(ofUser.sql()),
                row -> row.getString(1),
                ofUser.values()));
  }

  private static WhereClause inProjects(@Nullable Set<Long> projectIds) {
    WhereClause filter = new WhereClause();
    if (projectIds != null) {
      // The addition keeps the database from preferring an index by project, which spans all time.
      filter.andIn("project_id + 0", projectIds);
    }
    return filter;
  }

  @Override
  public Optional<Status> lastStatus(long runId) {
    return database.read(
        session ->
            session.queryFirst(
                """
      WITH RECURSIVE series (status, retried_as) AS (
        SELECT status, retried_as FROM runs WHERE id = ?
        UNION ALL SELECT r.status, r.retried_as FROM series s JOIN runs r ON r.id = s.retried_as)
      SELECT status FROM series WHERE retried_as = -1""",
                row -> Status.valueOf(row.getString(1)),
                runId));
  }

  @Override
  public WorkTime workTime(long runId) {
    return database.read(session -> DurationQueries.workTime(session, runId));
  }

  @Override
  public List<JobDuration> jobDurations(long runId) {
    return database.read(session -> DurationQueries.jobDurations(session, runId));
  }

  @Override
  public Coverage coverage(long runId) {
    return database.read(session -> DurationQueries.coverage(session, runId));
  }

  @Override
  public long slotMillis(long runId) {
    return database.read(session -> DurationQueries.slotMillis(session, runId));
  }

  @Override
  public List<StatusCount> countByStatus(@Nullable Set<Long> projectIds, TimeBuckets buckets) {
    WhereClause filter =
        inProjects(projectIds)
            .and("submit_time >= ?", buckets.from())
            .and("submit_time < ?", buckets.until());
    return database.read(
        session ->
            session.list(
                "SELECT (submit_time - ?) / ?, status, count(*) FROM runs%s GROUP BY 1, 2 ORDER BY 1, 2"
                    .formatted(filter.sql()),
                row ->
                    new StatusCount(row.getInt(1), Status.valueOf(row.getString(2)), row.getInt(3)),
                Stream.concat(
                        Stream.of(buckets.from(), buckets.width()), Stream.of(filter.values()))
                    .toArray()));
  }

  @Override
  public void forEachSlotUse(long since, PeriodVisitor visitor) {
    database.read(
        session -> {
          DurationQueries.forEachSlotUse(session, since, visitor);
          return visitor;
        });
  }

  @Override
  public void forEachQueueWait(@Nullable Set<Long> projectIds, long since, PeriodVisitor visitor) {
    database.read(
        session -> {
          DurationQueries.forEachQueueWait(session, projectIds, since, visitor);
          return visitor;
        });
  }

  /** A tick whose run was repeated by a flow-level retry has the outcome of the last run. */
  @Override
  public List<TickGroup> tickGroups(long scheduleId, TimeBuckets buckets) {
    return database.read(
        session ->
            session.list(
                """
                WITH RECURSIVE series (time, state, id, status, start_time, end_time, retried_as) AS (
                  SELECT time, state, id, status, start_time, end_time, retried_as
                  FROM ticks LEFT JOIN runs ON id = run_id WHERE schedule_id = ? AND time >= ?
                  UNION ALL
                  SELECT time, state, r.id, r.status, r.start_time, r.end_time, r.retried_as
                  FROM series s JOIN runs r ON r.id = s.retried_as)
                SELECT state, status, (time - ?) / ?, count(*), min(time), max(time),
                  coalesce(max(id), -1), coalesce(max(start_time), -1), coalesce(max(end_time), -1)
                FROM series WHERE coalesce(retried_as, -1) = -1 GROUP BY 1, 2, 3 ORDER BY 5""",
                SqlRunHistory::tickGroup,
                scheduleId,
                buckets.from(),
                buckets.from(),
                buckets.width()));
  }

  private static TickGroup tickGroup(ResultSet row) throws SQLException {
    String status = row.getString(2);
    return new TickGroup(
        Tick.State.valueOf(row.getString(1)),
        status == null ? null : Status.valueOf(status),
        row.getInt(4),
        row.getLong(5),
        row.getLong(6),
        row.getLong(7),
        row.getLong(8),
        row.getLong(9));
  }

  @Override
  public List<Tick> skippedTicks(long scheduleId, long since, int limit) {
    return database.read(
        session ->
            TickTable.where(
                session,
                "schedule_id = ? AND time >= ? AND state = 'SKIPPED' ORDER BY time DESC LIMIT ?",
                scheduleId,
                since,
                limit));
  }
}
