package dev.headway.kubernetes;

import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The latest state of one Pod, as the watch delivers it. */
final class ObservedPod implements PodWatch.Subscriber {
  private static final long LOOK_UP_NANOS = Duration.ofSeconds(5).toNanos();

  private final KubernetesApi api;
  private final String name;
  private final Runnable onChange;

  // An earlier Pod of the same name, which never started, may still be reported.
  private final Map<String, Pod> latest = new ConcurrentHashMap<>();
  private final Set<String> deleted = ConcurrentHashMap.newKeySet();
  private final Backoff confirmations = new Backoff(Duration.ofNanos(LOOK_UP_NANOS));
  private long nextLookUp = System.nanoTime() + LOOK_UP_NANOS;

  ObservedPod(KubernetesApi api, String name, Runnable onChange) {
    this.api = api;
    this.name = name;
    this.onChange = onChange;
  }

  @Override
  public void changed(Pod pod, boolean isDeleted) {
    latest.put(pod.getMetadata().getUid(), pod);
    if (isDeleted) {
      deleted.add(pod.getMetadata().getUid());
    }
    onChange.run();
  }

  /** Whether the watch has reported a Pod of this name, and not its deletion. */
  boolean wasSeen() {
    return !deleted.containsAll(latest.keySet());
  }

  Optional<Pod> latest(String uid) {
    return Optional.ofNullable(latest.get(uid));
  }

  /**
   * Whether the Pod no longer exists. The watch never reports one that came and went while it was
   * interrupted, so such a Pod is looked up.
   */
  boolean isGone(String uid) throws InterruptedException {
    if (!latest.containsKey(uid) && System.nanoTime() - nextLookUp > 0) {
      try {
        if (lookUp(uid).isEmpty()) {
          deleted.add(uid);
        }
      } catch (KubernetesApi.Failure e) {
        // It is not known yet.
      }
      nextLookUp = System.nanoTime() + LOOK_UP_NANOS;
    }
    return deleted.contains(uid);
  }

  /** Asks the API server, with growing pauses, whether the job has not ended. */
  boolean isKnownToBeUnfinished(String uid) throws InterruptedException {
    if (!confirmations.isDue()) {
      return false;
    }
    confirmations.postpone();
    try {
      return lookUp(uid).filter(pod -> !(PodState.of(pod) instanceof PodState.Ended)).isPresent();
    } catch (KubernetesApi.Failure e) {
      return false;
    }
  }

  private Optional<Pod> lookUp(String uid) throws KubernetesApi.Failure, InterruptedException {
    return api.find(name).filter(pod -> uid.equals(pod.getMetadata().getUid()));
  }
}
