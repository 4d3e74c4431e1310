package dev.headway.kubernetes;

import dev.headway.core.Settings;
import dev.headway.internal.settings.WorkerSettings;
import io.fabric8.kubernetes.api.model.Pod;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** What all the attempts of one launcher share. */
record PodCluster(
    Settings settings,
    PodSite site,
    KubernetesApi api,
    PodWatch watch,
    PodTemplates templates,
    CompletableFuture<URI> workerUrl) {

  /** How long a Pod may take to disappear after its deletion has been accepted. */
  Duration removalTimeout(Optional<Pod> pod) {
    return pod.map(known -> known.getSpec().getTerminationGracePeriodSeconds())
        .map(Duration::ofSeconds)
        .orElse(site.killGrace())
        .plus(WorkerSettings.CLUSTER_KILL_TIMEOUT.from(settings));
  }
}
