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
import dev.headway.tasktracker.log.OutputWatch;
import dev.headway.tasktracker.plan.Mailbox;
import dev.headway.tasktracker.process.AttemptFiles;
import dev.headway.tasktracker.process.Ending;
import dev.headway.tasktracker.process.Stop;
import dev.headway.tasktracker.process.Supervision;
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

  /** A shell gives a process that a signal ended the exit code of this plus the signal's number. */
  private static final int SIGNAL_BASE = 128;

  private static final int LAST_SIGNAL = 64;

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
  private volatile @Nullable AttemptProperties properties;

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
    this.watch = new OutputWatch(files.output(), files.applications());
  }

  /** Set before the job can print anything, so that no secret is ever read without its mask. */
  Particulars particulars() {
    return particulars;
  }

  /** Set before the job can print anything, and only for a job's own attempt. */
  @Nullable AttemptProperties properties() {
    return properties;
  }

  /** How much of the output has been searched for an engine's reports. */
  long inspected() {
    return watch.position();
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
        reported.applications());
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
          if (killRequest.isDone()) {
            mailbox.openIfCreated();
            return judge(supervision().adopt());
          }
          // A script from before a crash may be in a supervisor's hands, so it must stay as it is.
          if (files.script().toFile().exists()) {
            particulars = Particulars.read(files).orElse(particulars);
            resume();
          } else if (!prepare(launch, runDirectory.join())) {
            return killRequest.isDone()
                ? judge(supervision().adopt())
                : Outcome.succeeded(null, Map.of());
          }
          return judge(supervision().start(workshop.supervisors(), released));
        });
  }

  Result adopt() throws InterruptedException {
    return conclude(
        () -> {
          resume();
          return judge(supervision().adopt());
        });
  }

  private void resume() throws IOException {
    String copy = particulars.typeCopy();
    if (copy != null) {
      release = workshop.jobTypes().hold(copy);
    }
    watch.recall();
    mailbox.openIfCreated();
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

  private boolean prepare(Action.Launch launch, Path runDirectory)
      throws InvalidJobException, IOException, InterruptedException {
    if (Planning.isNeeded(launch)) {
      particulars =
          particulars.withTerms(
              Masks.of(Property.values(launch.properties())).and(launch.secrets().values()),
              "",
              Long.MAX_VALUE);
      TaskProperties given = new TaskProperties(launch, Set.of(), runDirectory, files, workshop);
      properties = given.shown();
      Mailbox.file(Planning.plan(given, masks(), workshop), files);
      mailbox.openIfCreated();
      return false;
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
      return preparation.writeScript(given, runDirectory, killRequest);
    } finally {
      particulars = preparation.particulars();
      closing.addAll(preparation.notes());
      mailbox.openIfCreated();
    }
  }

  private Supervision supervision() {
    Stop timeout =
        new Stop(
            Outcome.Kind.FAILED,
            "It ran past its timeout of " + particulars.timeout() + ", and was killed.");
    Supervision.Terms terms =
        new Supervision.Terms(
            workshop.marker(files.id()),
            particulars.otherAccount(),
            particulars.deadline(),
            timeout,
            workshop.limits().killGrace(),
            workshop.clock());
    return new Supervision(files, terms, killRequest, this::warn, this::look);
  }

  private void look() {
    watch.advance(masks());
    mailbox.collect();
  }

  private Masks masks() {
    return particulars.masks();
  }

  private Outcome judge(Ending ending) throws IOException, InterruptedException {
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
              .orElseGet(() -> explain(code));
      // A client that a signal ended has left its application running, and a retry would start a
      // second.
      return Outcome.failed(
          code,
          code > SIGNAL_BASE && code <= SIGNAL_BASE + LAST_SIGNAL
              ? reason + stopOutsideWork()
              : reason);
    }
    if (ending instanceof Ending.Stopped stopped) {
      String warning =
          stopped
              .survivors()
              .map(" Warning: these processes could not be stopped: %s."::formatted)
              .orElse("");
      return new Outcome(
          stopped.stop().kind(),
          null,
          stopped.stop().reason() + warning + stopOutsideWork(),
          Map.of());
    }
    return Outcome.lost(
        "The attempt was lost: its supervisor is gone and left no exit code, as after a restart of the machine."
            + stopOutsideWork());
  }

  private Outcome withOutputs() throws IOException {
    try {
      Map<String, String> outputs = Results.read(files.results());
      succeeded = true;
      return Outcome.succeeded(0, masks().tag(outputs, files.id().task().job()));
    } catch (InvalidJobException e) {
      return Outcome.failed(0, masks().apply(String.valueOf(e.getMessage())));
    }
  }

  /** Returns the warnings to add to the reason, if any. */
  private String stopOutsideWork() throws InterruptedException {
    OutsideWork work = particulars.outside();
    if (work == null || !Files.exists(files.claim())) {
      return "";
    }
    List<String> warnings =
        new ClusterCleanUp(
                work,
                particulars.otherAccount(),
                files,
                workshop,
                note -> closing.add(new LogLine(LogLine.Level.DEBUG, note)))
            .run(watch.liveApplications());
    return masks()
        .apply(
            warnings.stream().map(warning -> " Warning: " + warning).collect(Collectors.joining()));
  }

  private static String explain(int exitCode) {
    return "Exit code "
        + exitCode
        + switch (exitCode) {
          case 126 -> ", which usually means that a program is not executable.";
          case 127 ->
              ", which usually means that a program or a script's interpreter was not found.";
          case 137 -> ", which usually means that it was killed, perhaps for want of memory.";
          default -> ".";
        };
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
    outcome = mailbox.settle(outcome, killRequest, closing::add);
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
