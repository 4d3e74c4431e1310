package dev.headway.store.site;

import dev.headway.internal.store.AuditLog;
import dev.headway.store.database.AuditTable;
import dev.headway.store.database.Database;
import dev.headway.store.database.WhereClause;
import java.util.List;
import java.util.OptionalLong;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Keeps the audit log in the database. */
@Component(immediate = true)
public final class SqlAuditLog implements AuditLog {
  private final Database database;

  @Activate
  public SqlAuditLog(@Reference Database database) {
    this.database = database;
  }

  @Override
  public void add(long time, String user, long projectId, String type, String message) {
    database.write(
        session -> AuditTable.insert(session, Entry.of(time, user, projectId, type, message)));
  }

  @Override
  public List<Entry> list(OptionalLong projectId, long before, int skip, int limit) {
    WhereClause filter = new WhereClause().and("id < ?", before);
    projectId.ifPresent(id -> filter.and("project_id = ?", id));
    return database.read(
        session ->
            session.list(
                "SELECT id, time, user_name, project_id, type, message FROM audit"
                    + filter.sql()
                    + " ORDER BY id DESC LIMIT ? OFFSET ?",
                row ->
                    new Entry(
                        row.getLong(1),
                        row.getLong(2),
                        row.getString(3),
                        row.getLong(4),
                        row.getString(5),
                        row.getString(6)),
                filter.values(limit, skip)));
  }
}
