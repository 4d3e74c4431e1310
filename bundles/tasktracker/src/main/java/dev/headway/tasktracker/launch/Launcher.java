package dev.headway.tasktracker.launch;

import dev.headway.core.worker.Confinement;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.AttemptId;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;

/**
 * Starts, adopts and kills attempts, and provides their output. The rest of the worker deals with
 * processes only through this interface.
 */
public interface Launcher extends AutoCloseable {
  Confinement confinement();

  /** Returns whether a launch must be given a {@link ConfinementScope}. */
  boolean confines(Action.Launch launch);

  /**
   * Returns the attempts that an earlier worker process started or prevented from starting. Each is
   * returned only once.
   */
  Set<AttemptFiles> takeAdoptable();

  /** Returns the location of the files of an attempt that is about to be launched. */
  AttemptFiles filesOf(Action.Launch launch);

  /**
   * Returns the location of the files of an attempt whose launch never arrived, or whose supervisor
   * must not be confined.
   */
  AttemptFiles filesOf(AttemptId attempt);

  /** Returns the stored {@link AttemptSpec#metadata}, or empty if the attempt was never stored. */
  Optional<String> metadataOf(AttemptFiles files) throws IOException;

  AttemptOutput output(AttemptFiles files);

  /**
   * Hints that an attempt with this scope will probably follow, so that slow preparation can start
   * now.
   */
  void warmUp(ConfinementScope scope);

  /** Returns a handle for an attempt's processes. It does not start any. */
  AttemptHandle attach(
      AttemptFiles files, AttemptConstraints constraints, AttemptHandle.Listener listener);

  /** Returns the view of the file system that an attempt with this scope has. */
  FileView view(AttemptFiles files, Optional<ConfinementScope> scope);

  /**
   * Kills the processes that a run's finished attempts left running. Returns a description of any
   * that could not be killed.
   */
  Optional<String> killRun(RunKey run) throws IOException, InterruptedException;

  /**
   * Closes the launcher. Running attempts are not killed, so that the next worker process can adopt
   * them.
   */
  @Override
  void close();
}
