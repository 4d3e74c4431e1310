package dev.headway.jobtracker.run;

import dev.headway.core.run.Status;
import org.jspecify.annotations.Nullable;

/**
 * Something that a transition asks its caller to do. There is no effect for killing: a job that is
 * KILLING gets a kill action in every heartbeat reply until its worker confirms.
 */
public sealed interface Effect {
  /**
   * Store the job, and notify listeners of the status that it had at this point in the transition.
   */
  record Changed(JobState job, Status from, Status status, int attempt, @Nullable String reason)
      implements Effect {}

  /**
   * Store the run, which has been paused or resumed, and notify listeners of its resulting status.
   */
  record Paused(Status status) implements Effect {}

  /** Queue the job for a slot, once it is due. */
  record Enqueue(JobState job) implements Effect {}

  /** Remove the job from the queue for slots. */
  record Dequeue(JobState job) implements Effect {}
}
