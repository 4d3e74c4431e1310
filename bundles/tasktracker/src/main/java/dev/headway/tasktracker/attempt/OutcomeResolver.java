package dev.headway.tasktracker.attempt;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.internal.jobtype.ExternalCleanup;
import dev.headway.internal.log.LogLine;
import dev.headway.internal.worker.AttemptDetails;
import dev.headway.internal.worker.Outcome;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.AttemptHandle;
import dev.headway.tasktracker.launch.Termination;
import dev.headway.tasktracker.log.OutputScanner;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Determines an attempt's outcome from how its processes ended, and stops any processes and cluster
 * work that they left behind.
 */
final class OutcomeResolver {
  private static final Logger LOG = LoggerFactory.getLogger(OutcomeResolver.class);

  private final AttemptFiles files;
  private final WorkerContext worker;
  private final OutputScanner outputScanner;
  private final Consumer<LogLine> log;
  private volatile boolean succeeded;
  private volatile Set<String> endedApplications = Set.of();

  /**
   * Whether the attempt's processes were killed or lost, and so could not stop the work that they
   * started on a cluster.
   */
  private boolean wasKilledOrLost;

  /** Whether the outcome already lists processes that could not be killed. */
  private boolean hasSurvivors;

  /**
   * Whether the attempt succeeded under an earlier worker process, and its files were not synced to
   * disk.
   */
  private boolean mayBeUnsynced;

  OutcomeResolver(
      AttemptFiles files,
      WorkerContext worker,
      OutputScanner outputScanner,
      Consumer<LogLine> log) {
    this.files = files;
    this.worker = worker;
    this.outputScanner = outputScanner;
    this.log = log;
  }

  /** Returns the attempt's progress, counters and applications. Any thread may call this. */
  AttemptDetails details(AttemptMetadata metadata) {
    AttemptDetails reported = outputScanner.details();
    // Report 100% on success, because a MapReduce job with no reducers never prints more than 50%.
    Integer percent =
        succeeded && reported.percent() != null ? Integer.valueOf(100) : reported.percent();
    return new AttemptDetails(
        metadata.typeVersion(),
        percent,
        reported.link(),
        reported.counters(),
        reported.applications(),
        reported.liveApplications().stream()
            .filter(id -> !endedApplications.contains(id))
            .toList());
  }

  Outcome ofAdopted(Termination termination, AttemptMetadata metadata) throws IOException {
    mayBeUnsynced =
        termination instanceof Termination.Exited exited
            && exited.code() == 0
            && !exited.isSynced();
    return of(termination, metadata);
  }

  Outcome of(Termination termination, AttemptMetadata metadata) throws IOException {
    outputScanner.finish(metadata.masks());
    if (termination instanceof Termination.Exited exited) {
      return ofExit(exited, metadata);
    }
    wasKilledOrLost = true;
    if (termination instanceof Termination.Failed failed) {
      return Outcome.failed(failed.code(), metadata.masks().apply(failed.reason()));
    }
    if (termination instanceof Termination.Stopped stopped) {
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

  private Outcome ofExit(Termination.Exited exited, AttemptMetadata metadata) throws IOException {
    int code = exited.code();
    Optional<String> interruption =
        exited
            .killedLeftovers()
            .map(
                "Stopped what the job left running in the background: %s. End the script with 'wait', or start it with nohup or setsid to let it live on."
                    ::formatted)
            .map(metadata.masks()::apply);
    if (code == 0) {
      // If background processes had to be killed, their work is incomplete, so the job fails
      // although it exited with 0.
      return interruption.isPresent()
          ? Outcome.failed(0, interruption.get())
          : withOutputs(metadata);
    }
    interruption.ifPresent(warning -> log.accept(new LogLine(LogLine.Level.WARN, warning)));
    wasKilledOrLost = ExitCodes.isSignal(code);
    return Outcome.failed(
        code,
        outputScanner
            .cause(metadata.masks())
            .map(cause -> cause + " (exit code " + code + ")")
            .orElseGet(() -> ExitCodes.explain(code)));
  }

  private Outcome withOutputs(AttemptMetadata metadata) throws IOException {
    try {
      Map<String, String> outputs =
          JobOutputReader.read(
              files.results(), () -> worker.launcher().view(files, metadata.constraints().scope()));
      succeeded = true;
      return Outcome.succeeded(0, metadata.masks().tag(outputs, files.id().task().job()));
    } catch (InvalidJobException e) {
      return Outcome.failed(0, metadata.masks().apply(String.valueOf(e.getMessage())));
    }
  }

  /**
   * Stops whatever the attempt left running, and appends what could not be stopped to the outcome's
   * reason. Only a job that succeeded may leave a daemon, because anything else would run alongside
   * a retry or survive a kill.
   *
   * @param killsRun whether also to stop the processes that the run's earlier jobs left
   */
  Outcome stopRemainingWork(
      Outcome outcome,
      AttemptHandle processes,
      AttemptMetadata metadata,
      @Nullable CredentialRefresher credentials,
      boolean killsRun)
      throws InterruptedException {
    StringBuilder warnings = new StringBuilder();
    try {
      boolean hasStarted = processes.hasStarted();
      if (hasStarted && outcome.kind() != Outcome.Kind.SUCCEEDED) {
        warnings.append(hasSurvivors ? "" : warningOf(processes.killRemaining()));
        warnings.append(stopExternalWork(processes, metadata, credentials));
      } else {
        // Mark the attempt as finished first, so that a kill of the run includes its daemons.
        processes.close();
      }
      warnings.append(killsRun ? warningOf(worker.launcher().killRun(files.id().run())) : "");
      if (hasStarted) {
        worker.directories().recordJobEnd(files.id().run(), metadata.jobName(), mayBeUnsynced);
      }
    } catch (IOException e) {
      LOG.warn("The worker could not clean up after attempt {}: {}", files.id(), e.toString());
    } finally {
      processes.close();
    }
    return warnings.isEmpty() || outcome.reason() == null
        ? outcome
        : new Outcome(
            outcome.kind(), outcome.exitCode(), outcome.reason() + warnings, outcome.outputs());
  }

  private static String warningOf(Optional<String> survivors) {
    return survivors
        .map(" Warning: these processes could not be stopped: %s."::formatted)
        .orElse("");
  }

  /**
   * Stops the attempt's work on a cluster, and returns any warnings to append to the outcome's
   * reason.
   */
  private String stopExternalWork(
      AttemptHandle processes, AttemptMetadata metadata, @Nullable CredentialRefresher credentials)
      throws InterruptedException {
    ExternalCleanup work = metadata.externalCleanup();
    if (work == null || !Files.exists(files.claim())) {
      return "";
    }
    if (credentials != null) {
      credentials.refreshForKill();
    }
    ExternalWorkStopper stopper = externalWorkStopper(work, processes);
    if (wasKilledOrLost) {
      stopper.runOnKill();
    }
    // This is needed after an ordinary failure too: a client that loses contact with the
    // ResourceManager exits, but its application keeps running.
    stopper.stopApplications(outputScanner.liveApplications());
    endedApplications = Set.copyOf(stopper.ended());
    return metadata
        .masks()
        .apply(
            stopper.warnings().stream()
                .map(warning -> " Warning: " + warning)
                .collect(Collectors.joining()));
  }

  ExternalWorkStopper externalWorkStopper(ExternalCleanup work, AttemptHandle processes) {
    return new ExternalWorkStopper(
        work,
        processes.helperCommands(worker.limits().cleanUp()),
        worker,
        note -> log.accept(new LogLine(LogLine.Level.DEBUG, note)));
  }
}
