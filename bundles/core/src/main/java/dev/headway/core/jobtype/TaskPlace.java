package dev.headway.core.jobtype;

import java.nio.file.Path;
import java.util.Optional;

/**
 * The position of a task attempt within a plan, and the folders that the attempt uses.
 *
 * @param stage the name of the task's stage
 * @param index the task's position in its stage, from 0
 * @param attempt the number of this attempt of the task, from 0
 * @param parcel the folder into which the plan's zip of files has been unpacked, if the plan has
 *     one
 * @param output the folder in which this attempt writes files for the next stage
 * @param outputs the folder that contains the output folders of all the plan's attempts on this
 *     worker. It is deleted after the plan has ended
 * @param secret the bearer token with which to fetch the plan's output files from other workers
 * @param warm a folder for processes that are kept running between tasks. Only this user's tasks of
 *     this project are given it, and it can outlive the run
 */
public record TaskPlace(
    String stage,
    int index,
    int attempt,
    Optional<Path> parcel,
    Path output,
    Path outputs,
    String secret,
    Path warm) {
  /** Leaves out the secret, so that the result is safe to log. */
  @Override
  public String toString() {
    return "TaskPlace[" + stage + " " + index + "]";
  }
}
