package dev.headway.testing.store;

import static java.util.Objects.requireNonNull;

import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.ProjectVersion;
import dev.headway.internal.project.NewVersion;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectRules;
import dev.headway.internal.store.ArchiveStore;
import dev.headway.internal.store.ProjectStore;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Keeps projects in memory. An archive is never read: its file name is used as its hash. */
public final class MemoryProjectStore implements ProjectStore, ArchiveStore {
  private record Key(long projectId, int version) {}

  private final Map<Long, Project> projects = new TreeMap<>();
  private final Map<Key, ProjectVersion> versions = new HashMap<>();
  private final Map<Key, ProjectDefinition> definitions = new HashMap<>();
  private final Map<Key, Map<Integer, Map<String, String>>> overrides = new HashMap<>();
  private final Map<Key, Map<Integer, String>> overriders = new HashMap<>();

  @Override
  public synchronized Optional<Project> create(
      String name, String description, String user, long time) {
    return find(name).isPresent()
        ? Optional.empty()
        : Optional.of(
            put(
                new Project(
                    projects.size() + 1,
                    name,
                    description,
                    0,
                    user,
                    time,
                    time,
                    false,
                    ProjectRules.ownedBy(user))));
  }

  private Project put(Project project) {
    projects.put(project.id(), project);
    return project;
  }

  private Optional<Project> change(
      long id, int uploads, boolean isDeleted, UnaryOperator<ProjectRules> rules) {
    return find(id)
        .filter(old -> !old.isDeleted())
        .map(
            old ->
                put(
                    new Project(
                        id,
                        old.name(),
                        old.description(),
                        old.version() + uploads,
                        old.modifiedBy(),
                        old.modifiedTime(),
                        old.createdTime(),
                        isDeleted,
                        rules.apply(old.rules()))));
  }

  @Override
  public synchronized Optional<Project> find(String name) {
    return list().stream().filter(project -> project.name().equalsIgnoreCase(name)).findFirst();
  }

  @Override
  public synchronized Optional<Project> find(long id) {
    return Optional.ofNullable(projects.get(id));
  }

  @Override
  public synchronized List<Project> list() {
    return projects.values().stream().filter(project -> !project.isDeleted()).toList();
  }

  @Override
  public synchronized Optional<Project> changeRules(
      long projectId, UnaryOperator<ProjectRules> change) {
    return change(projectId, 0, false, change);
  }

  @Override
  public synchronized void delete(long projectId) {
    change(projectId, 0, true, rules -> rules);
  }

  @Override
  public synchronized Optional<Project> addVersion(
      long projectId, NewVersion version, String user, long time) {
    Optional<Project> changed = change(projectId, 1, false, rules -> rules);
    changed.ifPresent(
        project -> {
          Key key = new Key(projectId, project.version());
          versions.put(
              key,
              new ProjectVersion(
                  projectId,
                  project.name(),
                  key.version(),
                  version.archive().getFileName().toString(),
                  user,
                  time,
                  version.environment(),
                  version.commit()));
          definitions.put(key, version.definition());
        });
    return changed;
  }

  @Override
  public synchronized ProjectVersion version(long projectId, int version) {
    return requireNonNull(versions.get(new Key(projectId, version)));
  }

  @Override
  public synchronized ProjectDefinition definition(long projectId, int version) {
    return requireNonNull(definitions.get(new Key(projectId, version)));
  }

  @Override
  public synchronized Map<Integer, Map<String, String>> overrides(long projectId, int version) {
    return Map.copyOf(overrides.getOrDefault(new Key(projectId, version), Map.of()));
  }

  @Override
  public synchronized void override(
      long projectId,
      int version,
      int node,
      @Nullable Map<String, String> properties,
      String user) {
    overriders
        .computeIfAbsent(new Key(projectId, version), key -> new HashMap<>())
        .compute(node, (key, old) -> properties == null ? null : user);
    overrides
        .computeIfAbsent(new Key(projectId, version), key -> new HashMap<>())
        .compute(node, (key, old) -> properties);
  }

  @Override
  public synchronized Set<String> overriders(long projectId, int version) {
    return Set.copyOf(overriders.getOrDefault(new Key(projectId, version), Map.of()).values());
  }

  // The catalog only delegates to the remaining methods, so they are tested on the real store.

  @Override
  public List<Project> listDeleted() {
    throw new UnsupportedOperationException();
  }

  @Override
  public Optional<Project> describe(long projectId, String description, String user, long time) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean purge(long projectId) {
    throw new UnsupportedOperationException();
  }

  @Override
  public List<ProjectVersion> versions(long projectId) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean hasJar(String sha1) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean putJar(String sha1, InputStream content) {
    throw new UnsupportedOperationException();
  }

  @Override
  public InputStream open(String archiveHash) {
    throw new UnsupportedOperationException();
  }

  @Override
  public String putParcel(InputStream zip, long time) {
    throw new UnsupportedOperationException("Parcels are tested on the real store.");
  }
}
