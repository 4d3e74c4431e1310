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

/**
 * Determines an attempt's outcome from how its processes ended, and stops any processes and cluster
 * work that they left behind.
 */
final class Conclusion {
  private static final Logger LOG = LoggerFactory.getLogger(Conclusion.class);

  private final AttemptFiles files;
  private final WorkerContext workshop;
  private final OutputWatch watch;
  private final Consumer<LogLine> log;
  private volatile boolean succeeded;
  private volatile Set<String> endedApplications = Set.of();

  /**
   * Whether the attempt's processes were killed or lost, and so could not stop the work that they
   * started on a cluster.
   */
  private boolean wasCutOff;

  /** Whether the outcome already lists processes that could not be killed. */
  private boolean hasSurvivors;

  /**
   * Whether the attempt succeeded under an earlier worker process, and its files were not synced to
   * disk.
   */
  private boolean mayBeUnwritten;

  Conclusion(AttemptFiles files, WorkerContext workshop, OutputWatch watch, Consumer<LogLine> log) {
    this.files = files;
    this.workshop = workshop;
    this.watch = watch;
    this.log = log;
  }

  /** Returns the attempt's progress, counters and applications. Any thread may call this. */
  AttemptDetails details(AttemptMetadata particulars) {
    AttemptDetails reported = watch.details();
    // Report 100% on success, because a MapReduce job with no reducers never prints more than 50%.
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
      // If background processes had to be killed, their work is incomplete, so the job fails
      // although it exited with 0.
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
   * Stops whatever the attempt left running, and appends what could not be stopped to the outcome's
   * reason. Only a job that succeeded may leave a daemon, because anything else would run alongside
   * a retry or survive a kill.
   *
   * @param killsRun whether also to stop the processes that the run's earlier jobs left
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
        // Mark the attempt as finished first, so that a kill of the run includes its daemons.
        processes.close();
      }
      warnings.append(killsRun ? warningOf(workshop.launcher().killRun(files.id().run())) : "");
      if (hasStarted) {
        workshop.directories().noteEnd(files.id().run(), particulars.jobName(), mayBeUnwritten);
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
    // This is needed after an ordinary failure too: a client that loses contact with the
    // ResourceManager exits, but its application keeps running.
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
