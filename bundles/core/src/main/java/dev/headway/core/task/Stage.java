package dev.headway.core.task;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tasks that can run side by side.
 *
 * @param attempts how many of a task's may fail before the task has
 * @param toleratedPercent the share of its tasks that may fail without failing the plan
 * @param parallelism how many may run at once; 0 for no limit
 * @param memory what each reserves, in bytes; with 0, what the job does
 * @param patienceMillis how long an attempt may go without a sign of progress; 0 for ever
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

  /** What is safe, or wanted, for its tasks. */
  public enum Trait {
    /** One whose worker falls silent is run again soon, and for free. */
    IDEMPOTENT,
    /** A straggler gets a second attempt on another worker. The first to succeed wins. */
    SPECULATIVE,
    /** A kill waits for one that has started. */
    UNINTERRUPTIBLE,
    /** All are run, however many fail. */
    EXHAUSTIVE
  }

  /**
   * Its tasks read the files that those of the stage before have left on their workers. They can
   * start before all of those have ended, and give their slots back if one of those needs it.
   *
   * @param startShare how much of the stage before must be done first, from 0 to 1
   * @param mostBytes the plan fails if each task would have more than this to read; 0 for no limit
   */
  public record Feed(double startShare, long mostBytes) {}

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

  /** With one attempt for each task, and no limits. */
  public static Stage of(String name, List<Task> tasks) {
    return new Stage(name, tasks, 1, 0, 0, 0, 0, Set.of(), null);
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }
}
