package dev.headway.core.notice;

import dev.headway.core.run.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run as it stood when a notice was made. A later retry does not change it.
 *
 * @param id -1 for a run that was due and never started
 * @param status final, or FAILED_FINISHING; with an alert, any
 * @param alert which SLA or deadline it has missed, if that is the news
 * @param failures the first few jobs that failed or were killed
 * @param retriedAs the run that its flow-level retry started, or -1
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

  /** A job, and the attempt whose log tells why it failed. */
  public record Failure(String nestedId, int attempt, Status status, @Nullable String reason) {}
}
