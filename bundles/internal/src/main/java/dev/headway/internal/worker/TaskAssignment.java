package dev.headway.internal.worker;

import org.jspecify.annotations.Nullable;

/**
 * Which task of a plan an attempt is at.
 *
 * @param plan names the plan within its run
 * @param index within its stage, from 0
 * @param secret lets the plan's tasks read each other's files
 * @param tenant the same for the tasks of one user in one project
 */
public record TaskAssignment(
    String plan, String stage, int index, @Nullable String parcel, String secret, String tenant) {
  @Override
  public String toString() {
    return "Assignment[" + stage + " " + index + " of " + plan + "]";
  }
}
