package dev.headway.jobtracker.view;

import dev.headway.core.RefusedException;
import dev.headway.core.run.Status;
import dev.headway.internal.run.RunView;
import dev.headway.internal.store.RunRecord;
import dev.headway.internal.store.RunStore;
import dev.headway.internal.store.StoredRun;
import dev.headway.jobtracker.graph.RunGraph;
import dev.headway.jobtracker.run.LiveRuns;
import dev.headway.jobtracker.run.RunPolicy;
import dev.headway.jobtracker.state.WaitSnapshot;
import java.time.Clock;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Builds the views of runs for clients. It reads the store and not the JobTracker's memory, so a
 * client sees only committed state, and a large view delays no job.
 */
public final class RunViews {
  private static final long ALL_CHANGES = -1;

  private final RunStore store;
  private final Function<RunRecord.Submission, RunGraph> graphs;
  private final LongFunction<WaitSnapshot> waits;
  private final Clock clock;

  public RunViews(
      RunStore store,
      Function<RunRecord.Submission, RunGraph> graphs,
      LongFunction<WaitSnapshot> waits,
      Clock clock) {
    this.store = store;
    this.graphs = graphs;
    this.waits = waits;
    this.clock = clock;
  }

  public RunView fullView(long runId) {
    return changes(runId, ALL_CHANGES);
  }

  public RunView changes(long runId, long since) {
    StoredRun stored = load(runId, since);
    RunGraph graph = graphs.apply(stored.run().submission());
    if (since > ALL_CHANGES && !isEnough(stored, graph)) {
      stored = load(runId, ALL_CHANGES);
    }
    boolean live = !stored.run().progress().status().isFinal();
    RunSnapshot snapshot = new RunSnapshot(stored, graph);
    WaitReasons reasons =
        new WaitReasons(snapshot, live ? waitsIfKnown(runId) : null, clock.millis());
    return new RunView(
        stored.run().summary(),
        graph.version(),
        RunPolicy.of(stored.run().submission().options(), graph).retry(),
        graph.settings(),
        new NodeViews(snapshot, reasons, since).top());
  }

  /**
   * Returns whether the changed rows suffice to build the view. They do not say why a run has not
   * started, what a reset node waits for, or what state the enclosing flows are in.
   */
  private static boolean isEnough(StoredRun changes, RunGraph graph) {
    return changes.run().progress().status() != Status.PREPARING
        && changes.jobs().stream()
            .noneMatch(job -> job.status() == Status.READY || job.status() == Status.DISABLED)
        && changes.jobs().stream()
            .flatMap(job -> graph.at(job.job()).stream())
            .allMatch(node -> node.isTop() || node.flow().isTop());
  }

  private StoredRun load(long runId, long since) {
    return store.load(runId, since).orElseThrow(() -> LiveRuns.noSuchRun(runId));
  }

  /**
   * Returns null if the JobTracker cannot be asked. A store that cannot be written can often still
   * be read, and runs should then still be shown.
   */
  private @Nullable WaitSnapshot waitsIfKnown(long runId) {
    try {
      return waits.apply(runId);
    } catch (RefusedException e) {
      return null;
    }
  }
}
