package dev.headway.core.scheduling;

import dev.headway.core.Settings;
import dev.headway.core.cluster.ClusterRules;
import java.util.function.Supplier;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A service that sets the order in which tasks get slots. One in a plug-in replaces Headway's own.
 */
@ConsumerType
public interface TaskScheduler {
  /** An empty queue. The JobTracker asks for one each time it rebuilds its state. */
  TaskQueue newQueue(Settings settings, Supplier<ClusterRules> rules);
}
