package dev.headway.jobtracker.catalog;

import dev.headway.core.store.JobRecord;
import dev.headway.core.store.RunRecord;
import dev.headway.core.store.RunStore;
import dev.headway.core.store.StoredRun;
import dev.headway.jobtracker.graph.RunGraph;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the graph of a stored run. */
public final class RunGraphs implements Function<RunRecord.Submission, RunGraph> {
  private final Versions versions;
  private final RunStore store;

  /** Whoever follows a run asks for its graph again and again. */
  private volatile @Nullable Moved last;

  private record Moved(RunRecord.Submission run, RunGraph graph) {}

  public RunGraphs(Versions versions, RunStore store) {
    this.versions = versions;
    this.store = store;
  }

  @Override
  public RunGraph apply(RunRecord.Submission run) {
    if (!run.hasMoved()) {
      return versions.graph(run);
    }
    Moved known = last;
    if (known == null || !known.run().equals(run)) {
      List<JobRecord> records =
          store.load(run.key().id(), -1).map(StoredRun::jobs).orElse(List.of());
      known = new Moved(run, versions.graph(run).forMovedRun(versions.first(run), records));
      last = known;
    }
    return known.graph();
  }
}
