package dev.headway.web;

import dev.headway.core.Settings;
import dev.headway.internal.cluster.ClusterProtocol;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * A service that exists only while this server leads. It depends on the last role that the leader
 * starts, so every route group has been registered by the time that it appears.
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
