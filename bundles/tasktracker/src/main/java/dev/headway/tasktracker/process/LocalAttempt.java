package dev.headway.tasktracker.process;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.internal.jobtype.HelperCommands;
import dev.headway.internal.log.LogLine;
import dev.headway.internal.worker.AttemptId;
import dev.headway.tasktracker.files.ProjectFolder;
import dev.headway.tasktracker.launch.AttemptConstraints;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.AttemptHandle;
import dev.headway.tasktracker.launch.AttemptSpec;
import dev.headway.tasktracker.launch.ConfinementScope;
import dev.headway.tasktracker.launch.ProcessMarkers;
import dev.headway.tasktracker.launch.Termination;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One attempt of a {@link LocalLauncher}. It writes the attempt's script, and passes it to a
 * supervisor.
 */
final class LocalAttempt implements AttemptHandle {
  private static final List<String> SHELL = List.of("/bin/sh", "-s");

  private final LocalLauncher launcher;
  private final AttemptFiles files;
  private final ProcessMarkers.Marker marker;
  private final AttemptConstraints constraints;
  private final Listener listener;
  private final Runnable onClose;
  private final AttemptMonitor monitor;

  LocalAttempt(
      LocalLauncher launcher,
      AttemptFiles files,
      ProcessMarkers.Marker marker,
      AttemptConstraints constraints,
      Listener listener,
      Runnable onClose) {
    this.launcher = launcher;
    this.files = files;
    this.marker = marker;
    this.constraints = constraints;
    this.listener = listener;
    this.onClose = onClose;
    this.monitor = new AttemptMonitor(files, constraints, listener, marker, launcher.killer);
  }

  @Override
  public Optional<Termination> setUp(AttemptSpec spec)
      throws InvalidJobException, IOException, InterruptedException {
    Optional<Termination> failure =
        new SetUpRunner(files, constraints, listener, launcher.killer).run(spec.setUp());
    if (failure.isPresent()) {
      return failure;
    }
    AttemptFiles.createShared(files.results());
    if (constraints.account().isPresent()) {
      launcher.accounts.grantAccess(constraints.account().get(), spec.runDirectory(), files);
    } else if (isConfinedByCommand()) {
      files.createScratch();
      AttemptFiles.createShared(files.attachment());
    }
    return Optional.empty();
  }

  @Override
  public Termination start(AttemptSpec spec, CompletableFuture<?> release)
      throws InvalidJobException, IOException, InterruptedException {
    String script = script(spec);
    files.shareScratch();
    files.writeAtomically(files.script(), script);
    return startStored(release);
  }

  private String script(AttemptSpec spec) throws InvalidJobException {
    AttemptScript script = new AttemptScript(launcher.platform, spec.metadata(), marker.number());
    spec.notes().forEach(script::addLogLine);
    for (Command command : spec.commands()) {
      Map<String, String> environment = new LinkedHashMap<>(command.environment());
      environment.put(marker.variable(), "1");
      script.addLogLine(new LogLine(LogLine.Level.DEBUG, "Command: " + command.display()));
      if (constraints.account().isPresent() || isConfinedByCommand()) {
        script.addCommandInShell(shell(), command.arguments(), spec.directory(), environment);
      } else {
        script.addCommand(command.arguments(), spec.directory(), environment);
      }
    }
    return script.toString();
  }

  private Optional<ConfinementScope> scope() {
    return constraints.scope().filter(any -> launcher.confiner.canConfine());
  }

  private boolean isConfinedByCommand() {
    return scope().isPresent() && !files.hasSharedFolder();
  }

  /** Returns the command that starts a shell with the job's account and confinement. */
  private List<String> shell() {
    if (constraints.account().isPresent()) {
      return constraints.account().get().shell();
    }
    List<String> words = new ArrayList<>();
    scope()
        .ifPresent(
            scope -> {
              ProjectFolder project = ProjectFolder.of(launcher.worker, scope.project());
              words.addAll(
                  launcher
                      .confiner
                      .prefixFor(
                          project,
                          scope.access(),
                          WorkerFileAccess.of(files, project),
                          Optional.empty())
                      .arguments());
            });
    words.addAll(SHELL);
    return words;
  }

  @Override
  public Termination startStored(CompletableFuture<?> release)
      throws IOException, InterruptedException {
    return monitor.start(
        launcher.supervisors,
        new SupervisorPool.Key(
            files.folder(), files.shared(), scope().filter(any -> files.hasSharedFolder())),
        release);
  }

  @Override
  public Termination adopt() throws IOException, InterruptedException {
    return monitor.adopt();
  }

  @Override
  public boolean hasStarted() {
    return Files.exists(files.script());
  }

  @Override
  public Optional<String> killRemaining() throws IOException, InterruptedException {
    return monitor.killAll();
  }

  @Override
  public Optional<String> killPredecessors() throws IOException, InterruptedException {
    return launcher.killer.killByMarkerNumbers(
        IntStream.range(0, files.id().number())
            .mapToObj(earlier -> launcher.markers.number(new AttemptId(files.id().task(), earlier)))
            .collect(Collectors.toSet()));
  }

  @Override
  public HelperCommands helperCommands(Duration limit) {
    return new LocalHelperCommands(files, this::shell, launcher.killer, limit);
  }

  @Override
  public void close() {
    onClose.run();
  }
}
