package dev.headway.containers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.headway.core.Settings;
import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.internal.jobtype.HelperCommands;
import dev.headway.internal.settings.ContainerSettings;
import dev.headway.internal.settings.WorkerSettings;
import dev.headway.internal.worker.AttemptId;
import dev.headway.tasktracker.launch.AttemptConstraints;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.AttemptHandle;
import dev.headway.tasktracker.launch.AttemptOutput;
import dev.headway.tasktracker.launch.AttemptSpec;
import dev.headway.tasktracker.launch.ContainerRequest;
import dev.headway.tasktracker.launch.ContainerScript;
import dev.headway.tasktracker.launch.Launcher;
import dev.headway.tasktracker.launch.StopRequest;
import dev.headway.tasktracker.launch.Termination;
import dev.headway.tasktracker.os.ShellWords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/**
 * An attempt in a container. The engine's client runs as an ordinary local attempt and stays
 * attached to the container, so the log, the exit code and adoption work as they do for any job.
 */
final class ContainerAttempt implements AttemptHandle {
  private static final int MAX_PULL_ERROR_BYTES = 2000;

  private final Settings settings;
  private final ContainerEngine engine;
  private final AttemptFiles files;
  private final AttemptOutput output;
  private final AttemptConstraints constraints;
  private final Listener listener;
  private final ContainerRequest request;

  /**
   * Has the job's own account and confinement, for what is done in its name outside the container.
   */
  private final AttemptHandle asJob;

  /** Runs the engine's client, as the worker and without confinement. */
  private final AttemptHandle client;

  /**
   * Completes after the container has been stopped, so that only the engine signals the job's
   * processes.
   */
  private final CompletableFuture<StopRequest> clientStop = new CompletableFuture<>();

  private List<String> runArguments = List.of();

  ContainerAttempt(
      Settings settings,
      ContainerEngine engine,
      Launcher local,
      AttemptFiles files,
      AttemptConstraints constraints,
      Listener listener) {
    this.settings = settings;
    this.engine = engine;
    this.files = files;
    this.output = local.output(files);
    this.constraints = constraints;
    this.listener = listener;
    this.request = constraints.container().orElseThrow();
    this.asJob =
        local.attach(
            files,
            new AttemptConstraints(
                constraints.account(),
                constraints.scope(),
                constraints.deadline(),
                constraints.timeout(),
                Optional.empty()),
            listener);
    this.client =
        local.attach(
            files,
            new AttemptConstraints(
                Optional.empty(),
                Optional.empty(),
                OptionalLong.empty(),
                constraints.timeout(),
                Optional.empty()),
            new Listener(clientStop, listener.warnings(), this::onTick, listener.waitReason()));
  }

  @Override
  public Optional<Termination> setUp(AttemptSpec spec)
      throws InvalidJobException, IOException, InterruptedException {
    ContainerScript script =
        new ContainerScript(spec, request, files.properties(), files.createScratch());
    Path scriptFile =
        Files.writeString(
            Files.createDirectories(files.provided()).resolve("run.sh"),
            script.text(
                "cat %s >%s"
                    .formatted(
                        ShellWords.quoted(script.outputs().toString()),
                        ShellWords.quoted(files.results().toString()))));
    AttemptFiles.createShared(files.attachment());
    runArguments =
        new RunArguments(settings, engine.abilities(), files, constraints.account())
            .of(spec, request, scriptFile);

    String image = requireNonNull(request.image());
    String policy = ContainerSettings.PULL.from(settings);
    if (!policy.equals("always") && engine.hasImage(image)) {
      return asJob.setUp(spec);
    }
    if (policy.equals("never")) {
      throw new InvalidJobException(
          "The worker does not have the image %s, and %s is never."
              .formatted(image, ContainerSettings.PULL));
    }
    return pull(spec, image);
  }

  private Optional<Termination> pull(AttemptSpec spec, String image)
      throws InvalidJobException, IOException, InterruptedException {
    listener
        .waitReason()
        .accept(Optional.of("Waiting for the image %s to be pulled.".formatted(image)));
    Optional<Termination> failure =
        asJob.setUp(
            spec.withSetUp(List.of(Command.of(engine.command(List.of("pull", image)), Map.of()))));
    listener.waitReason().accept(Optional.empty());
    if (failure.isEmpty() || !(failure.get() instanceof Termination.Exited)) {
      return failure;
    }
    int length = (int) Math.min(output.size(), MAX_PULL_ERROR_BYTES);
    String error = new String(output.read(output.size() - length, length), UTF_8).strip();
    return Optional.of(
        new Termination.Failed(
            null,
            "The image %s could not be pulled. %s"
                .formatted(image, error.substring(error.lastIndexOf('\n') + 1))));
  }

  @Override
  public Termination start(AttemptSpec spec, CompletableFuture<?> release)
      throws InvalidJobException, IOException, InterruptedException {
    if (dueStop().isPresent()) {
      return adopt();
    }
    List<String> run = engine.command(runArguments);
    Command command =
        new Command(
            run,
            Map.of(),
            "%s run %s".formatted(Path.of(run.get(0)).getFileName(), request.image()));
    return afterClient(
        client.start(
            new AttemptSpec(
                spec.metadata(),
                List.of(),
                List.of(),
                List.of(command),
                Path.of("/"),
                spec.runDirectory(),
                List.of(),
                Optional.empty()),
            release));
  }

  @Override
  public Termination startStored(CompletableFuture<?> release)
      throws IOException, InterruptedException {
    return afterClient(client.startStored(release));
  }

  @Override
  public Termination adopt() throws IOException, InterruptedException {
    // An attempt that has been claimed may have ended by itself, and only a tick shows that it
    // still runs.
    Optional<StopRequest> stop =
        StopRequest.read(files).or(() -> dueStop().filter(any -> !Files.exists(files.claim())));
    if (stop.isPresent()) {
      stopContainer(stop.get());
    }
    return afterClient(client.adopt());
  }

  private Optional<StopRequest> dueStop() {
    return Optional.ofNullable(listener.killRequest().getNow(null)).or(constraints::stopIfOverdue);
  }

  private void onTick() {
    listener.onTick().run();
    try {
      Optional<StopRequest> stop = dueStop();
      if (stop.isPresent() && !clientStop.isDone()) {
        stopContainer(stop.get());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void stopContainer(StopRequest stop) throws InterruptedException {
    try {
      stop.write(files);
    } catch (IOException e) {
      // A full disk must not prevent a kill.
    }
    // The result is ignored, because the client may still create the container. It is checked after
    // the client has ended.
    var unused = remove(files.id());
    clientStop.complete(stop);
  }

  private Termination afterClient(Termination termination) throws InterruptedException {
    StopRequest stop = clientStop.getNow(null);
    if (stop == null) {
      return termination;
    }
    return new Termination.Stopped(
        stop,
        remove(files.id())
            .or(
                () ->
                    termination instanceof Termination.Stopped stopped
                        ? stopped.survivors()
                        : Optional.empty()));
  }

  private Optional<String> remove(AttemptId attempt) throws InterruptedException {
    return engine.remove(RunArguments.labelOf(attempt), WorkerSettings.KILL_GRACE.from(settings));
  }

  @Override
  public boolean hasStarted() {
    return client.hasStarted();
  }

  @Override
  public Optional<String> killRemaining() throws IOException, InterruptedException {
    // A container goes on if its client is killed.
    Optional<String> container = clientStop.isDone() ? Optional.empty() : remove(files.id());
    Optional<String> processes = client.killRemaining();
    return container.or(() -> processes);
  }

  @Override
  public Optional<String> killPredecessors() throws IOException, InterruptedException {
    Optional<String> container =
        files.id().number() == 0
            ? Optional.empty()
            : remove(new AttemptId(files.id().task(), files.id().number() - 1));
    return container.isPresent() ? container : client.killPredecessors();
  }

  @Override
  public HelperCommands helperCommands(Duration limit) {
    return asJob.helperCommands(limit);
  }

  @Override
  public void close() {
    asJob.close();
    client.close();
  }
}
