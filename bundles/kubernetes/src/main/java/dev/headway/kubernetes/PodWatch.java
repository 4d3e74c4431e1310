package dev.headway.kubernetes;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one watch on a worker's Pods. The client resumes it when it breaks, and lists the Pods again
 * when it has expired.
 */
final class PodWatch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PodWatch.class);

  /**
   * The API server ends every watch after some minutes, and the short gap is not worth a reason.
   */
  private static final long OUTAGE_NANOS = Duration.ofSeconds(3).toNanos();

  /** Receives the changes of one Pod. */
  interface Subscriber {
    void changed(Pod pod, boolean isDeleted);
  }

  private final SharedIndexInformer<Pod> informer;
  private final Map<String, Subscriber> subscribers = new HashMap<>();
  private final Set<String> beingRemoved = new HashSet<>();
  private volatile long lastWatching = System.nanoTime();
  private volatile String lastFault = "";

  PodWatch(KubernetesApi api, String worker) {
    informer = api.informer(PodDefinition.WORKER_LABEL, worker);
    informer.exceptionHandler(
        (hasStarted, fault) -> {
          String message = KubernetesApi.describe(fault);
          if (!message.equals(lastFault)) {
            LOG.warn("The Pods cannot be watched, and the worker keeps trying: {}", message);
          }
          lastFault = message;
          return true;
        });
    informer.addEventHandler(
        new ResourceEventHandler<>() {
          @Override
          public void onAdd(Pod pod) {
            publish(pod, false);
          }

          @Override
          public void onUpdate(Pod before, Pod pod) {
            // After a new listing, a Pod that has been replaced arrives as a change.
            if (!before.getMetadata().getUid().equals(pod.getMetadata().getUid())) {
              publish(before, true);
            }
            publish(pod, false);
          }

          @Override
          public void onDelete(Pod pod, boolean isFinalStateUnknown) {
            publish(pod, true);
          }
        });
    var unused = informer.start();
  }

  private synchronized void publish(Pod pod, boolean isDeleted) {
    // This record of who wrote each field is most of a Pod's size.
    pod.getMetadata().setManagedFields(List.of());
    Subscriber subscriber = subscribers.get(pod.getMetadata().getName());
    if (subscriber != null) {
      subscriber.changed(pod, isDeleted);
    }
  }

  /** Passes on the Pod's present state, if it is known, and every later one. */
  synchronized void subscribe(String namespace, String name, Subscriber subscriber)
      throws InterruptedException {
    while (beingRemoved.contains(name)) {
      wait();
    }
    subscribers.put(name, subscriber);
    Optional.ofNullable(informer.getStore().getByKey(namespace + "/" + name))
        .ifPresent(pod -> subscriber.changed(pod, false));
  }

  synchronized void unsubscribe(String name) {
    subscribers.remove(name);
  }

  /** Whether changes may currently be missed. They are delivered when the watch is back. */
  boolean isInterrupted() {
    if (informer.isWatching()) {
      lastWatching = System.nanoTime();
    }
    return System.nanoTime() - lastWatching > OUTAGE_NANOS;
  }

  /**
   * Deletes the Pods that no attempt follows and that the test accepts, such as those whose
   * deletion failed.
   */
  void removeOrphans(KubernetesApi api, Predicate<Pod> isUnwanted) throws InterruptedException {
    for (Pod pod : informer.getStore().list()) {
      String name = pod.getMetadata().getName();
      if (pod.getMetadata().getDeletionTimestamp() == null
          && beginRemoval(name, () -> isUnwanted.test(pod))) {
        try {
          api.delete(name);
        } catch (KubernetesApi.Failure e) {
          LOG.debug(
              "The Pod {} could not be deleted, and will be tried again: {}", name, e.getMessage());
        } finally {
          endRemoval(name);
        }
      }
    }
  }

  private synchronized boolean beginRemoval(String name, BooleanSupplier isUnwanted) {
    return !subscribers.containsKey(name) && isUnwanted.getAsBoolean() && beingRemoved.add(name);
  }

  private synchronized void endRemoval(String name) {
    beingRemoved.remove(name);
    notifyAll();
  }

  @Override
  public void close() {
    informer.close();
  }
}
