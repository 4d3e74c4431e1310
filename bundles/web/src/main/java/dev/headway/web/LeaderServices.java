package dev.headway.web;

import dev.headway.core.Settings;
import dev.headway.internal.cluster.ClusterProtocol;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * Exists while this server leads. It waits for the last of the leader's roles, so that by then
 * every route group has been registered.
 */
@Component(immediate = true, service = LeaderServices.class)
public final class LeaderServices {
  final JobSubmissionProtocol tracker;
  final ClusterProtocol cluster;

  @Activate
  public LeaderServices(
      @Reference(target = Settings.TICKS) Settings settings,
      @Reference JobSubmissionProtocol tracker,
      @Reference ClusterProtocol cluster) {
    this.tracker = tracker;
    this.cluster = cluster;
  }
}
