package dev.headway.tasktracker.launch;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.internal.jobtype.HelperCommands;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Controls the processes of one attempt. The methods block, and an interrupt leaves the processes
 * running. The kill methods return a description of the processes that could not be confirmed dead,
 * if there are any.
 */
public interface AttemptHandle extends AutoCloseable {
  /**
   * The connection from the handle back to the attempt.
   *
   * @param killRequest completes when the attempt must be stopped
   * @param warnings receives warnings for the attempt's log
   * @param onTick called several times a second while the attempt runs
   * @param waitReason receives a sentence that says what the attempt is waiting for, or empty when
   *     the wait is over
   */
  record Listener(
      CompletableFuture<StopRequest> killRequest,
      Consumer<String> warnings,
      Runnable onTick,
      Consumer<Optional<String>> waitReason) {}

  /**
   * Runs the worker's own commands, and gives the job's account access to the attempt's files.
   * Returns empty if the attempt can start, and otherwise how it has ended.
   */
  Optional<Termination> setUp(AttemptSpec spec)
      throws InvalidJobException, IOException, InterruptedException;

  /**
   * Starts an attempt that has been set up, and waits until it ends.
   *
   * @param release completes when the attempt's output will not be read again
   */
  Termination start(AttemptSpec spec, CompletableFuture<?> release)
      throws InvalidJobException, IOException, InterruptedException;

  /**
   * Starts an attempt that an earlier worker process has already stored, and waits until it ends.
   * The attempt starts at most once.
   */
  Termination startStored(CompletableFuture<?> release) throws IOException, InterruptedException;

  /**
   * Waits for an attempt that was started earlier. An attempt that has not started is prevented
   * from ever starting.
   */
  Termination adopt() throws IOException, InterruptedException;

  /** Returns whether any of the attempt's commands may have run. */
  boolean hasStarted();

  /**
   * Kills all the attempt's processes, including those that detached themselves with nohup or
   * setsid.
   */
  Optional<String> killRemaining() throws IOException, InterruptedException;

  /** Kills the remaining processes of the earlier attempts of the same task. */
  Optional<String> killPredecessors() throws IOException, InterruptedException;

  /** Returns a runner for helper commands on the attempt's behalf. They share one time limit. */
  HelperCommands helperCommands(Duration limit);

  /** Marks the attempt as finished. */
  @Override
  void close();
}
