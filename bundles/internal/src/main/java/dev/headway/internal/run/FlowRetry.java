package dev.headway.internal.run;

/**
 * A flow-level retry policy, which starts a new run when a run fails.
 *
 * @param onFailure whether to retry whenever the run ends FAILED
 * @param onLoss whether to retry when it ends FAILED because an attempt was lost, which Azkaban
 *     calls EXECUTION_STOPPED
 * @param maxRetries how many runs may follow the first
 * @param skipsSucceeded whether the new run disables the jobs that succeeded
 */
public record FlowRetry(boolean onFailure, boolean onLoss, int maxRetries, boolean skipsSucceeded) {
  public static final FlowRetry NEVER = new FlowRetry(false, false, 0, false);
}
