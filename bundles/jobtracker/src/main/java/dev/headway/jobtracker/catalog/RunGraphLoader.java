package dev.headway.jobtracker.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.headway.core.RefusedException;
import dev.headway.internal.store.RunRecord;
import dev.headway.internal.store.RunStore;
import dev.headway.internal.store.StoredRun;
import dev.headway.jobtracker.graph.Node;
import dev.headway.jobtracker.graph.RunGraph;
import java.util.List;
import java.util.function.Function;

/** Finds the graph of a stored run. */
public final class RunGraphLoader implements Function<RunRecord.Submission, RunGraph> {
  private final VersionCache versions;
  private final RunStore store;

  /**
   * The graphs of runs that have moved to a newer project version. They are cached because a client
   * that polls a run asks for its graph repeatedly.
   */
  private final Cache<RunRecord.Submission, RunGraph> movedRunGraphs =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(2).build();

  public RunGraphLoader(VersionCache versions, RunStore store) {
    this.versions = versions;
    this.store = store;
  }

  @Override
  public RunGraph apply(RunRecord.Submission run) {
    if (!run.hasMoved()) {
      return versions.graph(run);
    }
    return movedRunGraphs.get(
        run,
        any ->
            versions
                .graph(run)
                .forMovedRun(
                    versions.firstVersion(run),
                    store.load(run.key().id(), -1).map(StoredRun::jobs).orElse(List.of())));
  }

  /** Returns the run's node with this nested id, or refuses the request if there is none. */
  public Node node(RunRecord.Submission run, String nestedId) {
    return apply(run)
        .find(nestedId)
        .orElseThrow(
            () ->
                RefusedException.notFound(
                    "Run %d has no job named '%s'.".formatted(run.key().id(), nestedId)));
  }
}
