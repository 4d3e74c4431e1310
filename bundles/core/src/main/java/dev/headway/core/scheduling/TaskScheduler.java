package dev.headway.core.scheduling;

import dev.headway.core.Settings;
import dev.headway.core.cluster.ClusterRules;
import java.util.function.Supplier;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * An OSGi service that decides the order in which tasks get slots. A plug-in that registers this
 * service replaces Headway's built-in scheduler.
 */
@ConsumerType
public interface TaskScheduler {
  /**
   * Creates an empty queue. The JobTracker calls this each time it rebuilds its state, and then
   * adds the waiting tasks again.
   *
   * @param settings the server's settings
   * @param rules supplies the current queues and pools, which admins can change at any time
   */
  TaskQueue newQueue(Settings settings, Supplier<ClusterRules> rules);
}
