package dev.headway.internal.worker;

import org.jspecify.annotations.Nullable;

/**
 * Identifies the task of a plan that an attempt runs.
 *
 * @param plan identifies the plan within its run
 * @param index within its stage, from 0
 * @param secret lets the plan's tasks read each other's files
 * @param tenant the same for the tasks of one user in one project
 */
public record TaskAssignment(
    String plan, String stage, int index, @Nullable String parcel, String secret, String tenant) {
  @Override
  public String toString() {
    return "TaskAssignment[" + stage + " " + index + " of " + plan + "]";
  }
}
