package dev.headway.tasktracker.launch;

import dev.headway.core.worker.RunKey;
import java.util.Optional;

/** Runs attempts in containers on the worker's machine. */
public interface ContainerRunner {
  /**
   * Returns a handle for an attempt whose constraints have a container.
   *
   * @param local the launcher that supervises the container engine's client
   */
  AttemptHandle attach(
      Launcher local,
      AttemptFiles files,
      AttemptConstraints constraints,
      AttemptHandle.Listener listener);

  /** Returns a shell command that removes a run's containers, or empty if there is no engine. */
  Optional<String> removalCommand(RunKey run);
}
