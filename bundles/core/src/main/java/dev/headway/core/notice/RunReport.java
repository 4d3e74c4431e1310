package dev.headway.core.notice;

import dev.headway.core.run.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of a run at the time when a notice was created. Retrying the run later does not change
 * it.
 *
 * @param id the run's id, or -1 if the notice is about a run that was due but never started
 * @param project the project's name
 * @param flow the flow's name
 * @param submitUser the user who started the run
 * @param status a final status or {@code FAILED_FINISHING}. If {@code alert} is set, it can be any
 *     status
 * @param reason the explanation of the status, if there is one
 * @param startTime when the run started, in epoch milliseconds, or -1
 * @param endTime when the run ended, in epoch milliseconds, or -1
 * @param failures the first few jobs that failed or were killed
 * @param retriedAs the id of the run that a flow-level retry of this run started, or -1
 * @param alert a description of the missed SLA or deadline, or of the approval that is needed, if
 *     the notice is about one
 */
public record RunReport(
    long id,
    String project,
    String flow,
    String submitUser,
    Status status,
    @Nullable String reason,
    long startTime,
    long endTime,
    List<Failure> failures,
    long retriedAs,
    @Nullable String alert) {

  /**
   * A job that failed or was killed.
   *
   * @param nestedId the job's name, qualified by the names of the embedded flows that contain it
   * @param attempt the number of the attempt whose log shows the cause
   * @param status the job's status
   * @param reason the explanation of the status, if there is one
   */
  public record Failure(String nestedId, int attempt, Status status, @Nullable String reason) {}
}
