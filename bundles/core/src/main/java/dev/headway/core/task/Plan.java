package dev.headway.core.task;

import dev.headway.core.RefusedException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Work that an attempt hands to the JobTracker. Each task runs as the job's own type, with the
 * job's properties. The attempt holds no slot from then on, and does not end before its plans have.
 *
 * @param stages each begins when the one before is done. The job's outputs are those of the last
 * @param cleanUp runs on the planner's worker if the plan fails or is killed after a task has
 *     started
 * @param queue that of its tasks; by default the run's
 * @param mostFailuresOnWorker after which its tasks go elsewhere if they can; 0 for no limit
 * @param isWatched whether the planner sees how it ends, and so decides what that means for the job
 * @param isResumable whether tasks that succeeded in the job's last plan of this name stand, if
 *     that plan did not succeed
 * @param parcel the hash of a zip that is unpacked once on each worker that gets a task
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
  public static final int MOST_TASKS = 100_000;

  /** The name of the stage that {@link #cleanUp} makes. */
  public static final String CLEAN_UP = "clean-up";

  /** The entry of a parcel that holds its plan, as JSON. */
  public static final String ENTRY = "plan.json";

  public static final long LARGEST_PARCEL = 1L << 30;

  /** What to say of a larger one. */
  public static final String PARCEL_LIMIT = "The files of a plan can come to 1 GB.";

  /** Where its tasks may go. */
  public enum Reach {
    /** Only to the planner's worker. */
    HERE,
    /** Where the run's jobs may. */
    RUN,
    ANYWHERE
  }

  public Plan {
    require(
        name != null && name.length() <= 1000 && reach != null && stages != null,
        "A plan needs a name of up to 1,000 characters, a reach and stages.");
    stages = List.copyOf(stages);
    require(
        !stages.isEmpty() && stages.size() <= 100 && stages.get(0).feed() == null,
        "A plan has from 1 to 100 stages, and the first has no feed.");
    require(
        stages.stream().mapToLong(stage -> stage.tasks().size()).sum() <= MOST_TASKS,
        "A plan can have up to 100,000 tasks.");
    require(
        parcel == null || parcel.matches("[0-9a-f]{40}|[0-9a-f]{64}"),
        "A parcel is named by its hash.");
  }

  public Plan withParcel(@Nullable String hash) {
    return new Plan(
        name, stages, cleanUp, reach, queue, mostFailuresOnWorker, isWatched, isResumable, hash);
  }

  /** Plans are also read from JSON, which can leave anything out. */
  static void require(boolean holds, String rule) {
    if (!holds) {
      throw RefusedException.invalid(rule);
    }
  }
}
