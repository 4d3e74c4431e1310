package dev.headway.containers;

import dev.headway.core.Settings;
import dev.headway.core.worker.RunKey;
import dev.headway.tasktracker.launch.AttemptConstraints;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.AttemptHandle;
import dev.headway.tasktracker.launch.ContainerRunner;
import dev.headway.tasktracker.launch.Launcher;
import java.io.IOException;
import java.util.Optional;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Runs containers with the engine that the site has chosen. */
@Component
public final class EngineContainerRunner implements ContainerRunner {
  private final Settings settings;
  private final ContainerEngine engine;

  @Activate
  public EngineContainerRunner(@Reference(target = Settings.WORKER) Settings settings) {
    this.settings = settings;
    this.engine = new ContainerEngine(settings);
  }

  @Override
  public AttemptHandle attach(
      Launcher local,
      AttemptFiles files,
      AttemptConstraints constraints,
      AttemptHandle.Listener listener) {
    return new ContainerAttempt(settings, engine, local, files, constraints, listener);
  }

  @Override
  public Optional<String> removalCommand(RunKey run) {
    try {
      return Optional.of(engine.removalCommand(RunArguments.labelOf(run)));
    } catch (IOException noEngine) {
      return Optional.empty();
    }
  }
}
