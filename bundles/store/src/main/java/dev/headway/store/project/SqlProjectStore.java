package dev.headway.store.project;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.ProjectVersion;
import dev.headway.internal.project.NewVersion;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectRules;
import dev.headway.internal.store.ProjectStore;
import dev.headway.store.blob.BlobStore;
import dev.headway.store.database.Database;
import dev.headway.store.json.StoredJson;
import dev.headway.store.secret.EncryptedColumn;
import dev.headway.store.site.RestoredStore;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Keeps projects in the database and their zips beside it. */
@Component(immediate = true)
public final class SqlProjectStore implements ProjectStore {

  private final Database database;
  private final BlobStore archives;

  @Activate
  public SqlProjectStore(
      @Reference Database database, @Reference(target = Settings.TRACKER) Settings settings)
      throws IOException {
    this.database = database;
    this.archives = database.archives();
    archives.deleteTempFiles();
  }

  @Override
  public Optional<Project> create(String name, String description, String user, long time) {
    return database.writeAudited(
        session -> {
          long id =
              Math.max(
                      session.queryLong("SELECT max(id) FROM projects"),
                      RestoredStore.counter(session, RestoredStore.ID_FLOOR))
                  + 1;
          session.update(
              "INSERT INTO projects VALUES (?, ?, ?, ?, 0, ?, ?, ?, ?, NULL, FALSE, 0) ON CONFLICT (live_name) DO NOTHING",
              id,
              name,
              ProjectTable.liveName(name),
              description,
              user,
              time,
              user,
              time);
          return ProjectTable.live(session, id);
        },
        made -> made.map(Project::id));
  }

  @Override
  public Optional<Project> find(String name) {
    return where("live_name = ?", ProjectTable.liveName(name)).stream().findFirst();
  }

  @Override
  public Optional<Project> find(long id) {
    return where("id = ? AND NOT is_purged", id).stream().findFirst();
  }

  @Override
  public List<Project> list() {
    return where(ProjectTable.LIVE + " ORDER BY live_name");
  }

  @Override
  public List<Project> listDeleted() {
    return where(ProjectTable.DELETED + " ORDER BY id");
  }

  private List<Project> where(String condition, Object... values) {
    return database.read(session -> ProjectTable.where(session, condition, values));
  }

  @Override
  public Optional<Project> describe(long projectId, String description, String user, long time) {
    return database.writeAudited(
        session -> {
          session.update(
              "UPDATE projects SET description = ?, modified_by = ?, modified_time = ? WHERE id = ? AND "
                  + ProjectTable.LIVE,
              description,
              user,
              time,
              projectId);
          return ProjectTable.live(session, projectId);
        },
        changed -> changed.map(Project::id));
  }

  @Override
  public Optional<Project> changeRules(long projectId, UnaryOperator<ProjectRules> change) {
    return database.writeAudited(
        session -> {
          Optional<Project> project = ProjectTable.live(session, projectId);
          if (project.isPresent()) {
            session.update(
                "UPDATE projects SET rules = ? WHERE id = ?",
                StoredJson.write(change.apply(project.get().rules())),
                projectId);
          }
          return ProjectTable.live(session, projectId);
        },
        changed -> changed.map(Project::id));
  }

  @Override
  public boolean purge(long projectId) {
    archives.purgeLock().writeLock().lock();
    try {
      Optional<List<String>> unused = ProjectPurge.purge(database, projectId);
      for (String hash : unused.orElse(List.of())) {
        archives.delete(hash);
      }
      return unused.isPresent();
    } catch (IOException e) {
      throw RefusedException.unavailable("Headway cannot delete an archive: " + e.getMessage(), e);
    } finally {
      archives.purgeLock().writeLock().unlock();
    }
  }

  @Override
  public void delete(long projectId) {
    database.writeAudited(
        session -> session.update("UPDATE projects SET live_name = NULL WHERE id = ?", projectId));
  }

  @Override
  public Optional<Project> addVersion(long projectId, NewVersion version, String user, long time) {
    database
        .shortage()
        .ifPresent(
            reason -> {
              throw RefusedException.unavailable(reason, null);
            });
    archives.purgeLock().readLock().lock();
    try {
      return addVersion(projectId, version, archives.store(version.archive()), user, time);
    } catch (IOException e) {
      throw RefusedException.unavailable("Headway cannot store the archive: " + e.getMessage(), e);
    } finally {
      archives.purgeLock().readLock().unlock();
    }
  }

  private Optional<Project> addVersion(
      long projectId, NewVersion version, String hash, String user, long time) {
    byte[] stored = StoredJson.compress(version.definition());
    ProjectVersion.Commit commit =
        requireNonNullElse(version.commit(), new ProjectVersion.Commit("", false));
    return database.writeAudited(
        session -> {
          session.update(
              """
          UPDATE projects SET version = version + 1, modified_by = ?, modified_time = ?
          WHERE id = ? AND live_name IS NOT NULL""",
              user,
              time,
              projectId);
          Optional<Project> project = ProjectTable.live(session, projectId);
          if (project.isPresent()) {
            session.update(
                "INSERT INTO project_versions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                projectId,
                project.get().version(),
                hash,
                user,
                time,
                stored,
                requireNonNullElse(version.environment(), ""),
                commit.id(),
                commit.isClean());
          }
          return project;
        },
        changed -> changed.map(project -> (long) project.version()));
  }

  @Override
  public ProjectVersion version(long projectId, int version) {
    return versions("project_id = ? AND v.version = ?", projectId, version).stream()
        .findFirst()
        .orElseThrow(() -> noSuchVersion(projectId, version));
  }

  @Override
  public List<ProjectVersion> versions(long projectId) {
    return versions("project_id = ? ORDER BY v.version DESC", projectId);
  }

  private List<ProjectVersion> versions(String condition, Object... values) {
    return database.read(
        session ->
            session.list(
                "SELECT id, name, v.version, archive_hash, uploaded_by, upload_time, environment, git_commit, is_git_clean FROM project_versions v JOIN projects ON id = project_id WHERE "
                    + condition,
                row ->
                    new ProjectVersion(
                        row.getLong(1),
                        row.getString(2),
                        row.getInt(3),
                        row.getString(4),
                        row.getString(5),
                        row.getLong(6),
                        row.getString(7).isEmpty() ? null : row.getString(7),
                        row.getString(8).isEmpty()
                            ? null
                            : new ProjectVersion.Commit(row.getString(8), row.getBoolean(9))),
                values));
  }

  @Override
  public ProjectDefinition definition(long projectId, int version) {
    return database
        .read(
            session ->
                session.queryFirst(
                    "SELECT definition FROM project_versions WHERE project_id = ? AND version = ?",
                    row -> row.getBytes(1),
                    projectId,
                    version))
        .map(bytes -> StoredJson.decompress(bytes, ProjectDefinition.class))
        .orElseThrow(() -> noSuchVersion(projectId, version));
  }

  @Override
  public Map<Integer, Map<String, String>> overrides(long projectId, int version) {
    return database.read(
        session -> {
          Map<Integer, Map<String, String>> byNode = new HashMap<>();
          session.forEach(
              "SELECT node, properties FROM overrides WHERE project_id = ? AND version = ?",
              row ->
                  byNode.put(
                      row.getInt(1),
                      StoredJson.textMap(
                          EncryptedColumn.OVERRIDE.decrypt(session, projectId, row.getString(2)))),
              projectId,
              version);
          return byNode;
        });
  }

  @Override
  public void override(
      long projectId,
      int version,
      int node,
      @Nullable Map<String, String> properties,
      String user) {
    database.writeAudited(
        session -> {
          session.update(
              "DELETE FROM overrides WHERE project_id = ? AND version = ? AND node = ?",
              projectId,
              version,
              node);
          return properties == null
              ? 0
              : session.update(
                  "INSERT INTO overrides (set_by, project_id, version, node, properties) VALUES (?, ?, ?, ?, ?)",
                  user,
                  projectId,
                  version,
                  node,
                  EncryptedColumn.OVERRIDE.encrypt(
                      session, projectId, StoredJson.write(new TreeMap<>(properties))));
        });
  }

  @Override
  public Set<String> overriders(long projectId, int version) {
    return database.read(
        session -> {
          Set<String> users = new HashSet<>();
          session.forEach(
              "SELECT set_by FROM overrides WHERE project_id = ? AND version = ?",
              row -> users.add(row.getString(1)),
              projectId,
              version);
          return users;
        });
  }

  private static RefusedException noSuchVersion(long projectId, int version) {
    return RefusedException.notFound("Project %d has no version %d.".formatted(projectId, version));
  }
}
