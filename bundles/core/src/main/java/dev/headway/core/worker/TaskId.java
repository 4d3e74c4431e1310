package dev.headway.core.worker;

/**
 * Identifies a task.
 *
 * @param run the task's run
 * @param job the job's position in the run's graph
 * @param task the task's position in the job, from 0
 */
public record TaskId(RunKey run, int job, int task) {
  // These two are called many times for each job, and the quick compiler does not inline the
  // generated ones.

  @Override
  public boolean equals(Object other) {
    return other instanceof TaskId id
        && job == id.job
        && task == id.task
        && run.id() == id.run.id()
        && run.submitTime() == id.run.submitTime();
  }

  @Override
  public int hashCode() {
    return (Long.hashCode(run.id()) * 1_000_003 + job) * 8191 + task;
  }
}
