package dev.headway.internal.cluster;

import dev.headway.core.cluster.ClusterRules;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.osgi.annotation.versioning.ProviderType;

/**
 * What an admin may ask of the JobTracker. Checking that the caller is one is the caller's work.
 */
@ProviderType
public interface ClusterProtocol {
  /** How many jobs wait for a slot, and how many have one. */
  record Usage(int waiting, int running) {
    public static final Usage NONE = new Usage(0, 0);

    public Usage plus(Usage other) {
      return new Usage(waiting + other.waiting, running + other.running);
    }
  }

  /** What is going on at this moment. Queues and pools with nothing in them are left out. */
  record Load(
      int runs,
      Set<String> workers,
      Map<String, Usage> queues,
      Map<String, Usage> pools,
      List<Long> quarantined) {}

  ClusterRules rules();

  /** The change is on disk, and in force, when this returns. */
  void change(UnaryOperator<ClusterRules> change);

  /** Keeps a job-type bundle and has every worker install it, now or when it next reports. */
  void install(Path jar);

  /** The symbolic name of a jar. Refuses one that could not be installed. */
  String nameOf(Path jar);

  Load load();

  /**
   * With none, a restored server starts jobs again. It is on disk, and in force, when this returns.
   */
  void setHold(Optional<RestoreHold> hold);

  /** Why no upload or new run is taken, if the store's disk is nearly full. */
  Optional<String> shortage();
}
