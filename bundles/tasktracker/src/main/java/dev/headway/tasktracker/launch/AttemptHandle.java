package dev.headway.tasktracker.launch;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.internal.jobtype.HelperCommands;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * One attempt's processes. Its calls block, and an interrupt leaves the processes running. Where
 * they return names of processes, those are the ones that could not be confirmed dead.
 */
public interface AttemptHandle extends AutoCloseable {
  /**
   * The attempt's side.
   *
   * @param killRequest completes when it is to be stopped
   * @param warnings for its log
   * @param onTick called several times a second while it runs
   */
  record Listener(
      CompletableFuture<Stop> killRequest, Consumer<String> warnings, Runnable onTick) {}

  /**
   * Runs it to its end.
   *
   * @param release completes once nobody will read its output again
   */
  Ending start(AttemptSpec spec, CompletableFuture<?> release)
      throws InvalidJobException, IOException, InterruptedException;

  /** The same for one whose record an earlier worker stored. It starts at most once. */
  Ending startStored(CompletableFuture<?> release) throws IOException, InterruptedException;

  /** Takes over one that was started earlier, or stops it from ever starting. */
  Ending adopt() throws IOException, InterruptedException;

  /** Whether any of its commands may have run. */
  boolean hasStarted();

  /** Ends even the processes that have asked to live on. */
  Optional<String> killRemaining() throws IOException, InterruptedException;

  /** Ends whatever is left of the earlier attempts at its task. */
  Optional<String> killPredecessors() throws IOException, InterruptedException;

  /** For commands on its behalf, which share one time limit. */
  HelperCommands errands(Duration limit);

  /** It counts as finished from now on. */
  @Override
  void close();
}
