package dev.headway.jobtracker.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.headway.core.RefusedException;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.ProjectVersion;
import dev.headway.internal.project.ConditionParser;
import dev.headway.internal.project.Project;
import dev.headway.internal.store.ProjectStore;
import dev.headway.internal.store.RunRecord;
import dev.headway.jobtracker.graph.RunGraph;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Caches the definitions and graphs of recently used project versions. */
@Component(service = VersionCache.class)
public final class VersionCache {
  private static final long HEAP = Runtime.getRuntime().maxMemory();

  private static final long MAX_BYTES = Math.min(100 << 20, HEAP / 5);

  /**
   * The heap needed for one node of a live run, including headroom for the garbage collector and
   * for other runs.
   */
  private static final int BYTES_OF_LIVE_NODE = 2048;

  private record Key(long projectId, int version) {}

  private record Entry(
      ProjectVersion version,
      ProjectDefinition definition,
      long definitionBytes,
      Map<String, RunGraph> graphs) {
    long bytes() {
      return definitionBytes
          + graphs.values().stream().mapToLong(graph -> 200L * graph.nodes().size()).sum();
    }
  }

  private final ProjectStore store;
  private final ConditionParser conditions;

  /**
   * An entry's weight is capped at the cache's size, so that an oversized version is still cached.
   */
  private final Cache<Key, Entry> entries =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_BYTES)
          .weigher((Key key, Entry entry) -> (int) Math.min(MAX_BYTES, entry.bytes()))
          .build();

  /** Caffeine may evict a new entry in favour of popular ones, but a run needs it again at once. */
  private volatile Map.@Nullable Entry<Key, Entry> newest;

  @Activate
  public VersionCache(@Reference ProjectStore store, @Reference ConditionParser conditions) {
    this.store = store;
    this.conditions = conditions;
  }

  /** Returns the graph of a flow in a project's latest version. */
  public RunGraph graph(Project project, String flow) {
    if (project.version() == 0) {
      throw RefusedException.notFound(
          "Project %s has no flows: nothing has been uploaded to it.".formatted(project.name()));
    }
    return graph(new Key(project.id(), project.version()), flow, HEAP / BYTES_OF_LIVE_NODE);
  }

  ProjectVersion firstVersion(RunRecord.Submission run) {
    return store.version(run.projectId(), run.firstVersion());
  }

  /** Returns the graph of a run's flow, in the project version that the run currently uses. */
  RunGraph graph(RunRecord.Submission run) {
    return graph(new Key(run.projectId(), run.version()), run.flow(), Long.MAX_VALUE);
  }

  ProjectDefinition definition(Project project) {
    return project.version() == 0
        ? ProjectDefinition.EMPTY
        : entry(new Key(project.id(), project.version())).definition();
  }

  /** Caches a definition that has just been uploaded, so that it need not be read back. */
  void put(Project project, ProjectDefinition definition) {
    add(new Key(project.id(), project.version()), definition);
  }

  private RunGraph graph(Key key, String name, long maxNodes) {
    Entry entry = entry(key);
    FlowDefinition flow =
        entry
            .definition()
            .runnableFlow(name)
            .orElseThrow(
                () ->
                    RefusedException.notFound(
                        "Project %s has no flow named '%s'."
                            .formatted(entry.version().projectName(), name)));
    RunGraph graph = entry.graphs().get(name);
    if (graph == null) {
      graph =
          entry
              .graphs()
              .computeIfAbsent(
                  name,
                  unused ->
                      new RunGraph(
                          entry.version(), entry.definition(), flow, conditions, maxNodes));
      // The entry has grown, and putting it again updates its weight.
      entries.put(key, entry);
    }
    return graph;
  }

  private static long estimateBytes(ProjectDefinition definition) {
    long ofProperties =
        Stream.of(
                definition.nodes().stream().map(NodeDefinition::properties),
                definition.flows().values().stream().map(FlowDefinition::config),
                definition.directories().values().stream())
            .flatMap(maps -> maps)
            .flatMap(properties -> properties.values().stream())
            .mapToLong(property -> 200 + property.value().length())
            .sum();
    return 5000 + 400L * definition.nodes().size() + ofProperties;
  }

  private Entry entry(Key key) {
    Entry known = entries.getIfPresent(key);
    if (known != null) {
      return known;
    }
    Map.Entry<Key, Entry> last = newest;
    return last != null && last.getKey().equals(key)
        ? last.getValue()
        : add(key, store.definition(key.projectId(), key.version()));
  }

  private Entry add(Key key, ProjectDefinition definition) {
    Entry entry =
        new Entry(
            store.version(key.projectId(), key.version()),
            definition,
            estimateBytes(definition),
            new ConcurrentHashMap<>());
    entries.put(key, entry);
    newest = Map.entry(key, entry);
    return entry;
  }
}
