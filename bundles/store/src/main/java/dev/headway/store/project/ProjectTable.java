package dev.headway.store.project;

import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectRules;
import dev.headway.store.database.SqlSession;
import dev.headway.store.json.StoredJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The rows of {@code projects}. */
public final class ProjectTable {
  public static final String LIVE = "live_name IS NOT NULL";
  static final String DELETED = "live_name IS NULL AND NOT is_purged";

  private ProjectTable() {}

  static List<Project> where(SqlSession session, String condition, Object... values)
      throws SQLException {
    return session.list(
        "SELECT id, name, description, version, modified_by, modified_time, created_time, live_name, rules, created_by FROM projects WHERE "
            + condition,
        ProjectTable::project,
        values);
  }

  static Optional<Project> live(SqlSession session, long id) throws SQLException {
    return where(session, "id = ? AND " + LIVE, id).stream().findFirst();
  }

  static String liveName(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  private static Project project(ResultSet row) throws SQLException {
    String rules = row.getString(9);
    return new Project(
        row.getLong(1),
        row.getString(2),
        row.getString(3),
        row.getInt(4),
        row.getString(5),
        row.getLong(6),
        row.getLong(7),
        row.getString(8) == null,
        rules == null
            ? ProjectRules.ownedBy(row.getString(10))
            : StoredJson.read(rules, ProjectRules.class));
  }
}
