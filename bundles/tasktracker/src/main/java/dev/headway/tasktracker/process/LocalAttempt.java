package dev.headway.tasktracker.process;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.internal.jobtype.HelperCommands;
import dev.headway.internal.log.LogLine;
import dev.headway.internal.worker.AttemptId;
import dev.headway.tasktracker.files.ProjectFolder;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.AttemptHandle;
import dev.headway.tasktracker.launch.AttemptSpec;
import dev.headway.tasktracker.launch.Constraints;
import dev.headway.tasktracker.launch.Ending;
import dev.headway.tasktracker.launch.Marks;
import dev.headway.tasktracker.launch.Scope;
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
  private final Marks.Mark mark;
  private final Constraints constraints;
  private final Listener listener;
  private final Runnable onClose;
  private final Supervision supervision;

  LocalAttempt(
      LocalLauncher launcher,
      AttemptFiles files,
      Marks.Mark mark,
      Constraints constraints,
      Listener listener,
      Runnable onClose) {
    this.launcher = launcher;
    this.files = files;
    this.mark = mark;
    this.constraints = constraints;
    this.listener = listener;
    this.onClose = onClose;
    this.supervision = new Supervision(files, constraints, listener, mark, launcher.reaper);
  }

  @Override
  public Ending start(AttemptSpec spec, CompletableFuture<?> release)
      throws InvalidJobException, IOException, InterruptedException {
    Optional<Ending> failure =
        new SetUp(files, constraints, listener, launcher.reaper).run(spec.setUp());
    if (failure.isPresent()) {
      return failure.get();
    }
    AttemptFiles.createShared(files.results());
    if (constraints.account().isPresent()) {
      launcher.accounts.admit(constraints.account().get(), spec.runDirectory(), files);
    } else if (isConfinedByCommand()) {
      files.createScratch();
      AttemptFiles.createShared(files.attachment());
    }
    String script = script(spec);
    files.shareScratch();
    files.writeWhole(files.script(), script);
    return startStored(release);
  }

  private String script(AttemptSpec spec) throws InvalidJobException {
    Script script = new Script(launcher.platform, spec.metadata(), mark.number());
    spec.notes().forEach(script::note);
    for (Command command : spec.commands()) {
      Map<String, String> environment = new LinkedHashMap<>(command.environment());
      environment.put(mark.variable(), "1");
      script.note(new LogLine(LogLine.Level.DEBUG, "Command: " + command.display()));
      if (constraints.account().isPresent() || isConfinedByCommand()) {
        script.runIn(shell(), command.arguments(), spec.directory(), environment);
      } else {
        script.run(command.arguments(), spec.directory(), environment);
      }
    }
    return script.toString();
  }

  private Optional<Scope> scope() {
    return constraints.scope().filter(any -> launcher.confiner.canConfine());
  }

  private boolean isConfinedByCommand() {
    return scope().isPresent() && !files.isSplit();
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
                      .wrapper(
                          project, scope.access(), OwnFiles.of(files, project), Optional.empty())
                      .words());
            });
    words.addAll(SHELL);
    return words;
  }

  @Override
  public Ending startStored(CompletableFuture<?> release) throws IOException, InterruptedException {
    return supervision.start(
        launcher.supervisors,
        new Supervisors.Kind(
            files.folder(), files.shared(), scope().filter(any -> files.isSplit())),
        release);
  }

  @Override
  public Ending adopt() throws IOException, InterruptedException {
    return supervision.adopt();
  }

  @Override
  public boolean hasStarted() {
    return Files.exists(files.script());
  }

  @Override
  public Optional<String> killRemaining() throws IOException, InterruptedException {
    return supervision.killAll();
  }

  @Override
  public Optional<String> killPredecessors() throws IOException, InterruptedException {
    return launcher.reaper.endNumbered(
        IntStream.range(0, files.id().number())
            .mapToObj(earlier -> launcher.marks.number(new AttemptId(files.id().task(), earlier)))
            .collect(Collectors.toSet()));
  }

  @Override
  public HelperCommands errands(Duration limit) {
    return new LocalHelperCommands(files, this::shell, launcher.reaper, limit);
  }

  @Override
  public void close() {
    onClose.run();
  }
}
