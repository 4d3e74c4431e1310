package dev.headway.tasktracker.launch;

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
}
