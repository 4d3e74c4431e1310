package dev.headway.core.task;

import dev.headway.core.RefusedException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A set of tasks, in stages, that an attempt asks the JobTracker to run. Each task runs with the
 * job's own type and properties. The attempt that submits the plan, called the planner, gives up
 * its slot, and does not end until all its plans have ended.
 *
 * @param name the plan's name, of up to 1,000 characters
 * @param stages from 1 to 100 stages. Each starts when the previous one is done, unless it has a
 *     {@link Stage.Feed}. The outputs of the last stage become the job's outputs
 * @param cleanUp a task that runs on the planner's worker if the plan fails or is killed after one
 *     of its tasks has started, or null
 * @param reach which workers may run the tasks
 * @param queue the queue for the tasks, or null for the run's queue
 * @param mostFailuresOnWorker the number of failures on one worker after which the tasks avoid that
 *     worker if they can, or 0 for no limit
 * @param isWatched whether the planner's process reads the plan's outcome, and itself decides what
 *     that means for the job
 * @param isResumable whether to keep the results of the tasks that succeeded in the job's previous
 *     plan of this name, if that plan did not succeed
 * @param parcel the hash of a zip of files, called a parcel, that is unpacked once on each worker
 *     that runs a task, or null
 */
public record Plan(
    String name,
    List<Stage> stages,
    @Nullable Task cleanUp,
    Reach reach,
    @Nullable String queue,
    int mostFailuresOnWorker,
    boolean isWatched,
    boolean isResumable,
    @Nullable String parcel) {
  /** The maximum number of tasks in a plan, over all its stages. */
  public static final int MAX_TASKS = 100_000;

  /** The name of the stage in which the {@link #cleanUp} task runs. */
  public static final String CLEAN_UP = "clean-up";

  /** The name of the entry in a parcel that holds the plan as JSON. */
  public static final String ENTRY = "plan.json";

  /** The maximum size of a parcel, in bytes. */
  public static final long LARGEST_PARCEL = 1L << 30;

  /** The error message for a parcel that is larger than {@link #LARGEST_PARCEL}. */
  public static final String PARCEL_LIMIT = "The files of a plan can come to 1 GB.";

  /** Which workers may run a plan's tasks. */
  public enum Reach {
    /** Only the planner's worker. */
    HERE,
    /** The same workers that may run the jobs of the run. */
    RUN,
    /** Any worker that meets the tasks' needs. */
    ANYWHERE
  }

  /**
   * Validates the plan.
   *
   * @throws RefusedException if a required component is missing or a limit is exceeded, or if the
   *     first stage has a feed
   */
  public Plan {
    require(
        name != null && name.length() <= 1000 && reach != null && stages != null,
        "A plan needs a name of up to 1,000 characters, a reach and stages.");
    stages = List.copyOf(stages);
    require(
        !stages.isEmpty() && stages.size() <= 100 && stages.get(0).feed() == null,
        "A plan has from 1 to 100 stages, and the first has no feed.");
    require(
        stages.stream().mapToLong(stage -> stage.tasks().size()).sum() <= MAX_TASKS,
        "A plan can have up to 100,000 tasks.");
    require(
        parcel == null || parcel.matches("[0-9a-f]{40}|[0-9a-f]{64}"),
        "A parcel is named by its hash.");
  }

  /** Returns a copy that has the parcel with the given hash, or no parcel if the hash is null. */
  public Plan withParcel(@Nullable String hash) {
    return new Plan(
        name, stages, cleanUp, reach, queue, mostFailuresOnWorker, isWatched, isResumable, hash);
  }

  /**
   * Throws if a validation rule is broken. Plans are also parsed from JSON, in which any field may
   * be missing, so the constructors check for null too.
   */
  static void require(boolean holds, String rule) {
    if (!holds) {
      throw RefusedException.invalid(rule);
    }
  }
}
