package dev.headway.internal.worker;

import dev.headway.core.jobtype.Deferral;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Deferral} as it is sent and stored, with how far the JobTracker has got with it. Exactly
 * one of the first five components is set.
 *
 * @param timeoutMillis the job's timeout, or 0 if it has none
 * @param isAnnounced whether the approvers have been notified
 * @param calledRun the run that a call has started, or -1
 */
public record DeferredWork(
    Deferral.@Nullable Delay delay,
    Deferral.@Nullable Until until,
    Deferral.@Nullable ConditionMet condition,
    Deferral.@Nullable Approval approval,
    Deferral.@Nullable FlowCall call,
    long timeoutMillis,
    boolean isAnnounced,
    long calledRun) {

  public static DeferredWork of(Deferral deferral, long timeoutMillis) {
    return new DeferredWork(
        deferral instanceof Deferral.Delay delay ? delay : null,
        deferral instanceof Deferral.Until until ? until : null,
        deferral instanceof Deferral.ConditionMet condition ? condition : null,
        deferral instanceof Deferral.Approval approval ? approval : null,
        deferral instanceof Deferral.FlowCall call ? call : null,
        timeoutMillis,
        false,
        -1);
  }

  public DeferredWork announced() {
    return new DeferredWork(
        delay, until, condition, approval, call, timeoutMillis, true, calledRun);
  }

  public DeferredWork calling(long runId) {
    return new DeferredWork(
        delay, until, condition, approval, call, timeoutMillis, isAnnounced, runId);
  }

  /** Leaves out the parameters, which may be secret. */
  @Override
  public String toString() {
    return "DeferredWork[called run " + calledRun + "]";
  }
}
