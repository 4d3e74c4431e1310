package dev.headway.kubernetes;

import dev.headway.internal.io.DurableFiles;
import dev.headway.internal.worker.Outcome;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.AttemptHandle;
import dev.headway.tasktracker.launch.StopRequest;
import dev.headway.tasktracker.launch.Termination;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Creates an attempt's Pod and follows it to its end, on the calling thread. It goes on from
 * wherever the attempt's files show that an earlier worker process stopped. An interrupt leaves the
 * Pod as it is.
 */
final class PodMonitor implements AutoCloseable {
  private static final long TICK_MILLIS = 200;
  private static final Duration MAX_RETRY_PAUSE = Duration.ofSeconds(8);
  private static final String NO_WATCH =
      "Waiting for the API server of Kubernetes, which does not answer.";

  private static final String LOG_UNREAD =
      "The end of the job's output may be missing, because its Pod's log could not be read.";

  /** How often the log of an ended job is asked for while the API server answers. */
  private static final int MAX_LOG_READS = 8;

  private final PodCluster cluster;
  private final AttemptFiles files;
  private final AttemptHandle.Listener listener;
  private final Supplier<Optional<StopRequest>> dueStop;
  private final String name;
  private final Semaphore wakeUp = new Semaphore(0);
  private final ObservedPod observed;
  private final LogFollower log;

  PodMonitor(
      PodCluster cluster,
      AttemptFiles files,
      PodOutput output,
      AttemptHandle.Listener listener,
      Supplier<Optional<StopRequest>> dueStop)
      throws InterruptedException {
    this.cluster = cluster;
    this.files = files;
    this.listener = listener;
    this.dueStop = dueStop;
    this.name = PodDefinition.nameOf(files.id());
    this.observed = new ObservedPod(cluster.api(), name, wakeUp::release);
    this.log = new LogFollower(cluster.api(), files.id(), output);
    var unused = listener.killRequest().thenRun(wakeUp::release);
    cluster.watch().subscribe(cluster.api().namespace(), name, observed);
  }

  /** Creates the Pod, and waits for its end. */
  Termination start(Pod pod, StoredAttempt stored) throws IOException, InterruptedException {
    for (Backoff tries = new Backoff(MAX_RETRY_PAUSE); ; awaitRetry(tries)) {
      Optional<StopRequest> stop = dueStop.get();
      if (stop.isPresent()) {
        return stopUnclaimed(stop.get());
      }
      try {
        Optional<Pod> created = create(pod);
        if (created.isPresent()) {
          String uid = created.get().getMetadata().getUid();
          DurableFiles.sync(files.script());
          new StoredAttempt.Claim(uid, null).write(files);
          return follow(uid, stored);
        }
        waitFor("Waiting for an earlier Pod of the same name, which never started, to be deleted.");
      } catch (KubernetesApi.Failure e) {
        if (e.isRefusal()) {
          return new Termination.Failed(
              null, "Kubernetes refused its Pod: " + PodState.sentence(e.getMessage()));
        }
        waitFor(e.waitReason());
      }
    }
  }

  /** An earlier request may have created the Pod although its reply was lost. */
  private Optional<Pod> create(Pod pod) throws KubernetesApi.Failure, InterruptedException {
    try {
      return Optional.of(cluster.api().create(pod));
    } catch (KubernetesApi.Failure e) {
      // A quota is checked before the name, and counts that Pod.
      if (e.status != HttpURLConnection.HTTP_CONFLICT && !(e.isQuota() && observed.wasSeen())) {
        throw e;
      }
      return cluster
          .api()
          .find(name)
          .filter(found -> found.getMetadata().getDeletionTimestamp() == null);
    }
  }

  /**
   * Any Pod that has been created has no Secret, so it cannot start. It is removed as an orphan.
   */
  Termination stopUnclaimed(StopRequest stop) {
    writeStopFile(stop);
    return new Termination.Stopped(stop, Optional.empty());
  }

  /** Waits for the end of a Pod that has been claimed. */
  Termination follow(String uid, StoredAttempt stored) throws IOException, InterruptedException {
    Optional<StopRequest> decided = StopRequest.read(files);
    if (decided.isPresent()) {
      return stop(uid, decided.get());
    }
    PodStart start = new PodStart(cluster, PodDefinition.secret(name, uid, stored.secret()));
    OptionalLong removalDeadline = OptionalLong.empty();
    while (true) {
      boolean isGone = observed.isGone(uid);
      Optional<Pod> pod = observed.latest(uid);
      PodState state =
          pod.map(PodState::of)
              .orElse(
                  new PodState.Waiting(
                      "Waiting for Kubernetes to report the Pod %s.".formatted(name),
                      Optional.empty(),
                      false));
      if (state instanceof PodState.Ended ended) {
        return finish(uid, ended);
      }
      if (removalDeadline.isEmpty()
          && pod.map(known -> known.getMetadata().getDeletionTimestamp()).isPresent()) {
        removalDeadline =
            OptionalLong.of(System.nanoTime() + cluster.removalTimeout(pod).toNanos());
      }
      if (isGone) {
        log.drain();
        return record(
            uid,
            new StoredAttempt.End(
                null,
                "The attempt was lost, and left no exit code. "
                    + pod.flatMap(PodState::disruption)
                        .orElse("Its Pod was deleted, and not by Headway."),
                true));
      }
      if (removalDeadline.isPresent()
          && System.nanoTime() - removalDeadline.getAsLong() > 0
          && !cluster.watch().isInterrupted()) {
        return new Termination.Stopped(
            new StopRequest(
                Outcome.Kind.LOST,
                "The attempt was lost, because its node does not answer. "
                    + PodState.disruption(pod.orElseThrow()).orElseThrow()),
            Optional.of("the Pod " + name));
      }
      // The watch may be behind, and a job that has ended meanwhile must not be timed out.
      Optional<StopRequest> stop = dueStop.get();
      if (stop.isPresent()
          && !listener.killRequest().isDone()
          && !observed.isKnownToBeUnfinished(uid)) {
        stop = Optional.empty();
      }
      if (stop.isEmpty() && state instanceof PodState.Waiting waiting) {
        stop =
            start
                .advance(waiting, this::waitFor)
                .map(failure -> new StopRequest(Outcome.Kind.FAILED, failure));
      } else if (state instanceof PodState.Running) {
        listener
            .waitReason()
            .accept(Optional.of(NO_WATCH).filter(any -> cluster.watch().isInterrupted()));
        log.follow();
      }
      if (stop.isPresent()) {
        writeStopFile(stop.get());
        return stop(uid, stop.get());
      }
      pause();
    }
  }

  private Termination finish(String uid, PodState.Ended ended)
      throws IOException, InterruptedException {
    Optional<LogCopy> copy = ended.code() == null ? Optional.empty() : readRest(uid);
    if (ended.code() != null && copy.isEmpty()) {
      listener.warnings().accept(LOG_UNREAD);
    }
    if (ended.reason() == null && Objects.equals(ended.code(), 0) && ended.hasOutputs()) {
      Optional<byte[]> outputs = copy.flatMap(LogCopy::outputs);
      if (outputs.isEmpty()) {
        return record(
            uid,
            new StoredAttempt.End(
                0, "It wrote outputs, but they could not be read from its Pod's log.", false));
      }
      DurableFiles.sync(Files.write(files.results(), outputs.get()));
    }
    return record(uid, new StoredAttempt.End(ended.code(), ended.reason(), false));
  }

  /** Waits for as long as the API server is away, but not for a node that does not answer. */
  private Optional<LogCopy> readRest(String uid) throws IOException, InterruptedException {
    Backoff tries = new Backoff(MAX_RETRY_PAUSE);
    for (int reads = 0; reads < MAX_LOG_READS; awaitRetry(tries)) {
      Optional<LogCopy> copy = log.readRest();
      if (copy.isPresent() || observed.isGone(uid) || listener.killRequest().isDone()) {
        return copy;
      }
      reads += cluster.watch().isInterrupted() ? 0 : 1;
      waitFor("Waiting for the rest of the log of the Pod %s.".formatted(name));
    }
    return Optional.empty();
  }

  private Termination record(String uid, StoredAttempt.End end)
      throws IOException, InterruptedException {
    new StoredAttempt.Claim(uid, end).write(files);
    try {
      cluster.api().delete(name);
    } catch (KubernetesApi.Failure e) {
      // It is removed later, as an orphan.
    }
    return end.termination();
  }

  /**
   * Deletes the Pod, and waits until it is gone. No time limit applies until the API server has
   * accepted the deletion.
   */
  private Termination stop(String uid, StopRequest stop) throws IOException, InterruptedException {
    Backoff tries = new Backoff(MAX_RETRY_PAUSE);
    OptionalLong deadline = OptionalLong.empty();
    while (!observed.isGone(uid)) {
      Optional<Boolean> hasLog =
          observed.latest(uid).map(pod -> !(PodState.of(pod) instanceof PodState.Waiting));
      if (hasLog.orElse(false)) {
        log.follow();
      }
      if (deadline.isEmpty() && tries.isDue()) {
        try {
          // The log is deleted with the Pod, but a request that is open still gets all of it.
          boolean isFollowed = hasLog.orElse(true) && log.followAtOnce();
          boolean existed = cluster.api().delete(name);
          if (hasLog.orElse(false) && !isFollowed) {
            listener.warnings().accept(LOG_UNREAD);
          }
          if (!existed) {
            break;
          }
          deadline =
              OptionalLong.of(
                  System.nanoTime() + cluster.removalTimeout(observed.latest(uid)).toNanos());
        } catch (KubernetesApi.Failure e) {
          listener.waitReason().accept(Optional.of(e.waitReason()));
          tries.postpone();
        }
      }
      if (deadline.isPresent()) {
        waitFor("Waiting for the Pod %s to be deleted.".formatted(name));
        if (System.nanoTime() - deadline.getAsLong() > 0 && !cluster.watch().isInterrupted()) {
          return new Termination.Stopped(stop, Optional.of("the Pod " + name));
        }
      }
      pause();
    }
    log.drain();
    // After an outage a node reports late. A job that was signalled never exits with 0.
    if (stop.kind() == Outcome.Kind.FAILED
        && observed.latest(uid).map(PodState::of).orElse(null) instanceof PodState.Ended ended
        && Objects.equals(ended.code(), 0)) {
      return finish(uid, ended);
    }
    return new Termination.Stopped(stop, Optional.empty());
  }

  /** A failure is ignored, because a full disk must not prevent a kill. */
  private void writeStopFile(StopRequest stop) {
    try {
      stop.write(files);
    } catch (IOException e) {
      listener
          .warnings()
          .accept(
              "The worker could not record that the attempt is being stopped: " + e.getMessage());
    }
  }

  private void waitFor(String reason) {
    listener.waitReason().accept(Optional.of(cluster.watch().isInterrupted() ? NO_WATCH : reason));
  }

  private void awaitRetry(Backoff tries) throws InterruptedException {
    tries.postpone();
    while (!tries.isDue() && !listener.killRequest().isDone()) {
      pause();
    }
  }

  private void pause() throws InterruptedException {
    listener.onTick().run();
    if (wakeUp.tryAcquire(TICK_MILLIS, TimeUnit.MILLISECONDS)) {
      wakeUp.drainPermits();
    }
  }

  @Override
  public void close() {
    log.close();
    cluster.watch().unsubscribe(name);
    listener.waitReason().accept(Optional.empty());
  }
}
