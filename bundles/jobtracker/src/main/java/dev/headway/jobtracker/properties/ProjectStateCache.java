package dev.headway.jobtracker.properties;

import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.ProjectVersion;
import dev.headway.core.user.Right;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectRules;
import dev.headway.internal.project.Secret;
import dev.headway.internal.store.ConnectionStore;
import dev.headway.internal.store.ProjectStore;
import dev.headway.internal.store.SecretStore;
import dev.headway.internal.user.KnownUsers;
import dev.headway.jobtracker.graph.Node;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/**
 * Caches what can change in a project between uploads: its rules, its secrets, its connections and
 * its job overrides. Every launch needs them, so they stay in memory until the code that changes
 * them calls {@link #invalidate}.
 */
@Component(service = ProjectStateCache.class)
public final class ProjectStateCache {
  /** The rules of a project that has been purged. */
  private static final ProjectRules NO_RULES =
      new ProjectRules(Map.of(), Map.of(), Set.of(), Map.of(), false);

  private record Entry(
      ProjectRules rules,
      boolean isDeleted,
      Map<String, String> secrets,
      Set<String> secretSetters,
      Map<String, ConnectionSettings> connections,
      int latest,
      Map<Integer, Overrides> overridesByVersion) {}

  /** The overrides of one version. Its definition is loaded only if it has any overrides. */
  private record Overrides(
      Map<Integer, Map<String, String>> byNode,
      Set<String> authors,
      ProjectDefinition definition) {}

  private final ProjectStore projects;
  private final SecretStore secrets;
  private final ConnectionStore connections;
  private final Map<Long, Entry> entries = new ConcurrentHashMap<>();

  private volatile @Nullable KnownUsers users;

  @Activate
  public ProjectStateCache(
      @Reference ProjectStore projects,
      @Reference SecretStore secrets,
      @Reference ConnectionStore connections) {
    this.connections = connections;
    this.projects = projects;
    this.secrets = secrets;
  }

  /**
   * Invalidates a project's entry. Call this after the change is stored. It waits for a load that
   * is in progress, so that the load cannot put stale data back.
   */
  public void invalidate(long projectId) {
    entries.remove(projectId);
  }

  public void invalidateAll() {
    entries.clear();
  }

  /** Sets the user lookup, which is available only once the server's APIs have started. */
  @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
  public void setUsers(KnownUsers known) {
    users = known;
  }

  public void unsetUsers(KnownUsers known) {
    users = null;
  }

  /**
   * Returns whether the user is an admin. This may block on a user directory, and throws if the
   * directory does not answer.
   */
  public boolean isAdmin(String name) {
    return users()
        .flatMap(known -> known.find(name))
        .filter(user -> user.has(Right.ADMIN))
        .isPresent();
  }

  /** Returns the user lookup. Empty in a local run, and until the server's APIs have started. */
  public Optional<KnownUsers> users() {
    return Optional.ofNullable(users);
  }

  public boolean isTrusted(long projectId) {
    return entry(projectId).rules().isTrusted();
  }

  public Set<String> secretSetters(long projectId) {
    return entry(projectId).secretSetters();
  }

  /**
   * Returns the users who have decided what a run does, each with a phrase that says how and
   * follows "who".
   */
  public Map<String, String> contributors(ProjectVersion version, String runUser) {
    Map<String, String> contributions = new LinkedHashMap<>();
    contributions.put(version.uploadedBy(), "uploaded the project");
    contributions.putIfAbsent(runUser, "started the run");
    overrideAuthors(version)
        .forEach(user -> contributions.putIfAbsent(user, "overrode a job's properties"));
    return contributions;
  }

  /**
   * Returns the authors of the overrides that can apply to a run of this version: those of the
   * version itself and those of the latest version.
   */
  public Set<String> overrideAuthors(ProjectVersion version) {
    long id = version.projectId();
    Set<String> authors = new TreeSet<>(overrides(id, version.version()).authors());
    authors.addAll(overrides(id, latestVersion(id)).authors());
    return authors;
  }

  public Set<String> proxyUsers(long projectId) {
    return entry(projectId).rules().proxyUsers();
  }

  /** Returns the project's secret values, by name. */
  public Map<String, String> secrets(long projectId) {
    return entry(projectId).secrets();
  }

  /** Returns the connections that the project may use, by name. */
  public Map<String, ConnectionSettings> connections(long projectId) {
    return entry(projectId).connections();
  }

  public Optional<Map<String, String>> override(long projectId, int version, int node) {
    return Optional.ofNullable(overrides(projectId, version).byNode().get(node));
  }

  /**
   * Returns the override that the latest version has for the node with the same flow, name and
   * type.
   */
  public Optional<Map<String, String>> latestOverride(long projectId, Node node) {
    Overrides latest = overrides(projectId, entry(projectId).latest());
    FlowDefinition flow = latest.definition().flows().get(node.flow().flowId());
    for (Map.Entry<Integer, Map<String, String>> override : latest.byNode().entrySet()) {
      NodeDefinition other = latest.definition().nodes().get(override.getKey());
      if (flow != null
          && other.name().equals(node.name())
          && other.type().equals(node.definition().type())
          && Arrays.binarySearch(latest.definition().members(flow), override.getKey()) >= 0) {
        return Optional.of(override.getValue());
      }
    }
    return Optional.empty();
  }

  /** The number of the project's latest version. */
  public int latestVersion(long projectId) {
    return entry(projectId).latest();
  }

  /** The nodes of a version that have an override. */
  public List<NodeDefinition> overridden(long projectId, int version) {
    Overrides overrides = overrides(projectId, version);
    return overrides.byNode().keySet().stream()
        .sorted()
        .map(overrides.definition().nodes()::get)
        .toList();
  }

  private Overrides overrides(long projectId, int version) {
    return entry(projectId)
        .overridesByVersion()
        .computeIfAbsent(
            version,
            key -> {
              Map<Integer, Map<String, String>> byNode = projects.overrides(projectId, version);
              return new Overrides(
                  byNode,
                  byNode.isEmpty() ? Set.of() : projects.overriders(projectId, version),
                  byNode.isEmpty()
                      ? ProjectDefinition.EMPTY
                      : projects.definition(projectId, version));
            });
  }

  /**
   * Returns why the flow may not start (it is locked, or its project is deleted), or empty if it
   * may.
   */
  public Optional<String> blockReason(ProjectVersion project, String flow) {
    Entry entry = entry(project.projectId());
    return entry.isDeleted()
        ? Optional.of("Project %s has been deleted.".formatted(project.projectName()))
        : Optional.ofNullable(entry.rules().locks().get(flow))
            .map(
                message ->
                    "Flow %s of project %s is locked. %s"
                        .formatted(flow, project.projectName(), message)
                        .strip());
  }

  private Entry entry(long projectId) {
    return entries.computeIfAbsent(
        projectId,
        id -> {
          Optional<Project> project = projects.find(id);
          return new Entry(
              project.map(Project::rules).orElse(NO_RULES),
              project.map(Project::isDeleted).orElse(true),
              secrets.values(id),
              secrets.list(id).stream().map(Secret::setBy).collect(Collectors.toSet()),
              connections.usableBy(id),
              project.map(Project::version).orElse(0),
              new ConcurrentHashMap<>());
        });
  }
}
