package dev.headway.core.jobtype;

import java.util.List;
import java.util.Map;

/**
 * Something that the JobTracker waits for on behalf of a job. While it waits, the job is RUNNING
 * but has no slot, no thread and no process, and it is not affected by a restart or by a change of
 * its type's bundle.
 *
 * @see TaskContext#defer
 */
public sealed interface Deferral {
  /** The job succeeds when this many milliseconds have passed since its attempt started. */
  record Delay(long millis) implements Deferral {}

  /** The job succeeds at this time, in epoch milliseconds, or at once if that has passed. */
  record Until(long time) implements Deferral {}

  /**
   * The job succeeds when a condition of the kind that a schedule's tick can wait for is met.
   *
   * @param type such as {@code file}, or the type of a plug-in's condition
   */
  record ConditionMet(String type, Map<String, String> parameters) implements Deferral {
    public ConditionMet {
      parameters = Map.copyOf(parameters);
    }
  }

  /**
   * The job succeeds when a person approves it, and fails when a person rejects it.
   *
   * @param message the question to show, which may be empty
   * @param approvers who may decide besides those with the right EXECUTE: names of users, and of
   *     groups in the form {@code group:NAME}
   * @param emails more addresses to notify
   */
  record Approval(String message, List<String> approvers, List<String> emails) implements Deferral {
    /** The start of an approver that is a group. */
    public static final String GROUP_PREFIX = "group:";

    public Approval {
      approvers = List.copyOf(approvers);
      emails = List.copyOf(emails);
    }
  }

  /**
   * The JobTracker starts a run of a flow, and the job ends as that run does.
   *
   * @param project the flow's project, or the empty string for the job's own
   * @param runsAlongside whether the run begins although another run of the flow is unfinished.
   *     Otherwise it waits
   */
  record FlowCall(
      String project, String flow, Map<String, String> parameters, boolean runsAlongside)
      implements Deferral {
    public FlowCall {
      parameters = Map.copyOf(parameters);
    }
  }
}
