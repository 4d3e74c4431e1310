package dev.headway.kubernetes;

import dev.headway.internal.settings.KubernetesSettings;
import io.fabric8.kubernetes.api.model.Secret;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Looks after a Pod whose job has not started. It gives the Pod its Secret, and decides when to
 * give up.
 */
final class PodStart {
  private final PodCluster cluster;
  private final Backoff tries = new Backoff(Duration.ofSeconds(8));
  private @Nullable Secret missingSecret;
  private String secretWait = "";
  private long lastHealthy = System.nanoTime();

  PodStart(PodCluster cluster, Secret secret) {
    this.cluster = cluster;
    this.missingSecret = secret;
  }

  /** Reports what the Pod is waiting for. Returns a reason if the attempt must fail. */
  Optional<String> advance(PodState.Waiting state, Consumer<String> waitReason)
      throws InterruptedException {
    if (missingSecret != null && tries.isDue()) {
      try {
        cluster.api().create(missingSecret);
        missingSecret = null;
      } catch (KubernetesApi.Failure e) {
        if (e.isRefusal()) {
          return Optional.of("Kubernetes refused its Secret: " + PodState.sentence(e.getMessage()));
        }
        // A conflict can also be one over the quota's count.
        if (e.status == HttpURLConnection.HTTP_CONFLICT
            && String.valueOf(e.getMessage()).contains("already exists")) {
          missingSecret = null;
        }
        secretWait = e.waitReason();
        tries.postpone();
      }
    }
    waitReason.accept(missingSecret == null ? state.reason() : secretWait);
    if (state.failure().isEmpty() || cluster.watch().isInterrupted()) {
      lastHealthy = System.nanoTime();
      return Optional.empty();
    }
    boolean isOverdue =
        Duration.ofNanos(System.nanoTime() - lastHealthy)
                .compareTo(KubernetesSettings.START_TIMEOUT.from(cluster.settings()))
            > 0;
    return state.failure().filter(any -> state.isHopeless() || isOverdue);
  }
}
