package dev.headway.store.run;

import dev.headway.core.run.Occasion;
import dev.headway.core.run.Status;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.run.Lineage;
import dev.headway.internal.run.RunQuery;
import dev.headway.internal.store.RunRecord;
import dev.headway.store.database.SqlSession;
import dev.headway.store.database.WhereClause;
import dev.headway.store.json.StoredJson;
import dev.headway.store.secret.EncryptedColumn;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The rows of {@code runs}. */
public final class RunTable {
  public static final String OCCASION =
      "source, origin_id, logical_time, interval_start, interval_end, zone";
  private static final String SELECT =
      """
      SELECT id, submit_time, uuid, project_id, version, flow, submit_user, options,
        follows, root, parent, retry,
        status, start_time, end_time, update_time, reason, worker, log_length, retried_as, breaches,
             first_version, directory_since, %s, caller, caller_job
      FROM runs"""
          .formatted(OCCASION);

  private RunTable() {}

  /** Stores a run's submission. {@link #update} then stores its progress. */
  public static void insert(SqlSession session, RunRecord run) throws SQLException {
    RunRecord.Submission submission = run.submission();
    Lineage lineage = submission.lineage();
    Occasion occasion = submission.occasion();
    session.update(
        "INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'PREPARING', -1, -1, -1, NULL, NULL, 0, ?, ?, ?, ?, -1, ?, ?, ?, ?, ?, ?, '', 0, -1, 0, ?, ?)",
        run.id(),
        submission.uuid(),
        submission.projectId(),
        submission.version(),
        submission.flow(),
        submission.user(),
        submission.key().submitTime(),
        EncryptedColumn.OPTIONS.encrypt(
            session, submission.projectId(), StoredJson.write(submission.options())),
        lineage.follows(),
        lineage.root(),
        lineage.parent(),
        lineage.retry(),
        occasion.source().name(),
        occasion.originId(),
        occasion.logicalTime(),
        occasion.intervalStart(),
        occasion.intervalEnd(),
        occasion.zone(),
        lineage.caller(),
        lineage.callerJob());
  }

  public static void update(SqlSession session, RunRecord run) throws SQLException {
    RunRecord.Progress progress = run.progress();
    session.defer(
        """
        UPDATE runs SET start_time = ?, update_time = ?, reason = ?, worker = ?, log_length = ?,
          retried_as = ?, breaches = ?, directory_since = ? WHERE id = ?""",
        progress.startTime(),
        progress.updateTime(),
        progress.reason(),
        progress.worker(),
        progress.logLength(),
        progress.retriedAs(),
        String.join(" ", progress.breaches()),
        progress.directorySince(),
        run.id());
    if (run.submission().hasMoved()) {
      session.defer(
          "UPDATE runs SET version = ?, first_version = ? WHERE id = ? AND version <> ?",
          run.submission().version(),
          run.submission().firstVersion(),
          run.id(),
          run.submission().version());
    }
    // This is a separate, conditional statement because SQLite rewrites every index on an assigned
    // column, even if the value is unchanged.
    session.defer(
        "UPDATE runs SET status = ?, end_time = ? WHERE id = ? AND (status <> ? OR end_time <> ?)",
        progress.status().name(),
        progress.endTime(),
        run.id(),
        progress.status().name(),
        progress.endTime());
  }

  static List<Long> unfinished(SqlSession session) throws SQLException {
    return session.list(
        "SELECT id FROM runs WHERE end_time = -1 ORDER BY id", row -> row.getLong(1));
  }

  public static Optional<RunRecord> find(SqlSession session, long id) throws SQLException {
    return session.queryFirst(SELECT + " WHERE id = ?", row -> run(session, row), id);
  }

  static List<RunRecord> list(SqlSession session, RunQuery query, int skip, int limit)
      throws SQLException {
    if (query.statuses().size() < 2) {
      return newest(session, filter(session, query, query.statuses()), skip, limit);
    }
    // Query each status separately: no index orders the runs of several statuses, so the database
    // would scan all runs.
    List<RunRecord> runs = new ArrayList<>();
    for (Status status : query.statuses()) {
      runs.addAll(newest(session, filter(session, query, Set.of(status)), 0, (long) skip + limit));
    }
    return runs.stream()
        .sorted(Comparator.comparingLong(RunRecord::id).reversed())
        .skip(skip)
        .limit(limit)
        .toList();
  }

  private static List<RunRecord> newest(
      SqlSession session, WhereClause filter, int skip, long limit) throws SQLException {
    return session.list(
        SELECT + filter.sql() + " ORDER BY id DESC LIMIT ? OFFSET ?",
        row -> run(session, row),
        filter.values(limit, skip));
  }

  static long count(SqlSession session, RunQuery query) throws SQLException {
    WhereClause filter = filter(session, query, query.statuses());
    return session.queryLong("SELECT count(*) FROM runs" + filter.sql(), filter.values());
  }

  /**
   * Builds the filter. Run ids increase with time, so time bounds are converted to id bounds, which
   * every index can use.
   */
  private static WhereClause filter(SqlSession session, RunQuery query, Set<Status> statuses)
      throws SQLException {
    RunQuery.Period period = query.period();
    WhereClause filter =
        new WhereClause()
            .and(
                "id < ?",
                Math.min(
                    query.before(),
                    period.until() < 0 ? Long.MAX_VALUE : firstAt(session, period.until())));
    if (period.from() >= 0) {
      filter.and("id >= ?", firstAt(session, period.from()));
    }
    if (period.activeFrom() >= 0) {
      filter.and("id >= ?", firstActive(session, period.activeFrom()));
      filter.and("(end_time + 0 = -1 OR end_time + 0 >= ?)", period.activeFrom());
    }
    if (query.backfill() >= 0) {
      filter.and("source = 'BACKFILL' AND retried_as = -1 AND origin_id = ?", query.backfill());
    }
    Optional.ofNullable(query.projectIds()).ifPresent(ids -> filter.andIn("project_id", ids));
    if (!query.flows().isEmpty()) {
      filter.andIn("flow", query.flows());
    }
    if (!query.users().isEmpty()) {
      filter.andIn("submit_user", query.users());
    }
    if (!statuses.isEmpty()) {
      filter.andIn("status", statuses.stream().map(Status::name).toList());
    }
    return filter;
  }

  /** The additions keep the database from scanning the runs in the order of their ids. */
  private static long firstActive(SqlSession session, long time) throws SQLException {
    return session.queryLong(
        """
      SELECT coalesce(min(id), ?) FROM (SELECT min(id + 0) AS id FROM runs WHERE end_time >= 0 AND end_time >= ?
        UNION ALL SELECT min(id + 0) FROM runs WHERE end_time = -1) firsts""",
        Long.MAX_VALUE,
        time);
  }

  private static long firstAt(SqlSession session, long time) throws SQLException {
    return session
        .queryFirst(
            "SELECT id FROM runs WHERE submit_time >= ? ORDER BY submit_time, id LIMIT 1",
            row -> row.getLong(1),
            time)
        .orElse(Long.MAX_VALUE);
  }

  private static RunRecord run(SqlSession session, ResultSet row) throws SQLException {
    return new RunRecord(
        new RunRecord.Submission(
            new RunKey(row.getLong(1), row.getLong(2)),
            row.getString(3),
            row.getLong(4),
            row.getInt(5),
            row.getInt(22) > 0 ? row.getInt(22) : row.getInt(5),
            row.getString(6),
            row.getString(7),
            StoredJson.options(
                EncryptedColumn.OPTIONS.decrypt(session, row.getLong(4), row.getString(8))),
            new Lineage(
                row.getLong(9),
                row.getLong(10),
                row.getLong(11),
                row.getInt(12),
                row.getLong(30),
                row.getString(31)),
            occasion(row, 24)),
        new RunRecord.Progress(
            Status.valueOf(row.getString(13)),
            row.getLong(14),
            row.getLong(15),
            row.getLong(16),
            row.getString(17),
            row.getString(18),
            row.getLong(23),
            row.getLong(19),
            row.getLong(20),
            row.getString(21).isEmpty() ? Set.of() : Set.of(row.getString(21).split(" "))));
  }

  public static Occasion occasion(ResultSet row, int first) throws SQLException {
    return new Occasion(
        Occasion.Source.valueOf(row.getString(first)),
        row.getLong(first + 1),
        row.getLong(first + 2),
        row.getLong(first + 3),
        row.getLong(first + 4),
        row.getString(first + 5));
  }
}
