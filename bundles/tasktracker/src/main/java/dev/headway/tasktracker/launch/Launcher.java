package dev.headway.tasktracker.launch;

import dev.headway.core.worker.Confinement;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.AttemptId;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;

/**
 * Where attempts run. It starts, adopts, kills and streams them, and is all that the rest of the
 * worker knows about processes.
 */
public interface Launcher extends AutoCloseable {
  Confinement confinement();

  /** Whether a launch is to have a {@link Scope}. */
  boolean confines(Action.Launch launch);

  /** The attempts that an earlier worker started, or forbade to start. Each is given once. */
  Set<AttemptFiles> takeAdoptable();

  /** Where the files of an attempt that is to be launched go. */
  AttemptFiles filesOf(Action.Launch launch);

  /** The same for one whose launch never arrived. */
  AttemptFiles filesOf(AttemptId attempt);

  /** What was given as {@link AttemptSpec#record}, if the attempt got that far. */
  Optional<String> recordOf(AttemptFiles files) throws IOException;

  AttemptOutput output(AttemptFiles files);

  /** An attempt of this scope is likely to follow, so what would delay its start can begin now. */
  void warmUp(Scope scope);

  /** It starts nothing yet. */
  AttemptHandle attach(
      AttemptFiles files, Constraints constraints, AttemptHandle.Listener listener);

  /** Which of the worker's files an attempt could read. */
  FileView view(AttemptFiles files, Optional<Scope> scope);

  /**
   * Ends what the finished attempts of a run have left running, and names what could not be ended.
   */
  Optional<String> killRun(RunKey run) throws IOException, InterruptedException;

  /** Running attempts are left alone, for the next worker to adopt. */
  @Override
  void close();
}
