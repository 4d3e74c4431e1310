package dev.headway.scheduler;

import dev.headway.core.Settings;
import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.scheduling.TaskQueue;
import dev.headway.core.scheduling.TaskScheduler;
import java.util.function.Supplier;
import org.osgi.service.component.annotations.Component;

/**
 * Headway's built-in scheduler. Its service ranking is low, so that a plug-in's scheduler replaces
 * it without setting a ranking.
 */
@Component(property = "service.ranking:Integer=-100")
public final class FairScheduler implements TaskScheduler {
  @Override
  public TaskQueue newQueue(Settings settings, Supplier<ClusterRules> rules) {
    return new FairQueue(new SlotUsage(rules), new WorkerSelector(settings), settings.clock());
  }
}
