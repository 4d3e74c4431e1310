package dev.headway.tasktracker.attempt;

import static java.util.Objects.requireNonNull;

import dev.headway.core.Masks;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.project.Property;
import dev.headway.core.run.AttemptProperties;
import dev.headway.core.run.LogLine;
import dev.headway.core.task.Assignment;
import dev.headway.core.worker.Action;
import dev.headway.core.worker.AttemptDetails;
import dev.headway.core.worker.Outcome;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.AttemptHandle;
import dev.headway.tasktracker.launch.AttemptSpec;
import dev.headway.tasktracker.launch.Ending;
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
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries out one attempt from its launch or its adoption to its outcome, on a thread of its own.
 */
final class Execution {
  private static final Logger LOG = LoggerFactory.getLogger(Execution.class);

  /**
   * How the attempt ended.
   *
   * @param closing the lines with which its log ends
   */
  record Result(Outcome outcome, List<LogLine> closing) {}

  private interface Work {
    Outcome run() throws InvalidJobException, IOException, InterruptedException;
  }

  private final AttemptFiles files;
  private final Workshop workshop;
  private final CompletableFuture<Stop> killRequest;
  private final List<LogLine> closing = new ArrayList<>();
  private final OutputWatch watch;
  private final Mailbox mailbox;
  private volatile Particulars particulars;
  private volatile boolean succeeded;
  private volatile Set<String> endedApplications = Set.of();
  private volatile boolean killsRun;
  private volatile @Nullable AttemptProperties properties;

  /** Null until there is something to start or to adopt. */
  private @Nullable AttemptHandle handle;

  /** Whether its processes had no chance to end what they started on a cluster. */
  private boolean wasCutOff;

  /** Whether a stop has already named processes that it could not end. */
  private boolean hasSurvivors;

  /** Whether it ended well under an earlier worker, with nothing to sync its files. */
  private boolean mayBeUnwritten;

  /** Lets go of the job type's bundle. */
  private Runnable release = () -> {};

  Execution(
      AttemptFiles files,
      Workshop workshop,
      Particulars particulars,
      Mailbox mailbox,
      CompletableFuture<Stop> killRequest) {
    this.mailbox = mailbox;
    this.files = files;
    this.workshop = workshop;
    this.particulars = particulars;
    this.killRequest = killRequest;
    this.watch = new OutputWatch(workshop.launcher().output(files), files.applications());
  }

  /** Set before the job can print anything, so that no secret is ever read without its mask. */
  Particulars particulars() {
    return particulars;
  }

  /** Set before the job can print anything, and only for a job's own attempt. */
  @Nullable AttemptProperties properties() {
    return properties;
  }

  /** Has its end take along what the run's earlier jobs left running. */
  void killRunToo() {
    killsRun = true;
  }

  AttemptDetails details() {
    AttemptDetails reported = watch.details();
    // A job with no reducers never prints more than half.
    Integer percent =
        succeeded && reported.percent() != null ? Integer.valueOf(100) : reported.percent();
    return new AttemptDetails(
        particulars.typeVersion(),
        percent,
        reported.link(),
        reported.counters(),
        reported.applications(),
        reported.liveApplications().stream()
            .filter(id -> !endedApplications.contains(id))
            .toList());
  }

  Result launch(
      Action.Launch launch, CompletableFuture<Path> runDirectory, CompletableFuture<?> released)
      throws InterruptedException {
    return conclude(
        () -> {
          awaitEither(runDirectory, "the project");
          Assignment task = launch.assignment();
          if (task != null && task.parcel() != null && !killRequest.isDone()) {
            awaitEither(
                workshop.plans().localise(files.id().run(), task, task.parcel()),
                "the files of its plan");
          }
          // What was stored before a crash may have been started, so it must stay as it is.
          Optional<Particulars> stored = Particulars.read(files, workshop);
          if (stored.isPresent()) {
            particulars = stored.get();
            resume();
            return judge(killRequest.isDone() ? attach().adopt() : attach().startStored(released));
          }
          Optional<AttemptSpec> spec =
              killRequest.isDone() ? Optional.empty() : prepare(launch, runDirectory.join());
          if (spec.isEmpty()) {
            return killRequest.isDone()
                ? judge(attach().adopt())
                : Outcome.succeeded(null, Map.of());
          }
          AttemptHandle processes = attach();
          // A plan may run two attempts at one task on purpose.
          Optional<String> survivors =
              task == null ? processes.killPredecessors() : Optional.empty();
          if (survivors.isPresent()) {
            throw new InvalidJobException(
                "It was not started, because processes of its earlier attempt could not be stopped: %s."
                    .formatted(survivors.get()));
          }
          OutsideWork work = particulars.outside();
          if (work != null
              && files.id().number() > 0
              && (task == null || task.stage().equals(Foreach.STAGE))) {
            cleanUp(work, processes).stopPredecessors(launch, spec.get().commands());
          }
          return judge(processes.start(spec.get(), released));
        });
  }

  Result adopt() throws InterruptedException {
    return conclude(
        () -> {
          resume();
          Ending ending = attach().adopt();
          mayBeUnwritten =
              ending instanceof Ending.Exited exited && exited.code() == 0 && !exited.isSynced();
          return judge(ending);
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
          particulars.withMasks(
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
      // A flow can have very many instant jobs, and they start no process.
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

  private Outcome judge(Ending ending) throws IOException {
    watch.finish(masks());
    if (ending instanceof Ending.Exited exited) {
      int code = exited.code();
      Optional<String> interruption =
          exited
              .interrupted()
              .map(
                  "Stopped what the job left running in the background: %s. End the script with 'wait', or start it with nohup or setsid to let it live on."
                      ::formatted)
              .map(masks()::apply);
      if (code == 0) {
        // Work that was cut off has not been done, whatever the exit code says.
        return interruption.isPresent() ? Outcome.failed(0, interruption.get()) : withOutputs();
      }
      interruption.ifPresent(this::warn);
      String reason =
          watch
              .cause(masks())
              .map(cause -> cause + " (exit code " + code + ")")
              .orElseGet(() -> ExitCodes.explain(code));

      wasCutOff = ExitCodes.isSignal(code);
      return Outcome.failed(code, reason);
    }
    wasCutOff = true;
    if (ending instanceof Ending.Stopped stopped) {
      hasSurvivors = stopped.survivors().isPresent();
      return new Outcome(
          stopped.stop().kind(),
          null,
          stopped.stop().reason() + warningOf(stopped.survivors()),
          Map.of());
    }
    return Outcome.lost(
        "The attempt was lost: its supervisor is gone and left no exit code, as after a restart of the machine.");
  }

  private static String warningOf(Optional<String> survivors) {
    return survivors
        .map(" Warning: these processes could not be stopped: %s."::formatted)
        .orElse("");
  }

  /**
   * Only a job that has succeeded may leave a daemon: anything else would run beside a retry, or
   * after a kill. Adds what could not be stopped to the reason.
   */
  private Outcome leaveNothing(Outcome outcome) throws InterruptedException {
    String warnings = "";
    try {
      boolean hasStarted = handle != null && handle.hasStarted();
      if (handle != null && hasStarted && outcome.kind() != Outcome.Kind.SUCCEEDED) {
        warnings += hasSurvivors ? "" : warningOf(handle.killRemaining());
        warnings += stopOutsideWork(handle);
      }
      if (hasStarted) {
        workshop.directories().noteEnd(files.id().run(), particulars.jobName(), mayBeUnwritten);
      }
      if (handle != null && !hasSurvivors) {
        handle.close();
      }
      warnings += killsRun ? warningOf(workshop.launcher().killRun(files.id().run())) : "";
    } catch (IOException e) {
      LOG.warn("The worker could not tidy up after attempt {}: {}", files.id(), e.toString());
    } finally {
      if (handle != null) {
        handle.close();
      }
    }
    return warnings.isEmpty() || outcome.reason() == null
        ? outcome
        : new Outcome(
            outcome.kind(), outcome.exitCode(), outcome.reason() + warnings, outcome.outputs());
  }

  private Outcome withOutputs() throws IOException {
    try {
      Map<String, String> outputs =
          Results.read(
              files.results(),
              () -> workshop.launcher().view(files, particulars.constraints().scope()));
      succeeded = true;
      return Outcome.succeeded(0, masks().tag(outputs, files.id().task().job()));
    } catch (InvalidJobException e) {
      return Outcome.failed(0, masks().apply(String.valueOf(e.getMessage())));
    }
  }

  /** Returns the warnings to add to the reason, if any. */
  private String stopOutsideWork(AttemptHandle processes) throws InterruptedException {
    OutsideWork work = particulars.outside();
    if (work == null || !Files.exists(files.claim())) {
      return "";
    }
    ClusterCleanUp cleanUp = cleanUp(work, processes);
    if (wasCutOff) {
      cleanUp.runOnKill();
    }
    // A client that loses the ResourceManager fails by itself, and its application goes on.
    cleanUp.stopApplications(watch.liveApplications());
    endedApplications = Set.copyOf(cleanUp.ended());
    List<String> warnings = cleanUp.warnings();
    return masks()
        .apply(
            warnings.stream().map(warning -> " Warning: " + warning).collect(Collectors.joining()));
  }

  private ClusterCleanUp cleanUp(OutsideWork work, AttemptHandle processes) {
    return new ClusterCleanUp(
        work,
        processes.errands(workshop.limits().cleanUp()),
        workshop,
        note -> closing.add(new LogLine(LogLine.Level.DEBUG, note)));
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
      outcome = Outcome.failed(null, "The worker met a fault of its own. Its log has the details.");
    } finally {
      release.run();
    }
    outcome = leaveNothing(mailbox.settle(outcome, killRequest, closing::add));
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
