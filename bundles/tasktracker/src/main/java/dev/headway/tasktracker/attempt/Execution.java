package dev.headway.tasktracker.attempt;

import static java.util.Objects.requireNonNull;

import dev.headway.core.Settings;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.project.Property;
import dev.headway.internal.jobtype.ExternalCleanup;
import dev.headway.internal.log.LogLine;
import dev.headway.internal.project.AttemptProperties;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.AttemptDetails;
import dev.headway.internal.worker.Outcome;
import dev.headway.internal.worker.TaskAssignment;
import dev.headway.tasktracker.confinement.Policy;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.AttemptHandle;
import dev.headway.tasktracker.launch.AttemptSpec;
import dev.headway.tasktracker.launch.Scope;
import dev.headway.tasktracker.launch.Stop;
import dev.headway.tasktracker.log.OutputWatch;
import dev.headway.tasktracker.plan.Foreach;
import dev.headway.tasktracker.plan.Mailbox;
import dev.headway.tasktracker.types.Lease;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one attempt, from its launch or adoption to its outcome, on a dedicated thread. */
final class Execution {
  private static final Logger LOG = LoggerFactory.getLogger(Execution.class);

  private static final int TRIES_ON_FULL_DISK = 3;

  /**
   * How the attempt ended.
   *
   * @param closingLines the last lines of the attempt's log
   */
  record Result(Outcome outcome, List<LogLine> closing) {}

  private interface Work {
    Outcome run() throws InvalidJobException, IOException, InterruptedException;
  }

  private final AttemptFiles files;
  private final WorkerContext workshop;
  private final CompletableFuture<Stop> killRequest;
  private final List<LogLine> closing = new ArrayList<>();
  private final OutputWatch watch;
  private final Mailbox mailbox;
  private final Conclusion conclusion;
  private volatile AttemptMetadata particulars;

  private volatile boolean killsRun;
  private volatile @Nullable AttemptProperties properties;

  /** The attempt's processes. It is null until there is something to start or to adopt. */
  private @Nullable AttemptHandle handle;

  /** Releases the lease on the job type's bundle. */
  private Runnable release = () -> {};

  Execution(
      AttemptFiles files,
      WorkerContext workshop,
      AttemptMetadata particulars,
      Mailbox mailbox,
      CompletableFuture<Stop> killRequest) {
    this.mailbox = mailbox;
    this.files = files;
    this.workshop = workshop;
    this.particulars = particulars;
    this.killRequest = killRequest;
    this.watch =
        new OutputWatch(
            workshop.launcher().output(files),
            files.applications(),
            workshop.applications().newOutputParser());
    this.conclusion = new Conclusion(files, workshop, watch, closing::add);
  }

  /**
   * Returns the attempt's metadata. It is set before the job can print anything, so that output is
   * never read without the masks for its secrets.
   */
  AttemptMetadata particulars() {
    return particulars;
  }

  /**
   * Returns the properties to store with the attempt. They are set before the job can print
   * anything, and are null for a task of a plan.
   */
  @Nullable AttemptProperties properties() {
    return properties;
  }

  /**
   * Requests that the processes left by the run's earlier jobs also be killed when this attempt
   * ends.
   */
  void killRunToo() {
    killsRun = true;
  }

  AttemptDetails details() {
    return conclusion.details(particulars);
  }

  /**
   * Starts the attempt, and waits for its result. {@code retryDirectory} tries again to create the
   * run's directory, and is used if the disk was full.
   */
  Result launch(
      Action.Launch launch,
      CompletableFuture<Path> runDirectory,
      Supplier<CompletableFuture<Path>> again,
      CompletableFuture<?> released)
      throws InterruptedException {
    return conclude(
        () -> {
          for (int tries = 1; ; tries++) {
            try {
              return start(launch, tries == 1 ? runDirectory : again.get(), released);
            } catch (IOException e) {
              // The disk can fill up between a heartbeat and the launch in its reply. In that case,
              // free the reserved space and try again.
              if (tries == TRIES_ON_FULL_DISK
                  || Files.exists(files.claim())
                  || !workshop.reserve().releaseIfFull()) {
                throw e;
              }
              release.run();
              release = () -> {};
              files.unshareScratch();
            }
          }
        });
  }

  private Outcome start(
      Action.Launch launch, CompletableFuture<Path> runDirectory, CompletableFuture<?> released)
      throws InvalidJobException, IOException, InterruptedException {
    if (!runDirectory.isDone() && workshop.launcher().confines(launch)) {
      // Start a supervisor with the site's default access while the directory is prepared. Most job
      // types request no more than that.
      Settings settings = workshop.settings();
      workshop
          .launcher()
          .warmUp(new Scope(launch.project(), Policy.allowedBy(settings::text, settings.home())));
    }
    awaitEither(runDirectory, "the project");
    TaskAssignment task = launch.assignment();
    if (task != null && task.parcel() != null && !killRequest.isDone()) {
      awaitEither(
          workshop.plans().localise(files.id().run(), task, task.parcel()),
          "the files of its plan");
    }
    // An attempt that was stored before a crash may already have started, so it must not be
    // prepared again.
    Optional<AttemptMetadata> stored = AttemptMetadata.read(files, workshop);
    if (stored.isPresent()) {
      particulars = stored.get();
      resume();
      return conclusion.of(
          killRequest.isDone() ? attach().adopt() : attach().startStored(released), particulars);
    }
    Optional<AttemptSpec> spec =
        killRequest.isDone() ? Optional.empty() : prepare(launch, runDirectory.join());
    if (spec.isEmpty()) {
      return killRequest.isDone()
          ? conclusion.of(attach().adopt(), particulars)
          : Outcome.succeeded(null, Map.of());
    }
    AttemptHandle processes = attach();
    boolean isRetry =
        files.id().number() > 0
            || (task == null && launch.properties().containsKey(AttemptDetails.LEFT_ATTEMPTS));
    // Earlier attempts are killed only for jobs and foreach items. Other plans may deliberately run
    // two attempts of one task.
    if (isRetry && (task == null || task.stage().equals(Foreach.STAGE))) {
      Optional<String> survivors = processes.killPredecessors();
      if (survivors.isPresent()) {
        throw new InvalidJobException(
            "It was not started, because processes of its earlier attempt could not be stopped: %s."
                .formatted(survivors.get()));
      }
      ExternalCleanup work = particulars.outside();
      if (work != null) {
        conclusion.cleanUp(work, processes).stopPredecessors(launch, spec.get().commands());
      }
    }
    return conclusion.of(processes.start(spec.get(), released), particulars);
  }

  Result adopt() throws InterruptedException {
    return conclude(
        () -> {
          resume();
          return conclusion.ofAdopted(attach().adopt(), particulars);
        });
  }

  private void resume() throws IOException {
    String copy = particulars.typeCopy();
    if (copy != null) {
      release = workshop.jobTypes().hold(copy);
    }
    watch.recall();
    mailbox.reopen();
  }

  private void awaitEither(CompletableFuture<Path> copy, String what)
      throws InvalidJobException, IOException, InterruptedException {
    try {
      CompletableFuture.anyOf(copy, killRequest).get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof InvalidJobException refusal) {
        throw refusal;
      }
      Throwable cause =
          e.getCause() instanceof UncheckedIOException unchecked
              ? unchecked.getCause()
              : e.getCause();
      throw new IOException(
          what
              + " could not be copied into the run's directory: "
              + requireNonNull(cause).getMessage(),
          cause);
    }
  }

  private Optional<AttemptSpec> prepare(Action.Launch launch, Path runDirectory)
      throws InvalidJobException, IOException, InterruptedException {
    if (Planning.isNeeded(launch)) {
      particulars =
          AttemptMetadata.of(
              launch.name(),
              Masks.of(Property.values(launch.properties())).and(launch.secrets().values()));
      TaskProperties given = new TaskProperties(launch, Set.of(), runDirectory, files, workshop);
      properties = given.shown();
      Mailbox.file(
          Planning.plan(given, Planning.view(launch, files, workshop), masks(), workshop), files);
      mailbox.openIfCreated();
      return Optional.empty();
    }
    Lease type = workshop.jobTypes().lease(launch.type(), TaskProperties.pin(launch, workshop));
    release = type.release();
    Preparation preparation = new Preparation(launch, type, files, workshop);
    try {
      TaskProperties given =
          new TaskProperties(
              launch, type.description().verbatimKeys(), runDirectory, files, workshop);
      // The properties of instant jobs are not stored, because a flow can have very many of them
      // and they start no process.
      if (launch.assignment() == null && !type.description().isInstant()) {
        properties = given.shown();
      }
      return preparation.describe(given, runDirectory, killRequest);
    } finally {
      particulars = preparation.particulars();
      closing.addAll(preparation.notes());
      mailbox.openIfCreated();
    }
  }

  private AttemptHandle attach() {
    handle =
        workshop
            .launcher()
            .attach(
                files,
                particulars.constraints(),
                new AttemptHandle.Listener(killRequest, this::warn, this::look));
    return handle;
  }

  private void look() {
    watch.advance(masks());
    mailbox.collect();
  }

  private Masks masks() {
    return particulars.masks();
  }

  private Result conclude(Work work) throws InterruptedException {
    Outcome outcome;
    try {
      outcome = work.run();
    } catch (InvalidJobException e) {
      outcome = Outcome.failed(null, masks().apply(String.valueOf(e.getMessage())));
    } catch (IOException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      outcome = Outcome.failed(null, "The worker could not run the job: " + e.getMessage());
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      LOG.error("Attempt {} failed inside the worker.", files.id(), e);
      outcome =
          Outcome.failed(
              null, "The worker had an internal error. The worker's log has the details.");
    } finally {
      release.run();
    }
    outcome = mailbox.settle(outcome, killRequest, closing::add);
    if (handle != null) {
      outcome = conclusion.leaveNothing(outcome, handle, particulars, killsRun);
    }
    String reason = outcome.reason();
    closing.add(
        reason != null
            ? new LogLine(LogLine.Level.ERROR, reason)
            : new LogLine(
                LogLine.Level.DEBUG,
                outcome.exitCode() == null
                    ? (mailbox.isOpen() ? "Its tasks are done." : "Nothing to run.")
                    : "Exit code 0."));
    return new Result(outcome, List.copyOf(closing));
  }

  private void warn(String message) {
    closing.add(new LogLine(LogLine.Level.WARN, message));
  }
}
