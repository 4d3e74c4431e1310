package dev.headway.jobtracker;

import dev.headway.core.RefusedException;
import dev.headway.internal.cluster.ClusterProtocol;
import dev.headway.jobtracker.state.TrackerState;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the last snapshot of the cluster, and has the JobTracker's thread take a new one on demand.
 */
final class SnapshotCache {
  /**
   * How long a snapshot is used for each worker and run in it. That is many times what each costs,
   * so a large site spends little on snapshots, and a small one always gets a new one.
   */
  private static final long REUSE_NANOS_PER_ITEM = 500_000;

  private static final long MAX_WAIT_NANOS = Duration.ofSeconds(1).toNanos();

  private record Taken(ClusterProtocol.Snapshot snapshot, long expiry) {}

  private record Refresh(CompletableFuture<Taken> result, long deadline) {}

  private final EventLoop loop;
  private volatile @Nullable Taken last;
  private @Nullable Refresh refresh;

  SnapshotCache(EventLoop loop) {
    this.loop = loop;
  }

  ClusterProtocol.Snapshot get() {
    Taken known = last;
    if (known != null && System.nanoTime() - known.expiry() < 0) {
      return known.snapshot();
    }
    Refresh pending = refresh();
    try {
      return pending
          .result()
          .get(pending.deadline() - System.nanoTime(), TimeUnit.NANOSECONDS)
          .snapshot();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      // The last snapshot is the best that is known.
    }
    if (known == null) {
      throw RefusedException.unavailable("The JobTracker does not answer.", null);
    }
    return known.snapshot();
  }

  private synchronized Refresh refresh() {
    if (refresh == null || refresh.result().isDone()) {
      // A snapshot that comes too late for this caller still serves the next.
      refresh =
          new Refresh(
              loop.send(SnapshotCache::take).thenApply(taken -> last = taken),
              System.nanoTime() + MAX_WAIT_NANOS);
    }
    return refresh;
  }

  private static Taken take(TrackerState state) {
    ClusterProtocol.Snapshot snapshot =
        new ClusterProtocol.Snapshot(state.workers(), state.load(), state.rules());
    long items = (long) snapshot.workers().size() + snapshot.load().runs();
    return new Taken(
        snapshot, System.nanoTime() + Math.min(MAX_WAIT_NANOS, REUSE_NANOS_PER_ITEM * items));
  }
}
