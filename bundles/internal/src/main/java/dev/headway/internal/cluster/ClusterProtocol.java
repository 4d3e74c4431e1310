package dev.headway.internal.cluster;

import dev.headway.core.cluster.ClusterRules;
import dev.headway.internal.run.WorkerView;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.osgi.annotation.versioning.ProviderType;

/** The JobTracker's administrative operations. The caller must check that the user is an admin. */
@ProviderType
public interface ClusterProtocol {
  /** How many jobs wait for a slot, and how many have one. */
  record Usage(int waiting, int running) {
    public static final Usage NONE = new Usage(0, 0);

    public Usage plus(Usage other) {
      return new Usage(waiting + other.waiting, running + other.running);
    }
  }

  /** The current load of the cluster. Queues and pools with no jobs are omitted. */
  record Load(
      int runs,
      Set<String> workers,
      Map<String, Usage> queues,
      Map<String, Usage> pools,
      List<Long> quarantined) {}

  ClusterRules rules();

  /** Changes the cluster's rules. The change is stored and in effect when this returns. */
  void change(UnaryOperator<ClusterRules> change);

  /** Stores a job-type bundle and makes every worker install it, now or at its next heartbeat. */
  void install(Path jar);

  /** Returns the symbolic name of a bundle's jar. Refuses a jar that could not be installed. */
  String bundleNameOf(Path jar);

  Load load();

  /** The workers, the load and the rules at one moment. */
  record Snapshot(List<WorkerView> workers, Load load, ClusterRules rules) {}

  /**
   * Returns a recent snapshot, for monitoring. However often it is called, it takes little of the
   * JobTracker's time, and it answers within a second even if the JobTracker is stuck.
   */
  Snapshot snapshot();

  /** Takes a decommissioned worker off the list of workers. It stays decommissioned. */
  void removeWorker(String id);

  /**
   * Sets the hold after a restore. An empty value ends it, so that jobs start again. The change is
   * stored and in effect when this returns.
   */
  void setHold(Optional<RestoreHold> hold);

  /**
   * Returns the reason why uploads and new runs are refused, if the store's disk is nearly full.
   */
  Optional<String> diskShortage();
}
