package dev.headway.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.internal.jobtype.HelperCommands;
import dev.headway.tasktracker.launch.AttemptConstraints;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.AttemptHandle;
import dev.headway.tasktracker.launch.AttemptSpec;
import dev.headway.tasktracker.launch.ContainerRequest;
import dev.headway.tasktracker.launch.Launcher;
import dev.headway.tasktracker.launch.StopRequest;
import dev.headway.tasktracker.launch.Termination;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** An attempt that runs as a Pod. */
final class PodAttempt implements AttemptHandle {
  private static final long POLL_MILLIS = 500;

  private final PodCluster cluster;
  private final AttemptFiles files;
  private final PodOutput output;
  private final AttemptConstraints constraints;
  private final Listener listener;
  private final Launcher local;

  PodAttempt(
      PodCluster cluster,
      AttemptFiles files,
      PodOutput output,
      AttemptConstraints constraints,
      Listener listener,
      Launcher local) {
    this.cluster = cluster;
    this.files = files;
    this.output = output;
    this.constraints = constraints;
    this.listener = listener;
    this.local = local;
  }

  @Override
  public Optional<Termination> setUp(AttemptSpec spec)
      throws InvalidJobException, IOException, InterruptedException {
    try (AttemptHandle installer =
        local.attach(
            files,
            new AttemptConstraints(
                Optional.empty(),
                Optional.empty(),
                constraints.deadline(),
                constraints.timeout(),
                Optional.empty()),
            listener)) {
      return installer.setUp(spec);
    }
  }

  @Override
  public Termination start(AttemptSpec spec, CompletableFuture<?> release)
      throws InvalidJobException, IOException, InterruptedException {
    ContainerRequest request = constraints.container().orElseThrow();
    PodFiles podFiles = PodFiles.of(cluster.site(), spec, files);
    Pod pod =
        new PodDefinition(cluster.site(), files.id(), request)
            .complete(
                cluster
                    .templates()
                    .read(requireNonNullElse(request.template(), PodTemplates.DEFAULT)),
                podFiles,
                cluster.workerUrl().join());
    Long deadline =
        constraints.deadline().isEmpty()
            ? null
            : Long.valueOf(
                cluster.settings().clock().millis()
                    + TimeUnit.NANOSECONDS.toMillis(
                        constraints.deadline().getAsLong() - System.nanoTime()));
    StoredAttempt stored =
        new StoredAttempt(
            spec.metadata(),
            PodSecret.files(
                spec,
                request,
                files,
                cluster.api().namespace() + "/" + pod.getMetadata().getName()),
            podFiles.fetched(),
            deadline);
    stored.write(files);
    try (PodMonitor monitor = monitor(deadline)) {
      return monitor.start(pod, stored);
    }
  }

  /** The launcher shows an attempt as stored only once it has a Pod. */
  @Override
  public Termination startStored(CompletableFuture<?> release)
      throws IOException, InterruptedException {
    return adopt();
  }

  @Override
  public Termination adopt() throws IOException, InterruptedException {
    Optional<StoredAttempt.Claim> claim = StoredAttempt.Claim.read(files);
    Optional<StoredAttempt> stored = StoredAttempt.read(files);
    StoredAttempt.End end = claim.map(StoredAttempt.Claim::end).orElse(null);
    if (end != null) {
      return end.termination();
    }
    try (PodMonitor monitor = monitor(stored.map(StoredAttempt::deadline).orElse(null))) {
      // A claim is alone only if the worker died while it deleted the files of a finished attempt.
      return claim.isPresent() && stored.isPresent()
          ? monitor.follow(claim.get().uid(), stored.get())
          : monitor.stopUnclaimed(
              StopRequest.read(files)
                  .orElse(listener.killRequest().getNow(StopRequest.kill("It was told to stop."))));
    }
  }

  private PodMonitor monitor(@Nullable Long deadline) throws InterruptedException {
    long start = System.nanoTime();
    Optional<Duration> left =
        Optional.ofNullable(deadline)
            .map(time -> Duration.ofMillis(time - cluster.settings().clock().millis()));
    return new PodMonitor(
        cluster,
        files,
        output,
        listener,
        () ->
            Optional.ofNullable(listener.killRequest().getNow(null))
                .or(
                    () ->
                        left.filter(time -> time.minusNanos(System.nanoTime() - start).isNegative())
                            .map(any -> constraints.timeout())));
  }

  @Override
  public boolean hasStarted() {
    return Files.exists(files.claim());
  }

  /** An attempt ends only after its job's container has, and nothing of a job outlives that. */
  @Override
  public Optional<String> killRemaining() {
    return Optional.empty();
  }

  /** They may be those of a worker that was lost, which the watch does not cover. */
  @Override
  public Optional<String> killPredecessors() throws InterruptedException {
    long deadline = System.nanoTime() + cluster.removalTimeout(Optional.empty()).toNanos();
    // If the attempt has been killed, its start creates no Pod.
    for (; !listener.killRequest().isDone(); Thread.sleep(POLL_MILLIS)) {
      try {
        List<String> alive = deletePredecessors();
        if (alive.isEmpty() || System.nanoTime() - deadline > 0) {
          return alive.stream()
              .map(name -> "the Pod " + name)
              .reduce((one, other) -> one + ", " + other);
        }
        listener
            .waitReason()
            .accept(
                Optional.of(
                    "Waiting for the Pod %s of an earlier attempt to be deleted."
                        .formatted(alive.get(0))));
      } catch (KubernetesApi.Failure e) {
        listener.waitReason().accept(Optional.of(e.waitReason()));
        deadline = System.nanoTime() + cluster.removalTimeout(Optional.empty()).toNanos();
      }
    }
    return Optional.empty();
  }

  private List<String> deletePredecessors() throws KubernetesApi.Failure, InterruptedException {
    List<String> alive = new ArrayList<>();
    for (Pod pod :
        cluster.api().list(PodDefinition.TASK_LABEL, PodDefinition.taskLabelOf(files.id()))) {
      String name = pod.getMetadata().getName();
      if (pod.getMetadata().getDeletionTimestamp() == null) {
        cluster.api().delete(name);
      }
      if (!(PodState.of(pod) instanceof PodState.Ended)) {
        alive.add(name);
      }
    }
    return alive;
  }

  /** A job can influence such a command, and nothing confines it on the worker's machine. */
  @Override
  public HelperCommands helperCommands(Duration limit) {
    HelperCommands.Result refusal =
        new HelperCommands.Result(
            "", Optional.of("a worker on Kubernetes runs no command outside a job's Pod"));
    return new HelperCommands() {
      @Override
      public Result run(List<String> arguments, Map<String, String> environment) {
        return refusal;
      }

      @Override
      public Result runAsWorker(Command command) {
        return refusal;
      }

      @Override
      public Path folder() throws IOException {
        return Files.createDirectories(files.provided());
      }
    };
  }

  @Override
  public void close() {}
}
