package dev.headway.tasktracker.process;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.Settings;
import dev.headway.core.worker.Confinement;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.settings.RunSettings;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.AttemptId;
import dev.headway.tasktracker.account.JobAccounts;
import dev.headway.tasktracker.confinement.Confiner;
import dev.headway.tasktracker.files.ProjectFolder;
import dev.headway.tasktracker.launch.AttemptConstraints;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.AttemptHandle;
import dev.headway.tasktracker.launch.AttemptLimits;
import dev.headway.tasktracker.launch.AttemptOutput;
import dev.headway.tasktracker.launch.ConfinementScope;
import dev.headway.tasktracker.launch.ContainerRunner;
import dev.headway.tasktracker.launch.FileView;
import dev.headway.tasktracker.launch.Launcher;
import dev.headway.tasktracker.launch.ProcessMarkers;
import dev.headway.tasktracker.os.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Runs attempts as processes on the worker's machine, under supervisors that outlive the worker.
 *
 * <p>A confined attempt runs under a supervisor that is already confined, so confinement adds
 * nothing to the attempt's start-up time. That is impossible if jobs run as other accounts, because
 * sudo does not work inside the confinement. The supervisors are then unconfined, and each command
 * that runs as the worker's own account is confined when it starts.
 */
public final class LocalLauncher implements Launcher {
  final Path worker;
  final Platform platform = Platform.detect();
  final JobAccounts accounts;
  final Confiner confiner;
  final ProcessMarkers markers;
  final ProcessKiller killer;
  final SupervisorPool supervisors;

  private final Supplier<ContainerRunner> containers;
  private final Path unconfined;
  private final Optional<Watchdog> watchdog;
  private final Set<AttemptFiles> toAdopt = new HashSet<>();

  /**
   * The attempts that an earlier worker process prepared but that were not claimed. An old
   * supervisor may still start one, so its files must stay where they are.
   */
  private final Map<AttemptId, AttemptFiles> prepared = new ConcurrentHashMap<>();

  /** The marker numbers of the attempts that have not finished. */
  private final Set<Long> liveMarkers = ConcurrentHashMap.newKeySet();

  public LocalLauncher(
      Settings settings,
      Path worker,
      ProcessMarkers markers,
      JobAccounts accounts,
      Confiner confiner,
      AttemptLimits limits,
      Supplier<ContainerRunner> containers)
      throws IOException {
    this.containers = containers;
    this.worker = worker;
    this.markers = markers;
    this.accounts = accounts;
    this.confiner = confiner;
    this.killer = new ProcessKiller(accounts, limits.killGrace());
    this.unconfined = worker.resolve("attempts");
    this.watchdog =
        settings.durable()
            ? Optional.empty()
            : Optional.of(new Watchdog(settings.state(), platform, markers, limits.killGrace()));
    this.supervisors =
        new SupervisorPool(
            worker, platform, confiner, limits.logBytes(), RunSettings.SLOTS.from(settings));
    classifyAttempts(AttemptFiles.in(unconfined, unconfined));
    for (ProjectFolder project : ProjectFolder.all(worker)) {
      classifyAttempts(AttemptFiles.in(project.attempts(), project.shared()));
    }
    if (!confinesSupervisors()) {
      supervisors.warmUp(new SupervisorPool.Key(unconfined, unconfined, Optional.empty()));
    }
  }

  private void classifyAttempts(Set<AttemptFiles> found) throws IOException {
    for (AttemptFiles files : found) {
      if (files.isClaimedOrStopped()) {
        toAdopt.add(files);
      } else if (Files.exists(files.script())) {
        prepared.put(files.id(), files);
      } else {
        files.unshareScratch();
      }
    }
  }

  boolean confinesSupervisors() {
    return confiner.canConfine() && !accounts.areInUse();
  }

  @Override
  public Confinement confinement() {
    return confiner.confinement();
  }

  @Override
  public boolean confines(Action.Launch launch) {
    return !launch.isTrusted() && (confiner.canConfine() || accounts.areInUse());
  }

  @Override
  public Set<AttemptFiles> takeAdoptable() {
    Set<AttemptFiles> taken = Set.copyOf(toAdopt);
    toAdopt.clear();
    return taken;
  }

  @Override
  public AttemptFiles filesOf(Action.Launch launch) {
    if (prepared.containsKey(launch.attempt()) || launch.isTrusted() || !confinesSupervisors()) {
      return filesOf(launch.attempt());
    }
    ProjectFolder project = ProjectFolder.of(worker, launch.project());
    return new AttemptFiles(project.attempts(), project.shared(), launch.attempt());
  }

  @Override
  public AttemptFiles filesOf(AttemptId attempt) {
    return requireNonNullElse(
        prepared.remove(attempt), new AttemptFiles(unconfined, unconfined, attempt));
  }

  @Override
  public Optional<String> metadataOf(AttemptFiles files) throws IOException {
    return AttemptScript.header(files);
  }

  @Override
  public AttemptOutput output(AttemptFiles files) {
    return new OutputFile(files.output());
  }

  @Override
  public void warmUp(ConfinementScope scope) {
    if (confinesSupervisors()) {
      try {
        ProjectFolder project = ProjectFolder.of(worker, scope.project()).create();
        supervisors.warmUp(
            new SupervisorPool.Key(project.attempts(), project.shared(), Optional.of(scope)));
      } catch (IOException e) {
        // Ignored, because an attempt that needs a supervisor will get the same error and report
        // it.
      }
    }
  }

  @Override
  public AttemptHandle attach(
      AttemptFiles files, AttemptConstraints constraints, AttemptHandle.Listener listener) {
    if (constraints.container().isPresent()) {
      watchdog.ifPresent(
          shell -> containers.get().removalCommand(files.id().run()).ifPresent(shell::addCleanUp));
      return containers.get().attach(this, files, constraints, listener);
    }
    ProcessMarkers.Marker marker = markers.of(files.id());
    long number = marker.number();
    liveMarkers.add(number);
    watchdog.ifPresent(shell -> shell.watch(ProcessMarkers.runOf(number)));
    return new LocalAttempt(
        this, files, marker, constraints, listener, () -> liveMarkers.remove(number));
  }

  @Override
  public FileView view(AttemptFiles files, Optional<ConfinementScope> scope) {
    return scope
        .map(
            its ->
                confiner.view(
                    its.access(),
                    WorkerFileAccess.of(files, ProjectFolder.of(worker, its.project()))))
        .orElse(FileView.UNRESTRICTED);
  }

  @Override
  public Optional<String> killRun(RunKey run) throws IOException, InterruptedException {
    long ofRun = markers.number(run);
    // The set of marker numbers is computed once, because a retry of the run may start while these
    // processes are still ending.
    return killer.killByMarkerNumbers(
        ProcessTable.read().byPid().values().stream()
            .map(ProcessTable.Entry::markerNumber)
            .filter(
                number -> ProcessMarkers.runOf(number) == ofRun && !liveMarkers.contains(number))
            .collect(Collectors.toSet()));
  }

  @Override
  public void close() {
    supervisors.close();
    watchdog.ifPresent(Watchdog::close);
  }
}
