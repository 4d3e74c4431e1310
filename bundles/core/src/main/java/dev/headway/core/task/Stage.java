package dev.headway.core.task;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A group of tasks of a {@link Plan} that can run in parallel.
 *
 * @param name up to 64 letters, digits, underscores and hyphens
 * @param tasks the stage's tasks
 * @param attempts the number of failed attempts after which a task counts as failed
 * @param toleratedPercent the percentage of the tasks that may fail without failing the plan
 * @param parallelism the maximum number of tasks that run at once, or 0 for no limit
 * @param memory the memory that each task reserves, in bytes, or 0 for the same amount as the job
 * @param patienceMillis how long an attempt may report no progress before it is killed and counts
 *     as failed, or 0 for no limit
 * @param traits the options for running the tasks
 * @param feed set if the tasks read the output files of the previous stage, and otherwise null
 */
public record Stage(
    String name,
    List<Task> tasks,
    int attempts,
    int toleratedPercent,
    int parallelism,
    long memory,
    long patienceMillis,
    Set<Trait> traits,
    @Nullable Feed feed) {

  /** An option that changes how the JobTracker runs the tasks of a stage. */
  public enum Trait {
    /**
     * The tasks are safe to run twice. If a task's worker stops responding, the task is soon run
     * again, and this does not count against its attempts.
     */
    IDEMPOTENT,
    /**
     * A task that is unusually slow gets a second attempt on another worker. The first attempt to
     * succeed is used.
     */
    SPECULATIVE,
    /** A task that has started is not killed. A kill of the plan waits for it to end. */
    UNINTERRUPTIBLE,
    /** Every task is run, however many of the others have failed. */
    EXHAUSTIVE,
    /**
     * Each task keeps a processor busy, so a worker runs no more of them at once than it has
     * processors.
     */
    PROCESSOR_BOUND
  }

  /**
   * Declares that a stage's tasks read the files that the tasks of the previous stage wrote on
   * their workers, as reducers do in MapReduce. They can start before the previous stage is done,
   * and they give up their slots if a task of that stage needs one.
   *
   * @param startShare the fraction of the previous stage that must be done before this stage
   *     starts, from 0 to 1
   * @param mostBytes the plan fails if each task would have to read more bytes than this, or 0 for
   *     no limit
   */
  public record Feed(double startShare, long mostBytes) {}

  /**
   * Validates the stage. A null set of traits is read as empty.
   *
   * <p>It throws {@code RefusedException} if the name is invalid, the tasks are null, {@code
   * attempts} is below 1 or a limit is negative.
   */
  public Stage {
    Plan.require(
        name != null && name.matches("[\\w-]{1,64}") && tasks != null,
        "A stage needs tasks, and a name of up to 64 letters, digits, '_' or '-'.");
    Plan.require(
        attempts > 0
            && toleratedPercent >= 0
            && parallelism >= 0
            && memory >= 0
            && patienceMillis >= 0,
        "A stage needs at least one attempt for each task, and none of its limits can be negative.");
    tasks = List.copyOf(tasks);
    traits = Set.copyOf(requireNonNullElse(traits, Set.of()));
  }

  /**
   * Creates a stage that has one attempt for each task, tolerates no failures and has no limits.
   */
  public static Stage of(String name, List<Task> tasks) {
    return new Stage(name, tasks, 1, 0, 0, 0, 0, Set.of(), null);
  }

  /** Returns whether the stage has the given trait. */
  public boolean is(Trait trait) {
    return traits.contains(trait);
  }
}
