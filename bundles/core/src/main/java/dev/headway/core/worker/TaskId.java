package dev.headway.core.worker;

/**
 * Identifies a task.
 *
 * @param run the task's run
 * @param job the job's position in the run's graph
 * @param task the task's position in the job, from 0
 */
public record TaskId(RunKey run, int job, int task) {}
