package dev.headway.tasktracker.attempt;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.internal.jobtype.ExternalCleanup;
import dev.headway.internal.log.LogLine;
import dev.headway.internal.worker.AttemptDetails;
import dev.headway.internal.worker.Outcome;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.AttemptHandle;
import dev.headway.tasktracker.launch.Ending;
import dev.headway.tasktracker.log.OutputWatch;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns the way that an attempt's processes ended into its outcome, and stops what they left. */
final class Conclusion {
  private static final Logger LOG = LoggerFactory.getLogger(Conclusion.class);

  private final AttemptFiles files;
  private final WorkerContext workshop;
  private final OutputWatch watch;
  private final Consumer<LogLine> log;
  private volatile boolean succeeded;
  private volatile Set<String> endedApplications = Set.of();

  /** Whether its processes had no chance to end what they started on a cluster. */
  private boolean wasCutOff;

  /** Whether a stop has already named processes that it could not end. */
  private boolean hasSurvivors;

  /** Whether it ended well under an earlier worker, with nothing to sync its files. */
  private boolean mayBeUnwritten;

  Conclusion(AttemptFiles files, WorkerContext workshop, OutputWatch watch, Consumer<LogLine> log) {
    this.files = files;
    this.workshop = workshop;
    this.watch = watch;
    this.log = log;
  }

  /** Any thread may ask. */
  AttemptDetails details(AttemptMetadata particulars) {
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

  Outcome ofAdopted(Ending ending, AttemptMetadata particulars) throws IOException {
    mayBeUnwritten =
        ending instanceof Ending.Exited exited && exited.code() == 0 && !exited.isSynced();
    return of(ending, particulars);
  }

  Outcome of(Ending ending, AttemptMetadata particulars) throws IOException {
    watch.finish(particulars.masks());
    if (ending instanceof Ending.Exited exited) {
      return ofExit(exited, particulars);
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

  private Outcome ofExit(Ending.Exited exited, AttemptMetadata particulars) throws IOException {
    int code = exited.code();
    Optional<String> interruption =
        exited
            .interrupted()
            .map(
                "Stopped what the job left running in the background: %s. End the script with 'wait', or start it with nohup or setsid to let it live on."
                    ::formatted)
            .map(particulars.masks()::apply);
    if (code == 0) {
      // Work that was cut off has not been done, whatever the exit code says.
      return interruption.isPresent()
          ? Outcome.failed(0, interruption.get())
          : withOutputs(particulars);
    }
    interruption.ifPresent(warning -> log.accept(new LogLine(LogLine.Level.WARN, warning)));
    wasCutOff = ExitCodes.isSignal(code);
    return Outcome.failed(
        code,
        watch
            .cause(particulars.masks())
            .map(cause -> cause + " (exit code " + code + ")")
            .orElseGet(() -> ExitCodes.explain(code)));
  }

  private Outcome withOutputs(AttemptMetadata particulars) throws IOException {
    try {
      Map<String, String> outputs =
          Results.read(
              files.results(),
              () -> workshop.launcher().view(files, particulars.constraints().scope()));
      succeeded = true;
      return Outcome.succeeded(0, particulars.masks().tag(outputs, files.id().task().job()));
    } catch (InvalidJobException e) {
      return Outcome.failed(0, particulars.masks().apply(String.valueOf(e.getMessage())));
    }
  }

  /**
   * Only a job that has succeeded may leave a daemon: anything else would run beside a retry, or
   * after a kill. Adds what could not be stopped to the reason.
   *
   * @param killsRun whether to stop what the run's earlier jobs left too
   */
  Outcome leaveNothing(
      Outcome outcome, AttemptHandle processes, AttemptMetadata particulars, boolean killsRun)
      throws InterruptedException {
    StringBuilder warnings = new StringBuilder();
    try {
      boolean hasStarted = processes.hasStarted();
      if (hasStarted && outcome.kind() != Outcome.Kind.SUCCEEDED) {
        warnings.append(hasSurvivors ? "" : warningOf(processes.killRemaining()));
        warnings.append(stopOutsideWork(processes, particulars));
      } else {
        // It counts as finished, so a daemon of its own goes with the others.
        processes.close();
      }
      warnings.append(killsRun ? warningOf(workshop.launcher().killRun(files.id().run())) : "");
      if (hasStarted) {
        workshop.directories().noteEnd(files.id().run(), particulars.jobName(), mayBeUnwritten);
      }
    } catch (IOException e) {
      LOG.warn("The worker could not tidy up after attempt {}: {}", files.id(), e.toString());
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

  /** Returns the warnings to add to the reason, if any. */
  private String stopOutsideWork(AttemptHandle processes, AttemptMetadata particulars)
      throws InterruptedException {
    ExternalCleanup work = particulars.outside();
    if (work == null || !Files.exists(files.claim())) {
      return "";
    }
    ExternalWorkStopper cleanUp = cleanUp(work, processes);
    if (wasCutOff) {
      cleanUp.runOnKill();
    }
    // A client that loses the ResourceManager fails by itself, and its application goes on.
    cleanUp.stopApplications(watch.liveApplications());
    endedApplications = Set.copyOf(cleanUp.ended());
    return particulars
        .masks()
        .apply(
            cleanUp.warnings().stream()
                .map(warning -> " Warning: " + warning)
                .collect(Collectors.joining()));
  }

  ExternalWorkStopper cleanUp(ExternalCleanup work, AttemptHandle processes) {
    return new ExternalWorkStopper(
        work,
        processes.errands(workshop.limits().cleanUp()),
        workshop,
        note -> log.accept(new LogLine(LogLine.Level.DEBUG, note)));
  }
}
