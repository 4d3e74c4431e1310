package dev.headway.transport;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.http.HttpClients;
import dev.headway.internal.cluster.Leadership;
import dev.headway.internal.settings.ProcessSettings;
import dev.headway.internal.worker.Heartbeat;
import dev.headway.internal.worker.HeartbeatReply;
import dev.headway.internal.worker.InterTrackerProtocol;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/**
 * Connects a worker to a JobTracker that may be in another process. A standalone worker uses the
 * URLs that it was given. A server's built-in worker uses whichever server holds the lease.
 */
@Component(property = "service.ranking:Integer=1")
public final class TrackerLocator implements InterTrackerProtocol {
  private final TrackerClient remote;
  private volatile Optional<InterTrackerProtocol> local = Optional.empty();

  @Activate
  public TrackerLocator(
      @Reference(target = Settings.REMOTE) Settings settings,
      @Reference(cardinality = ReferenceCardinality.OPTIONAL) @Nullable Leadership leadership)
      throws IOException {
    String token = ProcessSettings.WORKER_TOKEN.from(settings).orElseThrow();
    remote =
        leadership == null
            ? TrackerClient.of(
                HttpClients.create(),
                token,
                List.of(ProcessSettings.TRACKERS.from(settings).orElseThrow().split(",")))
            : new TrackerClient(
                HttpClients.create(),
                token,
                () ->
                    new TrackerAddresses(
                        List.of(
                            leadership
                                .otherLeader()
                                .orElseThrow(
                                    () ->
                                        RefusedException.unavailable(
                                            "No server is the leader at present.", null)))));
  }

  @Reference(
      target = "(" + LOCAL + ")",
      cardinality = ReferenceCardinality.OPTIONAL,
      policy = ReferencePolicy.DYNAMIC)
  public void setLocal(InterTrackerProtocol tracker) {
    local = Optional.of(tracker);
  }

  public void unsetLocal(InterTrackerProtocol tracker) {
    local = Optional.empty();
  }

  @Override
  public CompletableFuture<HeartbeatReply> heartbeat(Heartbeat heartbeat) {
    try {
      return local.orElse(remote).heartbeat(heartbeat);
    } catch (RefusedException refusal) {
      return CompletableFuture.failedFuture(refusal);
    }
  }

  @Override
  public InputStream openArchive(String hash) throws IOException {
    return local.orElse(remote).openArchive(hash);
  }

  @Override
  public String storeParcel(Path zip) throws IOException {
    return local.orElse(remote).storeParcel(zip);
  }
}
